package run

import (
	"context"
	"fmt"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/fence"
	"github.com/roombrowser/roombrowser/internal/site"
)

// inspect answers browser_view's show. Like every answer, it judges the page first.
func (r *Run) inspect(ctx context.Context, c *call, args api.ViewArgs) error {
	if _, err := r.look(ctx, glimpse); err != nil {
		return err
	}
	if args.Show != "tabs" {
		return api.Errorf(api.BadInput, "Unknown show %.40q. Use tabs.", args.Show)
	}
	return c.showPart(r.tabLines(), args.Part)
}

// showPart puts one part of some safe lines into the answer.
func (c *call) showPart(lines []string, part int) error {
	from, to := fence.Part(lines, fence.Room, part)
	if from == to && part > 1 {
		return errNoSuchPart
	}
	c.lines, c.head.More = lines[from:to], to < len(lines)
	return nil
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
