package act

import (
	"context"

	"github.com/chromedp/cdproto/input"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

// carrying is a person's press, which may become a drag of HTML's own kind. Chrome would hand that
// to the desktop that it runs on, so we take it over.
type carrying struct {
	tab   *chrome.Tab
	begun chan *input.DragData
	load  *input.DragData
	stop  func()
}

func beginCarrying(tab *chrome.Tab) *carrying {
	c := &carrying{tab: tab, begun: make(chan *input.DragData, 1)}
	c.stop = chrome.On(tab.Session(), input.DragIntercepted, func(e input.EventDragIntercepted) { offer(c.begun, e.Data) })
	chrome.Send(tab.Session(), input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	return c
}

func (c *carrying) send(ctx context.Context, kind input.DispatchDragEventType, at input.DispatchMouseEventParams) {
	_ = c.tab.Await(ctx, mouse{c.tab, at.Modifiers}.carry(kind, point{at.X, at.Y}, c.load), nil) // they see for themselves
}

// move waits for the page, since only then is it known whether a drag has begun.
func (c *carrying) move(ctx context.Context, to input.DispatchMouseEventParams) {
	if c.load == nil {
		_ = c.tab.Await(ctx, chrome.Start(c.tab.Session(), input.DispatchMouseEvent, to), nil)
		if len(c.begun) == 0 {
			return
		}
		c.load = <-c.begun
		c.send(ctx, "dragEnter", to)
	}
	c.send(ctx, "dragOver", to)
}

// end drops what is carried, or with a place outside the page lets go of it.
func (c *carrying) end(ctx context.Context, at input.DispatchMouseEventParams) {
	switch {
	case c.load == nil:
	case at.X < 0:
		c.send(ctx, "dragCancel", at)
	default:
		c.send(ctx, "dragOver", at)
		c.send(ctx, "drop", at)
	}
	chrome.Send(c.tab.Session(), input.SetInterceptDrags, input.SetInterceptDragsParams{})
	c.stop()
}
