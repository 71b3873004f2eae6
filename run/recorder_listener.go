package run

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/tabs"
	"github.com/roombrowser/roombrowser/internal/record/byhand"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

const (
	maxUnreadGestures = 1024
	listenWait        = 2 * time.Second // for a page to answer the listener
)

// listener hears what a person does in the run's tabs: gestures from the page script, and from Chrome what is done outside the page.
type listener struct {
	life  *life
	tabs  *tabs.Set
	pages *pages
	news  *news
	heard chan heard

	mu    sync.Mutex
	stops map[*chrome.Session]func() // nil unless it listens
	frame shownFrame

	// Only the recording's goroutine uses these.
	histories map[*chrome.Tab]byhand.History
	scripted  bool // the page itself is going back or reloading
}

// shownFrame is the latest frame, if the records may hold it.
type shownFrame struct {
	jpeg     []byte
	tab      *chrome.Tab
	document int
}

// heard is an event as it arrived, with how the page then stood. One of the fields after private is set.
type heard struct {
	tab     *chrome.Tab
	frame   *chrome.Frame
	scene   byhand.Scene
	private bool

	told     string        // by the page script
	answered *byhand.Step  // a native dialog
	history  *chrome.Reply // after a navigation
	opened   bool          // the tab is new

	reloaded bool
}

// deed is an event as the scribe takes it.
type deed struct {
	byhand.Gesture
	tab    *chrome.Tab
	signIn bool
	opened bool
}

func newListener(life *life, tabs *tabs.Set, pages *pages, news *news) *listener {
	return &listener{life: life, tabs: tabs, pages: pages, news: news, heard: make(chan heard, maxUnreadGestures), histories: map[*chrome.Tab]byhand.History{}}
}

// see keeps a frame. A gesture is told before the page hears of it, so the frame before it is the page on which it was made.
func (l *listener) see(frame watch.Frame) {
	var shown shownFrame
	if tab := l.tabs.Current(); tab != nil && !frame.Private {
		shown = shownFrame{frame.JPEG, tab, tab.Now().Document}
	}
	locked(&l.mu, func() { l.frame = shown })
}

func (l *listener) scene() byhand.Scene { return l.sceneOf(l.tabs.Current()) }

func (l *listener) sceneOf(tab *chrome.Tab) (scene byhand.Scene) {
	if tab == nil {
		return scene
	}
	now, frame := tab.Now(), guarded(&l.mu, func() shownFrame { return l.frame })
	if scene.URL, scene.Title = now.URL, l.tabs.Title(); frame.tab == tab && frame.document == now.Document {
		scene.JPEG = frame.jpeg
	}
	return scene
}

// listen returns once the pages that are open know of it.
func (l *listener) listen() {
	locked(&l.mu, func() { l.stops = map[*chrome.Session]func(){} })
	for _, tab := range l.tabs.All() {
		for _, frame := range tab.Frames() {
			l.attach(tab.Tab, frame.Session(), false)
		}
		l.histories[tab.Tab] = l.historyOf(tab.Tab, askHistory(tab.Tab))
	}
	l.callFrames("restSoon")
}

// deafen hears the last of what the pages have to tell.
func (l *listener) deafen() {
	l.callFrames("stopRecording")
	if tab := l.tabs.Current(); tab != nil { // it may still be loading
		l.hear(tab, heard{history: askHistory(tab)})
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, stop := range l.stops {
		stop()
	}
	l.stops = nil
}

func (l *listener) callFrames(function string) {
	ctx, cancel := context.WithTimeout(l.life, listenWait)
	defer cancel()
	var calls sync.WaitGroup
	for _, tab := range l.tabs.All() {
		for _, frame := range tab.Frames() {
			calls.Go(func() { _ = frame.Call(ctx, nil, function) }) // one that cannot answer takes no input either
		}
	}
	calls.Wait()
}

func askHistory(tab *chrome.Tab) *chrome.Reply {
	return chrome.Start(tab.Session(), page.GetNavigationHistory, cdp.Empty{})
}

// historyOf is the one known before if Chrome was between two documents.
func (l *listener) historyOf(tab *chrome.Tab, asked *chrome.Reply) (history byhand.History) {
	ctx, cancel := context.WithTimeout(l.life, listenWait)
	defer cancel()
	var result page.GetNavigationHistoryResult
	if asked.Wait(ctx, &result) != nil {
		return l.histories[tab]
	}
	history.CurrentIndex = int(result.CurrentIndex)
	for _, e := range result.Entries {
		history.Entries = append(history.Entries, byhand.Visit{ID: int(e.ID), URL: e.URL, UserTypedURL: e.UserTypedURL, TransitionType: string(e.TransitionType)})
	}
	return history
}

func (l *listener) hear(tab *chrome.Tab, h heard) {
	h.tab, h.scene, h.private = tab, l.sceneOf(tab), l.pages.isPrivate()
	select {
	case l.heard <- h:
	default:
		l.news.remark("The page told of more than could be recorded, so some steps that were done by hand may be missing.")
	}
}

// attach listens in one session. Its handlers run on Chrome's reader.
func (l *listener) attach(tab *chrome.Tab, s *chrome.Session, isNew bool) {
	hear := func(h heard) { l.hear(tab, h) }
	if isNew && s == tab.Session() {
		hear(heard{opened: true})
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.stops == nil || l.stops[s] != nil {
		return
	}
	stops := slices.Concat(hearDialogs(s, hear), hearTravels(tab, s, hear), []func(){
		tab.Bind(s, "gesture", func(frame *chrome.Frame, told string) { hear(heard{frame: frame, told: told}) }),
	})
	l.stops[s] = func() {
		for _, stop := range stops {
			stop()
		}
	}
}

func hearDialogs(s *chrome.Session, hear func(heard)) (stops []func()) {
	var open journal.Dialog
	return []func(){
		chrome.On(s, page.JavascriptDialogOpening, func(e page.EventJavascriptDialogOpening) {
			open = journal.Dialog{Kind: string(e.Type), Message: e.Message}
		}),
		chrome.On(s, page.JavascriptDialogClosed, func(e page.EventJavascriptDialogClosed) {
			step := byhand.Step{Input: api.Step{Action: api.Dialog, Accept: &e.Result}, Dialog: new(open)}
			if open.Kind == "prompt" && e.Result {
				step.Input.Text = &e.UserInput
			}
			hear(heard{answered: &step})
		}),
	}
}

func hearTravels(tab *chrome.Tab, s *chrome.Session, hear func(heard)) (stops []func()) {
	var reloading bool
	isMain := func(frame cdp.FrameID) bool { return string(frame) == string(tab.ID()) }
	arrived := func(frame cdp.FrameID, newDocument bool) {
		if isMain(frame) {
			hear(heard{history: askHistory(tab), reloaded: reloading && newDocument})
		}
	}
	return []func(){
		chrome.On(s, page.FrameStartedNavigating, func(e page.EventFrameStartedNavigating) {
			if isMain(e.FrameID) {
				reloading = strings.HasPrefix(string(e.NavigationType), "reload")
			}
		}),
		chrome.On(s, page.FrameNavigated, func(e page.EventFrameNavigated) { arrived(e.Frame.ID, true) }),
		// Chrome may tell of a document before its history knows of it.
		chrome.On(s, page.FrameStoppedLoading, func(e page.EventFrameStoppedLoading) { arrived(e.FrameID, false) }),
		chrome.On(s, page.NavigatedWithinDocument, func(e page.EventNavigatedWithinDocument) { arrived(e.FrameID, false) }),
	}
}

// understand says what an event was. The deed has no Kind if it was nothing that a person did.
func (l *listener) understand(h heard) deed {
	d := deed{tab: h.tab, opened: h.opened}
	switch {
	case h.told != "":
		return l.read(h)
	case h.answered != nil:
		d.Kind, d.Step, d.Scene, d.signIn = byhand.Whole, *h.answered, h.scene, h.private
	case h.history != nil:
		before, after := l.histories[h.tab], l.historyOf(h.tab, h.history)
		step, is := byhand.Travel(before, after, h.reloaded)
		if l.histories[h.tab] = after; is && !l.scripted {
			d.Kind, d.Step = byhand.Whole, byhand.Step{Input: step}
		}
		l.scripted = l.scripted && !is
	}
	return d
}

// placement maps a frame's pixels to the picture's.
type placement struct{ X, Y, Scale float64 }

func (p placement) point(x, y float64) (float64, float64) { return p.X + x*p.Scale, p.Y + y*p.Scale }

func (l *listener) read(h heard) deed {
	var told struct {
		byhand.Gesture
		Reading json.RawMessage
		Address string
		ID      int
		Placed  placement
	}
	if json.Unmarshal([]byte(h.told), &told) != nil {
		return deed{}
	}
	d := deed{Gesture: told.Gesture, tab: h.tab}
	if told.Kind == "scripted" {
		l.scripted = true
	}
	if told.Reading == nil {
		return d
	}
	seen, err := l.pages.reader.Sight(h.frame, told.Reading, told.Address, told.ID)
	if err != nil {
		return deed{}
	}
	l.scripted = false
	// The gesture's own reading is newer than any judgement, but only of its own frame.
	d.Scene, d.signIn = h.scene, seen.SignIn || h.private && (seen.Framed || h.frame != h.tab.Main())
	if h.frame == h.tab.Main() {
		d.Scene.Title = seen.Title
	}
	if seen.Identity != "" {
		d.Identity, d.Disabled = seen.Identity, seen.Disabled
		d.Control = &journal.Control{Role: seen.Role, Name: seen.Name, Under: seen.Apart.Under, Href: seen.Apart.Href, Nth: seen.Apart.Nth, Becomes: seen.Becomes}
	}
	at := l.place(h.frame, told.Placed)
	x, y := at.point(d.Box.X, d.Box.Y)
	d.Box = picture.Box{X: x, Y: y, Width: d.Box.Width * at.Scale, Height: d.Box.Height * at.Scale}
	d.X, d.Y = at.point(d.X, d.Y)
	for i := 0; i+1 < len(d.Path); i += 2 {
		d.Path[i], d.Path[i+1] = at.point(d.Path[i], d.Path[i+1])
	}
	return d
}

// place asks each frame around this one where it lies. If one has gone, the scale is 0, and nothing is marked.
func (l *listener) place(frame *chrome.Frame, at placement) placement {
	ctx, cancel := context.WithTimeout(l.life, listenWait)
	defer cancel()
	for ; frame.Parent() != nil; frame = frame.Parent() {
		var outer placement
		_ = frame.Parent().Call(ctx, &outer, "placementOfFrame", frame.ID())
		at.X, at.Y = outer.point(at.X, at.Y)
		at.Scale *= outer.Scale
	}
	return at
}
