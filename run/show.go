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
func (r *Run) inspect(ctx context.Context, c *call, args api.ViewArgs) error {
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	for {
		if _, err := r.look(ctx, glimpse); err != nil {
			return err
		}
		tab, err := r.tab()
		if err != nil {
			return err
		}
		document := tab.Now().Document
		seen, err := r.gather(ctx, tab, args)
		if err == nil && args.Screenshot {
			c.shot, err = r.screenshot(ctx)
		}
		if err != nil && !movedOn(err) {
			return err
		}
		page, hindrance := r.look(ctx, glimpse)
		if hindrance != nil {
			c.shot = nil
			return hindrance
		}
		if now, _ := r.tab(); err == nil && now == tab && tab.Now().Document == document {
			return r.present(c, page.Heading(), seen, args.Part)
		}
	}
}

func (r *Run) gather(ctx context.Context, tab *chrome.Tab, args api.ViewArgs) (seen sight, err error) {
	var text string
	switch args.Show {
	case "markdown":
		text, err = extract.Markdown(ctx, tab, args.Match)
		seen.lines = []string{text}
	case "tables":
		text, err = extract.Tables(ctx, tab, args.Match)
		seen.lines = []string{text}
	case "console":
		if seen.lines, err = r.log.Console(ctx, tab, args.Match); len(seen.lines) == 0 {
			seen.note = "There are no such messages."
		}
	case "network":
		if seen.lines, err = r.log.Network(ctx, tab, args.Match, args.Match != "" && r.owner.Policy.AllowEval); len(seen.lines) == 0 {
			seen.note = "There are no such requests."
		}
	case "tabs":
		seen.lines = r.tabLines()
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
func (r *Run) present(c *call, heading []string, seen sight, part int) error {
	var lines []string
	for _, text := range seen.lines {
		lines = append(lines, fence.Lines(text)...)
	}
	from, to := fence.Part(lines, fence.Room-fence.Size(strings.Join(heading, "\n")), part)
	if from == to && part > 1 {
		return errNoSuchPart
	}
	if seen.file != nil {
		saved, err := r.saveSight(seen)
		if err != nil {
			return err
		}
		c.head.Files = append(c.head.Files, saved)
	}
	c.lines, c.head.More = slices.Concat(heading, lines[from:to]), to < len(lines)
	r.locked(func() { r.remark(seen.note) })
	return nil
}

// saveSight puts the file beside the replays, where it is as private as they are.
func (r *Run) saveSight(seen sight) (string, error) {
	folder, err := record.OpenFolder(r.owner.Workspace, "")
	if err != nil {
		return "", err
	}
	defer folder.Close()
	return folder.Save(r.id+"-page-"+strings.ToLower(rand.Text()[:6])+seen.extension, record.Bytes(seen.file))
}

// tabLines lists the tabs. Of one that is off the run's sites it names only the site.
func (r *Run) tabLines() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	var lines []string
	for _, tab := range r.tabs.open {
		address := tab.Now().URL
		line := fmt.Sprintf("tab %d: %s %s", tab.number, fence.Quote(fence.Clip(tab.title, 150)), fence.Line(fence.Clip(site.Redact(address), 400)))
		if name := r.foreignSite(address); name != "" {
			line = fmt.Sprintf("tab %d: on %s", tab.number, fence.Line(name))
		}
		if tab.Tab == r.tabs.current {
			line += " (current)"
		}
		lines = append(lines, line)
	}
	return lines
}
