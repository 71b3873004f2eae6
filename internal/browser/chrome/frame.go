package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

// ErrNavigated says that the frame's document went away during a call.
var ErrNavigated = errors.New("the document has gone")

// Frame is the main frame of a tab or one inside it, in whichever process. The tab's lock guards its fields.
type Frame struct {
	tab     *Tab
	id      cdp.FrameID
	parent  cdp.FrameID
	session *Session
	world   world
	origin  string // of its document

	// apart is where it lives once it has a process of its own. Its parent's process may tell of its first, empty document after that.
	apart struct {
		session *Session
		world   world
	}
}

// world is our isolated world in a frame's current document. The page cannot see or change it.
type world struct {
	id     runtime.ExecutionContextID
	unique string // ids repeat across processes; this does not
}

// frame finds or adds a frame. The caller holds the lock.
func (t *Tab) frame(id, parent cdp.FrameID) *Frame {
	f := t.frames[id]
	if f == nil {
		f = &Frame{tab: t, id: id, session: t.session}
		t.frames[id] = f
	}
	if parent != "" {
		f.parent = parent
	}
	return f
}

// moveTo gives the frame a process of its own. The caller holds the lock.
func (f *Frame) moveTo(s *Session) { f.session, f.apart.session, f.apart.world = s, s, world{} }

func (t *Tab) followFrames(s *Session) {
	On(s, page.FrameAttached, func(e page.EventFrameAttached) {
		t.update(func() { t.frame(e.FrameID, e.ParentFrameID).session = s })
	})
	On(s, page.FrameDetached, func(e page.EventFrameDetached) {
		t.update(func() {
			switch f := t.frames[e.FrameID]; {
			case e.Reason != "swap": // a swap only moves it to another process
				t.dropFrame(e.FrameID)
			case f != nil && f.session == s && f.apart.session != nil && !f.apart.session.isGone():
				f.session, f.world = f.apart.session, f.apart.world
			}
		})
	})
	On(s, runtime.ExecutionContextCreated, func(e runtime.EventExecutionContextCreated) {
		var about struct{ FrameID cdp.FrameID }
		if e.Context.Name == worldName && json.Unmarshal(e.Context.AuxData, &about) == nil {
			t.update(func() {
				f := t.frame(about.FrameID, "")
				if f.session, f.world = s, (world{e.Context.ID, e.Context.UniqueID}); f.apart.session == s {
					f.apart.world = f.world
				}
			})
		}
	})
	forget := func(gone func(*Session, world) bool) {
		t.update(func() {
			for _, f := range t.frames {
				if gone(f.session, f.world) {
					f.world = world{}
				}
				if gone(f.apart.session, f.apart.world) {
					f.apart.world = world{}
				}
			}
		})
	}
	On(s, runtime.ExecutionContextDestroyed, func(e runtime.EventExecutionContextDestroyed) {
		forget(func(_ *Session, w world) bool { return w.unique == e.ExecutionContextUniqueID })
	})
	On(s, runtime.ExecutionContextsCleared, func(runtime.EventExecutionContextsCleared) {
		forget(func(in *Session, _ world) bool { return in == s })
	})
}

// dropFrame forgets a frame and those inside it. The caller holds the lock.
func (t *Tab) dropFrame(id cdp.FrameID) {
	delete(t.frames, id)
	t.dropInside(id)
}

// dropInside forgets the frames and the work of a frame's document. The caller holds the lock.
func (t *Tab) dropInside(id cdp.FrameID) {
	maps.DeleteFunc(t.traffic.pending, func(_ requestID, a *activity) bool { return a.frame == id })
	for _, child := range t.frames {
		if child.parent == id {
			t.dropFrame(child.id)
		}
	}
}

// Main is the tab's main frame.
func (t *Tab) Main() *Frame { return t.Frame(string(t.id)) }

// Frame is the frame with that ID, or nil.
func (t *Tab) Frame(id string) *Frame {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.frames[cdp.FrameID(id)]
}

// Frames lists the tab's frames in no order.
func (t *Tab) Frames() []*Frame {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Values(t.frames))
}

// ID names the frame for as long as it lives.
func (f *Frame) ID() string { return string(f.id) }

// Tab is the tab that holds the frame.
func (f *Frame) Tab() *Tab { return f.tab }

// Parent is the frame that holds this one, or nil.
func (f *Frame) Parent() *Frame {
	f.tab.mu.Lock()
	defer f.tab.mu.Unlock()
	return f.tab.frames[f.parent]
}

// Session is the session that reaches the frame.
func (f *Frame) Session() *Session {
	s, _ := f.place()
	return s
}

func (f *Frame) place() (*Session, world) {
	f.tab.mu.Lock()
	defer f.tab.mu.Unlock()
	return f.session, f.world
}

// enter finds our world. A document that nothing has scripted yet has none until asked.
func (f *Frame) enter(ctx context.Context) (*Session, world, error) {
	s, w := f.place()
	if w.unique != "" {
		return s, w, nil
	}
	// A new document announces its world by itself, a whole frame before Chrome replies.
	announced := func() bool { _, w := f.place(); return w.unique != "" }
	err := f.tab.awaitUnless(ctx, Start(s, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: f.id, WorldName: worldName}), nil, announced)
	if s, w = f.place(); err == nil && w.unique == "" {
		err = ErrNavigated
	}
	return s, w, f.explain(err)
}

// explain turns the many ways in which Chrome says that a document has gone into ErrNavigated.
func (f *Frame) explain(err error) error {
	_, refused := errors.AsType[*cdproto.Error](err)
	if refused || errors.Is(err, ErrGone) && !f.tab.Now().Ended {
		return fmt.Errorf("%w: %v", ErrNavigated, err) //nolint:errorlint // a frame's ErrGone must not pass for the tab's
	}
	return err
}

// Evaluate evaluates an expression in our world, awaiting it if it is a promise.
func (f *Frame) Evaluate(ctx context.Context, expression string) (*runtime.RemoteObject, error) {
	s, w, err := f.enter(ctx)
	if err != nil {
		return nil, err
	}
	var result runtime.EvaluateResult
	params := runtime.EvaluateParams{Expression: expression, UniqueContextID: w.unique, AwaitPromise: new(true)}
	if err := f.tab.Await(ctx, Start(s, runtime.Evaluate, params), &result); err != nil {
		return nil, f.explain(err)
	}
	if thrown := result.ExceptionDetails; thrown != nil && thrown.Exception != nil {
		return nil, fmt.Errorf("page script: %s", thrown.Exception.Description)
	}
	return result.Result, nil
}

// Call calls a function of Setup.Script. Arguments and the result, which may be nil, travel as JSON.
func (f *Frame) Call(ctx context.Context, result any, function string, args ...any) error {
	encoded, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		return err
	}
	// One string crosses the protocol several times faster than a tree of values.
	call := fmt.Sprintf("typeof %s == 'function' && (async () => JSON.stringify(await %[1]s(...%s) ?? null))()", function, encoded)
	value, err := f.Evaluate(ctx, call)
	if err == nil && value.Type == "boolean" { // a new tab's or frame's first, empty document never ran the script
		value, err = f.Evaluate(ctx, f.tab.setup.Script+";\n"+call)
		if err != nil && strings.Contains(err.Error(), "has already been declared") { // another call loaded it meanwhile
			value, err = f.Evaluate(ctx, call)
		}
	}
	if err != nil || result == nil {
		return err
	}
	var text string
	if err := json.Unmarshal(value.Value, &text); err != nil {
		return fmt.Errorf("page script %s: %w", function, err)
	}
	return json.Unmarshal([]byte(text), result)
}

// Introduce calls a function of Setup.Script in the parent frame, with this frame's element and ID.
func (f *Frame) Introduce(ctx context.Context, function string) error {
	parent := f.Parent()
	if parent == nil {
		return ErrNavigated
	}
	var owner dom.GetFrameOwnerResult
	if err := f.tab.Await(ctx, Start(parent.Session(), dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: f.id}), &owner); err != nil {
		return f.explain(err)
	}
	return parent.callWithNode(ctx, function, owner.BackendNodeID, f.ID())
}

// IntroduceShadow calls a function of Setup.Script with the closed shadow root of an element, and says whether it has one.
func (f *Frame) IntroduceShadow(ctx context.Context, element, function string) bool {
	host, err := f.Evaluate(ctx, element)
	if err != nil {
		return false
	}
	defer Send(f.Session(), runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: host.ObjectID})
	var described dom.DescribeNodeResult
	if f.tab.Await(ctx, Start(f.Session(), dom.DescribeNode, dom.DescribeNodeParams{ObjectID: host.ObjectID}), &described) != nil {
		return false
	}
	roots := described.Node.ShadowRoots
	return len(roots) > 0 && roots[0].ShadowRootType == "closed" && f.callWithNode(ctx, function, roots[0].BackendNodeID, "") == nil
}

func (f *Frame) callWithNode(ctx context.Context, function string, id cdp.BackendNodeID, text string) error {
	s, w, err := f.enter(ctx)
	if err != nil {
		return err
	}
	var node dom.ResolveNodeResult
	if err := f.tab.Await(ctx, Start(s, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: id, ExecutionContextID: w.id}), &node); err != nil {
		return f.explain(err)
	}
	defer Send(s, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: node.Object.ObjectID})
	call := runtime.CallFunctionOnParams{ObjectID: node.Object.ObjectID, FunctionDeclaration: fmt.Sprintf("function () { %s(this, %q) }", function, text)}
	return f.explain(f.tab.Await(ctx, Start(s, runtime.CallFunctionOn, call), nil))
}
