package act

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"

	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

// pickerWait is how long a frame gets to say whether it has a picker open. The person's input waits meanwhile.
const pickerWait = time.Second

// pickers is what a Hand knows of the things that Chrome draws outside the page.
type pickers struct {
	open     *openPicker
	count    int
	suggest  bool // the latest input would show a field's suggestions
	silences int  // how often in a row a frame has not said in time whether it has one

	attended *attention // nil at rest
	choosers chan chooser
}

// attention holds what undoes Attend in each session.
type attention struct{ stops map[*chrome.Session]func() }

type openPicker struct {
	watch.Picker
	frame    *chrome.Frame
	document int
	chooser  chooser
}

// isNative reports whether Chrome's own popup stays open. A dropdown's does, since keys work in it.
// A calendar's would take the keys unseen, and a file chooser's would open on Chrome's machine.
func (p *openPicker) isNative() bool { return p.Kind == watch.Dropdown || p.Kind == watch.Suggestions }

// Attend has the tab's file choosers and copies come to the person instead of Chrome's machine, until Rest.
// Both functions run on Chrome's reader.
func (h *Hand) Attend(ctx context.Context, tab *chrome.Tab, chooserOpened func(), copied func(string)) {
	if h.attended == nil {
		h.attended, h.choosers = &attention{map[*chrome.Session]func(){}}, make(chan chooser, 1)
	}
	choosers := h.choosers
	for _, frame := range tab.Frames() {
		s := frame.Session()
		if h.attended.stops[s] != nil {
			continue
		}
		unbind := tab.Bind(s, "copied", func(_ *chrome.Frame, text string) { copied(text) })
		deafen := chrome.On(s, page.FileChooserOpened, func(e page.EventFileChooserOpened) {
			offer(choosers, chooser{e, s})
			chooserOpened()
		})
		// Input takes another way into the page, and would overtake this.
		_ = tab.Await(ctx, chrome.Start(s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true}), nil)
		h.attended.stops[s] = func() {
			chrome.Send(s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{})
			deafen()
			unbind()
		}
	}
}

// Rest undoes Attend, so that whoever sits at Chrome's own window gets its file chooser.
func (h *Hand) Rest() {
	if h.attended == nil {
		return
	}
	for _, stop := range h.attended.stops {
		stop()
	}
	h.attended = nil
}

// noteInput keeps up with what an input does to a picker: a press beside one closes it.
func (p *pickers) noteInput(in watch.Input) {
	presses := in.Action == "down" || in.Type == "text"
	if !presses {
		return
	}
	if p.open != nil && !p.open.isNative() {
		p.open = nil
	}
	p.suggest = in.Key != "Escape" && in.Key != "Enter" && in.Key != "Tab"
}

// Picker looks for the picker that the person has opened. It is nil with none, and the same pointer while nothing changes.
func (h *Hand) Picker(ctx context.Context, tab *chrome.Tab) *watch.Picker {
	if open := h.open; open != nil && (open.frame.Tab() != tab || open.document != tab.Now().Document) {
		h.open = nil
	}
	select {
	case c := <-h.choosers:
		h.offer(tab, describeChooser(ctx, tab, c))
	default:
		if (h.open == nil || h.open.isNative()) && !tab.Navigating() {
			h.findPicker(ctx, tab)
		}
	}
	if h.open == nil {
		return nil
	}
	return &h.open.Picker
}

func (h *Hand) offer(tab *chrome.Tab, found *openPicker) {
	if found != nil {
		h.count++
		found.ID, found.document = h.count, tab.Now().Document
	}
	h.open = found
}

func (h *Hand) findPicker(ctx context.Context, tab *chrome.Tab) {
	bounded, cancel := context.WithTimeout(ctx, pickerWait)
	defer cancel()
	frames := tab.Frames()
	found, errs := make([]*watch.Picker, len(frames)), make([]error, len(frames))
	var asking sync.WaitGroup
	for i, frame := range frames {
		asking.Go(func() { errs[i] = frame.Call(bounded, &found[i], "openPicker", h.suggest) })
	}
	asking.Wait()
	if h.silences++; !errors.Is(errors.Join(errs...), context.DeadlineExceeded) {
		h.silences = 0
	}
	for i, picker := range found {
		if picker == nil {
			continue
		}
		if h.open != nil {
			if picker.ID = h.open.ID; reflect.DeepEqual(*picker, h.open.Picker) {
				return
			}
		}
		if h.offer(tab, &openPicker{Picker: *picker, frame: frames[i]}); !h.open.isNative() {
			closePopup(ctx, tab)
		}
		return
	}
	if h.silences == 0 {
		h.open = nil
	}
}

// MayHavePicker reports whether a busy page is worth asking again. One that hangs is not, since input waits meanwhile.
func (h *Hand) MayHavePicker() bool { return h.silences > 0 && h.silences <= 5 }

// closePopup sends only the key's press, which the popup takes. Its release would reach the page, and might close a modal.
func closePopup(ctx context.Context, tab *chrome.Tab) {
	_ = tab.Await(ctx, named("escape").send(tab, true), nil) // a page that is blocked has no popup
}

func describeChooser(ctx context.Context, tab *chrome.Tab, c chooser) *openPicker {
	frame := tab.Frame(string(c.FrameID))
	if frame == nil || c.BackendNodeID == 0 {
		return nil
	}
	open := &openPicker{Picker: watch.Picker{Kind: watch.FilePicker, Multiple: c.Mode == "selectMultiple"}, frame: frame, chooser: c}
	if frame.CallWithNode(ctx, "offerFiles", c.BackendNodeID) == nil {
		_ = frame.Call(ctx, &open.Picker, "describeFilePicker") // without it, any file may be chosen
	}
	return open
}

// Pick answers the open picker with a pick or a choose message. A pick with neither value nor files cancels.
func (h *Hand) Pick(ctx context.Context, tab *chrome.Tab, in watch.Input) error {
	open := h.open
	if open == nil {
		return nil
	}
	h.open, h.suggest = nil, false
	var choice any
	switch {
	case open.Kind == watch.FilePicker:
		return open.give(ctx, tab, in.Files)
	case in.Type == "choose":
		choice = in.Index
	case in.Value != nil && open.Kind == watch.Dropdown:
		choice = open.IndexOf(*in.Value)
	case in.Value != nil:
		choice = *in.Value
	}
	var stillOpen *watch.Picker
	if open.Kind == watch.Dropdown && open.frame.Call(ctx, &stillOpen, "openPicker", false) == nil && stillOpen != nil {
		closePopup(ctx, tab)
	}
	if choice == nil {
		return nil
	}
	return open.frame.Call(ctx, nil, "pickInField", choice)
}

func (p *openPicker) give(ctx context.Context, tab *chrome.Tab, files *[]string) error {
	if files == nil {
		return p.frame.Call(ctx, nil, "cancelFiles")
	}
	return tab.SetFiles(ctx, p.chooser.session, dom.SetFileInputFilesParams{Files: *files, BackendNodeID: p.chooser.BackendNodeID})
}

// Options lists the options of the native select whose popup is open, if one is.
func (h *Hand) Options(ctx context.Context, tab *chrome.Tab) (labels []string) {
	if picker := h.Picker(ctx, tab); picker != nil && picker.Kind == watch.Dropdown {
		for _, option := range picker.Options {
			labels = append(labels, option.Label)
		}
	}
	return labels
}

// Choose picks one of the Options, and closes the popup.
func (h *Hand) Choose(ctx context.Context, tab *chrome.Tab, index int) error {
	return h.Pick(ctx, tab, watch.Input{Type: "choose", Index: index})
}
