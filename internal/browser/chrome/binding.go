package chrome

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
)

// Bind gives our isolated world, in the session's documents now and later, a function of that name that takes one string.
// heard runs on the connection's reader. After stop the function stays in those documents, and does nothing.
func (t *Tab) Bind(s *Session, name string, heard func(*Frame, string)) (stop func()) {
	deafen := On(s, runtime.BindingCalled, func(e runtime.EventBindingCalled) {
		if e.Name != name {
			return
		}
		for _, frame := range t.Frames() {
			if session, world := frame.place(); session == s && world.id == e.ExecutionContextID {
				heard(frame, e.Payload)
				return
			}
		}
		heard(t.Main(), e.Payload) // its document has just gone
	})
	Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: name, ExecutionContextName: worldName})
	return func() {
		Send(s, runtime.RemoveBinding, runtime.RemoveBindingParams{Name: name})
		deafen()
	}
}

// CallWithNode calls a function of Setup.Script with a node that an event of Chrome's has named.
func (f *Frame) CallWithNode(ctx context.Context, function string, id cdp.BackendNodeID) error {
	return f.callWithNode(ctx, function, id, "")
}
