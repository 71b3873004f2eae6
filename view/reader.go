package view

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/judge/secret"
	"github.com/roombrowser/roombrowser/signin"
)

const (
	frameWait     = 2 * time.Second // a stuck frame is left out, and does not hold up its page
	maxFrameDepth = 6
)

// Reader reads the pages of one run. It gives each control a number that no other ever gets.
type Reader struct {
	mu        sync.Mutex
	next      int
	documents map[*chrome.Frame]*document
	controls  map[int]Control
	last      shown
	latest    *Page // as last read, shown or not
	messages  []message

	secrets secret.Known
}

// document is what is known of a frame's current document.
type document struct {
	id      string
	numbers map[int]int // by the page script's id
	met     bool        // its parent knows which element the frame is
}

// Control is a listed control.
type Control struct {
	Number     int
	Role, Name string
	Frame      *chrome.Frame
	Handle     Handle
}

// Handle is how the page script of a control's frame knows it.
type Handle struct {
	Doc string `json:"doc"`
	ID  int    `json:"id"`
}

// Extent says how much of a page to read.
type Extent struct {
	Parts  int  // enough for this many parts of an answer; 0 for the whole page
	Unseen bool // the agent will not be shown it
}

// NewReader makes a Reader whose first number is first.
func NewReader(first int) *Reader {
	return &Reader{next: max(first, 1), documents: map[*chrome.Frame]*document{}, controls: map[int]Control{}}
}

// Next is the number that the next new control gets.
func (r *Reader) Next() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.next
}

// Control finds a control by its number, as it was last read.
func (r *Reader) Control(number int) (Control, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	c, ok := r.controls[number]
	return c, ok
}

// reading is what readPage returns.
type reading struct {
	Doc, Title string
	Items      []item
	Cut        bool
	Kept       []int
	Suspects   int
	Rows       int
	Messages   []string
	Swept      *sweep

	frame  *chrome.Frame
	inside map[string]*reading
}

// sweep says which of a document's ids up to Last are still on the page.
type sweep struct {
	Last int
	Left []int
}

// item is a line of text, a control or a frame.
type item struct {
	Zone, Modal                           int
	Text                                  string
	Heading                               int
	Frame                                 *string
	ID                                    int
	Role, Name, State, Value, Shows, Href string
	Place, Area, Refusal                  string
	Made                                  bool
	Wraps                                 bool // it holds one control, of the same name
	Path, Address                         string
	Row                                   int // the items of one row of a table or list share it
	Options                               []string
	OptionCount                           int
	Field                                 *signin.Field

	number int
}

// Read reads the tab's page with its frames.
func (r *Reader) Read(ctx context.Context, tab *chrome.Tab, extent Extent) (*Page, error) {
	state := tab.Now()
	r.meet(ctx, tab)
	top, err := r.readWithoutSecrets(ctx, tab, extent)
	if err != nil {
		return nil, err
	}
	if now := tab.Now(); now.Document == state.Document {
		state = now
	} else {
		return nil, chrome.ErrNavigated
	}
	page := &Page{Title: top.Title, URL: r.secrets.HideInAddress(state.URL), doc: top.Doc, kept: map[int]bool{}}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.forgetDead()
	r.add(page, top, item{})
	r.latest = page
	if len(page.messages) > 0 && page.SignIn() == signin.No {
		r.noteMessages(page.URL, page.messages...)
	}
	return page, nil
}

// meet tells each document which of its elements its new frames are.
func (r *Reader) meet(ctx context.Context, tab *chrome.Tab) {
	ctx, cancel := context.WithTimeout(ctx, frameWait)
	defer cancel()
	var meetings sync.WaitGroup
	for _, frame := range tab.Frames() {
		r.mu.Lock()
		d := r.documentOf(frame)
		met := d.met
		r.mu.Unlock()
		if met || frame == tab.Main() {
			continue
		}
		meetings.Go(func() {
			err := frame.Introduce(ctx, "meetFrame")
			r.mu.Lock()
			defer r.mu.Unlock()
			d.met = err == nil
		})
	}
	meetings.Wait()
}

func (r *Reader) readFrame(ctx context.Context, frame *chrome.Frame, extent Extent, depth int) (*reading, error) {
	budget := math.MaxInt32
	if extent.Parts > 0 {
		budget = min(extent.Parts, 10_000) * fence.Room
	}
	read := &reading{frame: frame, inside: map[string]*reading{}}
	options := map[string]any{"budget": budget, "unseen": extent.Unseen, "watched": r.watched(frame)}
	r.tellSecrets(ctx, frame)
	if err := frame.Call(ctx, read, "readPage", options); err != nil || depth == maxFrameDepth {
		return read, err
	}
	if openSuspects(ctx, frame, read.Suspects) {
		again, err := r.readFrame(ctx, frame, extent, depth)
		again.Messages, again.Swept = append(read.Messages, again.Messages...), cmp.Or(again.Swept, read.Swept)
		return again, err
	}
	ctx, cancel := context.WithTimeout(ctx, frameWait)
	defer cancel()
	var children sync.WaitGroup
	var mu sync.Mutex
	for _, it := range read.Items {
		if it.Frame == nil || frame.Tab().Frame(*it.Frame) == nil {
			continue
		}
		child := frame.Tab().Frame(*it.Frame)
		children.Go(func() {
			if inner, err := r.readFrame(ctx, child, extent, depth+1); err == nil {
				mu.Lock()
				defer mu.Unlock()
				read.inside[*it.Frame] = inner
			}
		})
	}
	children.Wait()
	return read, nil
}

// openSuspects hands the page script the closed shadow roots of the elements that it suspects, and says whether there were any.
func openSuspects(ctx context.Context, frame *chrome.Frame, count int) bool {
	var opened atomic.Bool
	var asking sync.WaitGroup
	for i := range count {
		asking.Go(func() {
			if frame.IntroduceShadow(ctx, fmt.Sprintf("suspects[%d]", i), "meetShadow") {
				opened.Store(true)
			}
		})
	}
	asking.Wait()
	return opened.Load()
}

// watched lists the ids of the frame's controls that the agent has been shown.
func (r *Reader) watched(frame *chrome.Frame) []int {
	r.mu.Lock()
	defer r.mu.Unlock()
	var ids []int
	for number := range r.last.numbers {
		if c := r.controls[number]; c.Frame == frame {
			ids = append(ids, c.Handle.ID)
		}
	}
	return ids
}

// add numbers a frame's items and puts them on the page. They lie where their frame's element does.
func (r *Reader) add(page *Page, read *reading, element item) {
	d := r.documentOf(read.frame)
	if d.id != read.Doc {
		r.forget(d)
		d.id = read.Doc
	}
	if read.Swept != nil {
		r.forgetGone(d, *read.Swept)
	}
	page.cut = page.cut || read.Cut
	page.messages = append(page.messages, read.Messages...)
	for _, id := range read.Kept {
		page.kept[d.numbers[id]] = true
	}
	rowsBefore := page.rows
	page.rows += read.Rows
	for _, it := range read.Items {
		it.Modal = max(it.Modal, element.Modal)
		if it.Row != 0 {
			it.Row += rowsBefore
		}
		if element.Zone != onScreen {
			it.Zone = element.Zone
		}
		if it.Frame != nil {
			if inner := read.inside[*it.Frame]; inner != nil {
				r.add(page, inner, it)
			} else {
				page.items = append(page.items, item{Zone: it.Zone, Modal: it.Modal, Text: unreadMark})
			}
			continue
		}
		if it.ID != 0 {
			if d.numbers[it.ID] == 0 {
				d.numbers[it.ID] = r.next
				r.next++
			}
			it.number = d.numbers[it.ID]
			r.controls[it.number] = Control{it.number, it.Role, it.Name, read.frame, Handle{d.id, it.ID}}
		}
		page.items = append(page.items, it)
	}
}

func (r *Reader) documentOf(frame *chrome.Frame) *document {
	if r.documents[frame] == nil {
		r.documents[frame] = &document{numbers: map[int]int{}}
	}
	return r.documents[frame]
}

func (r *Reader) forget(d *document) {
	for _, number := range d.numbers {
		delete(r.controls, number)
	}
	d.numbers = map[int]int{}
}

// forgetGone keeps a page that lives long, and keeps drawing itself anew, from filling memory. Numbers only count up, so none is given again.
func (r *Reader) forgetGone(d *document, swept sweep) {
	left := map[int]bool{}
	for _, id := range swept.Left {
		left[id] = true
	}
	maps.DeleteFunc(d.numbers, func(id, number int) bool {
		gone := id <= swept.Last && !left[id]
		if gone {
			delete(r.controls, number)
		}
		return gone
	})
}

func (r *Reader) forgetDead() {
	maps.DeleteFunc(r.documents, func(frame *chrome.Frame, d *document) bool {
		dead := frame.Tab().Now().Ended || frame.Tab().Frame(frame.ID()) != frame
		if dead {
			r.forget(d)
		}
		return dead
	})
}
