package run

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/judge/site"
	"github.com/roombrowser/roombrowser/view"
)

// named waits for the one target that a procedure's step names.
func (c *call) named(ctx context.Context, args api.ScriptArgs) (view.Control, error) {
	s := search{Query: view.Query{What: args.Control, Under: args.Under, Href: args.Href, Nth: args.Nth, Action: args.Action}, timeout: args.Timeout, doubt: args.Timeout / 4, patient: true}
	if selector, ok := api.Selector(args.Control); ok {
		s.What, s.selector = "", selector
	}
	choice, err := c.locate(ctx, s)
	if err == nil && choice.Number == 0 {
		err = unfound(args, choice)
	}
	control, _ := c.reader.Control(choice.Number)
	return control, err
}

// checkSelectors asks Chrome, which alone knows what it can read. A page that cannot be asked lets them pass.
func (c *call) checkSelectors(ctx context.Context, selectors ...string) error {
	tab, err := c.tabs.Need()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, pictureWait)
	defer cancel()
	for _, selector := range selectors {
		var valid bool
		if tab.Main().Call(ctx, &valid, "isSelector", selector) == nil && !valid {
			return api.Errorf(api.BadInput, "%.100q is not a CSS selector.", selector)
		}
	}
	return nil
}

func unfound(args api.ScriptArgs, choice view.Choice) error {
	what, nearest := fence.Clip(args.Control, 200), strings.Join(choice.Nearest, ", ")
	if args.Under != "" {
		what += " under " + quoted(args.Under)
	}
	if args.Href != "" {
		what += " leading to " + quoted(args.Href)
	}
	if args.Nth > 0 {
		what += fmt.Sprint(", number ", args.Nth)
	}
	switch {
	case choice.Tie:
		return api.Errorf(api.NoSuchElement, "Several controls fit [%s] equally: %s. Say which with under: HEADING, href: PATH, nth: NUMBER or css=SELECTOR.", what, nearest)
	case nearest != "":
		return api.Errorf(api.NoSuchElement, "No single control fits [%s] well. The nearest are: %s.", what, nearest)
	}
	return api.Errorf(api.NoSuchElement, "No control fits [%s]. The replay shows how the page stood.", what)
}

func (c *call) assert(ctx context.Context, args api.ScriptArgs) error {
	err := c.poll(ctx, args.Timeout, func() error {
		page, err := c.look(ctx, view.Extent{Unseen: true})
		if err != nil {
			return err
		}
		shows := func(text string) bool { return page.Shows(norm.NFC.String(text)) || page.Shows(norm.NFD.String(text)) }
		switch address := webAddress(page.URL); {
		case !shows(args.Text):
			return notYet{api.Errorf(api.Timeout, "%s did not show within %v.", quoted(args.Text), args.Timeout)}
		case args.Absent != "" && shows(args.Absent):
			return notYet{api.Errorf(api.Timeout, "%s still showed after %v.", quoted(args.Absent), args.Timeout)}
		case !strings.Contains(page.URL, args.URL) && (address == nil || !strings.Contains(address.Path, args.URL)): // Path has its accents
			return notYet{api.Errorf(api.Timeout, "The address did not hold %s within %v. It is %s.", quoted(args.URL), args.Timeout, site.Redact(page.URL))}
		}
		return nil
	})
	if err != nil {
		return err
	}
	var seen []string
	for _, part := range [][2]string{{args.Text, "%s shows"}, {args.URL, "the address holds %s"}, {args.Absent, "%s does not show"}} {
		if part[0] != "" {
			seen = append(seen, fmt.Sprintf(part[1], quoted(part[0])))
		}
	}
	return c.recordSight(ctx, cmp.Or(args.Caption, "Checked that "+strings.Join(seen, " and ")), args.Caption)
}
