package chrome

import (
	"testing"

	"github.com/chromedp/cdproto/cdp"
)

// Two processes tell of such a frame, and Chrome keeps only each one's order.
func TestAFrameStaysWithItsOwnProcessWhenItsParentsNewsIsLate(t *testing.T) {
	c := newConn(nil)
	parent, own := c.session("parent"), c.session("own")
	tab := &Tab{session: parent, frames: map[cdp.FrameID]*Frame{}, changed: make(chan struct{})}
	tab.followFrames(parent)
	tab.followFrames(own)
	worldIn := func(s *Session) {
		s.dispatch("Runtime.executionContextCreated", []byte(`{"context":{"id":1,"uniqueId":"`+string(s.id)+`","name":"`+worldName+`","auxData":{"frameId":"f"}}}`))
	}
	frame := tab.frame("f", "main")
	frame.moveTo(own)
	worldIn(own)
	parent.dispatch("Page.frameAttached", []byte(`{"frameId":"f","parentFrameId":"main"}`))
	worldIn(parent)
	parent.dispatch("Page.frameDetached", []byte(`{"frameId":"f","reason":"swap"}`))
	if s, w := frame.place(); s != own || w.unique != "own" {
		t.Errorf("it is reached through %s, in the world %q", s.id, w.unique)
	}
}
