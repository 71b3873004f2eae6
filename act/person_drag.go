package act

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

// carryWait is for the page to take one move. The person's further input waits meanwhile.
const carryWait = time.Second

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

func (c *carrying) await(reply *chrome.Reply) {
	ctx, cancel := context.WithTimeout(context.Background(), carryWait)
	defer cancel()
	_ = c.tab.Await(ctx, reply, nil) // they see for themselves
}

func (c *carrying) send(kind input.DispatchDragEventType, at input.DispatchMouseEventParams) {
	c.await(mouse{c.tab, at.Modifiers}.carry(kind, point{at.X, at.Y}, c.load))
}

// move waits for the page, since only then is it known whether a drag has begun.
func (c *carrying) move(to input.DispatchMouseEventParams) {
	if c.load == nil {
		c.await(chrome.Start(c.tab.Session(), input.DispatchMouseEvent, to))
		if len(c.begun) == 0 {
			return
		}
		c.load = <-c.begun
		c.send("dragEnter", to)
	}
	c.send("dragOver", to)
}

// end drops what is carried, or with a place outside the page lets go of it.
func (c *carrying) end(at input.DispatchMouseEventParams) {
	switch {
	case c.load == nil:
	case at.X < 0:
		c.send("dragCancel", at)
	default:
		c.send("dragOver", at)
		c.send("drop", at)
	}
	chrome.Send(c.tab.Session(), input.SetInterceptDrags, input.SetInterceptDragsParams{})
	c.stop()
}
