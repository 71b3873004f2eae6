package run

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/view"
)

// maxDescription bounds what browser_find compares with every control.
const maxDescription = 500

// show puts a rendered page into the answer.
func (c *call) show(text view.Text) {
	c.lines = append(c.lines, text.Lines...)
	c.head.More, c.head.Diff, c.head.Gone = text.More, text.Diff, text.Gone
}

var errNoSuchPart = api.Errorf(api.BadInput, "There is no such part. Parts count from 1, and the last has no \"more\".")

// View answers the page in full, or something else about it.
func (r *Run) View(ctx context.Context, who api.Caller, args api.ViewArgs) api.Answer {
	return r.serve(ctx, who, func(ctx context.Context, c *call) error {
		if args.Part < 0 {
			return errNoSuchPart
		}
		if err := c.questions.pauseAt(func(q consent.Question) bool { return isUnheard(q) && q.Caught }); err != nil {
			return err
		}
		args.Part = max(args.Part, 1)
		if args.Show != "" {
			return c.inspect(ctx, args)
		}
		page, err := c.look(ctx, view.Extent{Parts: args.Part})
		if err != nil {
			return err
		}
		text := c.reader.Whole(page, args.Part)
		if len(text.Lines) == 0 {
			return errNoSuchPart
		}
		if args.Screenshot {
			if c.shot, err = c.screenshot(ctx); err != nil {
				return err
			}
		}
		c.show(text)
		return nil
	})
}

// screenshot pictures the page that has just been looked at.
func (c *call) screenshot(ctx context.Context) ([]byte, error) {
	for {
		tab, err := c.tabs.Need()
		if err != nil {
			return nil, err
		}
		shot := c.pictures.shoot(tab, view.Control{})
		switch <-shot.taken; {
		case errors.Is(shot.err, errUnmasked):
			c.news.remark("There is no screenshot: a secret on the page could not be masked for certain. Try again once the page is at rest.")
			return nil, nil
		case !movedOn(shot.err):
			return shot.jpeg, shot.err
		}
		if _, err := c.look(ctx, glimpse); err != nil {
			return nil, err
		}
	}
}

// Find answers the controls and the text that best fit a description.
func (r *Run) Find(ctx context.Context, who api.Caller, args api.FindArgs) api.Answer {
	return r.serve(ctx, who, func(ctx context.Context, c *call) error {
		if what := strings.TrimSpace(args.What); what == "" || len(what) > maxDescription {
			return api.Errorf(api.BadInput, "what must describe a control or a text in a few words, such as \"the search box\".")
		}
		page, err := c.look(ctx, view.Extent{})
		if err != nil {
			return err
		}
		controls, texts := page.Search(args.What)
		if len(controls)+len(texts) == 0 {
			c.news.remark("Nothing fits. Try other words, or browser_view.")
		}
		if who.Advisor != nil && len(controls) > 1 {
			controls = reorder(controls, who.Advisor.Rank(ctx, args.What, controls))
		}
		c.lines = slices.Concat(controls, texts, c.reader.Messages(page))
		return nil
	})
}

// reorder puts the lines that order names first, and keeps the rest.
func reorder(lines []string, order []int) []string {
	var sorted []string
	for _, i := range order {
		if i >= 0 && i < len(lines) && !slices.Contains(sorted, lines[i]) {
			sorted = append(sorted, lines[i])
		}
	}
	return append(sorted, slices.DeleteFunc(lines, func(line string) bool { return slices.Contains(sorted, line) })...)
}
