package run

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/extract"
	"github.com/roombrowser/roombrowser/internal/judge/site"
	"github.com/roombrowser/roombrowser/internal/record"
)

// sight is what a show got from the page.
type sight struct {
	lines     []string // the site's words, not yet made safe
	file      []byte
	extension string // the file's
	note      string
}

// inspect answers browser_view's show. The page is judged before and after, so that one which
// turns into a sign-in or leaves the run's sites meanwhile shows nothing either.
func (c *call) inspect(ctx context.Context, args api.ViewArgs) error {
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	for {
		if _, err := c.look(ctx, glimpse); err != nil {
			return err
		}
		tab, err := c.tabs.Need()
		if err != nil {
			return err
		}
		document := tab.Now().Document
		seen, err := c.gather(ctx, tab, args)
		if err == nil && args.Screenshot {
			c.shot, err = c.screenshot(ctx)
		}
		if err != nil && !movedOn(err) {
			return err
		}
		page, hindrance := c.look(ctx, glimpse)
		if hindrance != nil {
			c.shot = nil
			return hindrance
		}
		if err == nil && c.tabs.Current() == tab && tab.Now().Document == document {
			return c.present(page.Heading(), seen, args.Part)
		}
	}
}

func (c *call) gather(ctx context.Context, tab *chrome.Tab, args api.ViewArgs) (seen sight, err error) {
	if args.Show == "full_page" || args.Show == "pdf" {
		if err := c.reader.FindSecrets(ctx, tab); err != nil {
			return seen, err
		}
	}
	var text string
	switch args.Show {
	case "markdown":
		text, err = extract.Markdown(ctx, tab, args.Match)
		seen.lines = []string{text}
	case "tables":
		text, err = extract.Tables(ctx, tab, args.Match)
		seen.lines = []string{text}
	case "console":
		if seen.lines, err = c.log.Console(ctx, tab, args.Match); len(seen.lines) == 0 {
			seen.note = "There are no such messages."
		}
	case "network":
		if seen.lines, err = c.log.Network(ctx, tab, args.Match, args.Match != "" && c.owner.Policy.AllowEval); len(seen.lines) == 0 {
			seen.note = "There are no such requests."
		}
	case "tabs":
		seen.lines = c.tabLines()
	case "full_page":
		var cut bool
		seen.extension = ".jpg"
		if seen.file, cut, err = extract.Picture(ctx, tab); cut {
			seen.note = fmt.Sprintf("The picture ends after %d pixels; the page goes on.", extract.MaxPictureHeight)
		}
	case "pdf":
		seen.extension = ".pdf"
		seen.file, err = extract.PDF(ctx, tab)
	default:
		err = api.Errorf(api.BadInput, "Unknown show %.40q. Use markdown, tables, console, network, tabs, full_page or pdf.", args.Show)
	}
	return seen, err
}

// present puts one part of a sight into the answer, and its file into the workspace.
func (c *call) present(heading []string, seen sight, part int) error {
	var lines []string
	for _, text := range c.secrets.inPageText(seen.lines...) {
		lines = append(lines, fence.Lines(text)...)
	}
	from, to := fence.Part(lines, fence.Room-fence.Size(strings.Join(heading, "\n")), part)
	if from == to && part > 1 {
		return errNoSuchPart
	}
	if seen.file != nil {
		saved, err := c.saveSight(seen)
		if err != nil {
			return err
		}
		c.head.Files = append(c.head.Files, saved)
	}
	c.lines, c.head.More = slices.Concat(heading, lines[from:to]), to < len(lines)
	c.news.remark(seen.note)
	return nil
}

// saveSight puts the file beside the replays, where it is as private as they are.
func (c *call) saveSight(seen sight) (string, error) {
	folder, err := record.OpenFolder(c.owner.Workspace, "")
	if err != nil {
		return "", err
	}
	defer folder.Close()
	return folder.Save(c.id+"-page-"+strings.ToLower(rand.Text()[:6])+seen.extension, record.Bytes(seen.file))
}

// tabLines lists the tabs. Of one that is off the run's sites it names only the site.
func (c *call) tabLines() []string {
	var lines []string
	for _, tab := range c.tabs.All() {
		address := tab.Now().URL
		if is, _ := c.pages.maySignIn(tab.Tab); is {
			address = originOf(address)
		}
		line := fmt.Sprintf("tab %d: %s %s", tab.Number, fence.Quote(fence.Clip(tab.Title, 150)), fence.Line(fence.Clip(site.Redact(address), 400)))
		if name := c.sites.foreign(address); name != "" {
			line = fmt.Sprintf("tab %d: on %s", tab.Number, fence.Line(name))
		}
		if tab.Tab == c.tabs.Current() {
			line += " (current)"
		}
		lines = append(lines, line)
	}
	return lines
}
