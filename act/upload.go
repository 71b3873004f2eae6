package act

import (
	"context"
	"encoding/json"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

const (
	chooserWait   = 3 * time.Second
	promptChooser = 700 * time.Millisecond // by then most have opened, so a drop is tried
)

var errOneFile = api.Errorf(api.BadInput, "That control takes one file at a time. Upload each in a step of its own.")

// chooser is a file chooser that a page has opened.
type chooser struct {
	page.EventFileChooserOpened
	session *chrome.Session
}

// HoldChoosers keeps Chrome's own file chooser shut until release is called. An upload needs it.
func (p *Plan) HoldChoosers() (release func()) {
	p.choosers = make(chan chooser, 1)
	stops := map[*chrome.Session]func(){}
	for _, frame := range p.tab.Frames() {
		if s := frame.Session(); stops[s] == nil {
			stops[s] = chrome.On(s, page.FileChooserOpened, func(e page.EventFileChooserOpened) { offer(p.choosers, chooser{e, s}) })
			chrome.Send(s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
		}
	}
	return func() {
		if len(p.choosers) > 0 {
			p.remark("That opens a file chooser: give it a file with the action upload.")
		}
		for s, stop := range stops {
			chrome.Send(s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{})
			stop()
		}
	}
}

func (p *Plan) upload(ctx context.Context) error {
	files := dom.SetFileInputFilesParams{Files: p.step.AllFiles()}
	if p.kind == "file" {
		handle, _ := json.Marshal(p.Control.Handle) // plain data always encodes
		field, err := p.Control.Frame.Evaluate(ctx, "fieldElement("+string(handle)+")")
		if err != nil {
			return err
		}
		files.ObjectID = field.ObjectID
		return p.tab.SetFiles(ctx, p.Control.Frame.Session(), files)
	}
	if err := p.clickOn(ctx, p.aimed()); err != nil {
		return err
	}
	for wait := promptChooser; ; wait = chooserWait - promptChooser {
		select {
		case c := <-p.choosers:
			switch {
			case c.BackendNodeID == 0:
				return api.Errorf(api.NoEffect, "That control opens a chooser that only a person can answer, such as one for a folder. Use the action ask.")
			case c.Mode == "selectSingle" && len(files.Files) > 1:
				return errOneFile
			}
			files.BackendNodeID = c.BackendNodeID
			return p.tab.SetFiles(ctx, c.session, files)
		case <-time.After(wait):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		if wait != promptChooser {
			return api.Errorf(api.NoEffect, "That control opened no file chooser, and takes no dropped files. Upload to a file input, a drop zone, or the button that opens the chooser.")
		}
		dropped, err := p.dropFiles(ctx)
		if dropped {
			p.remark("That control opened no file chooser, so the files were dropped on it. Check that the page shows them.")
		}
		if dropped || err != nil {
			return err
		}
	}
}

// dropFiles drags the files over the control, and drops them if the page asks for that. Otherwise Chrome would open them.
func (p *Plan) dropFiles(ctx context.Context) (dropped bool, err error) {
	zone, err := aimHandle(ctx, p.Control.Frame, p.Control.Handle, reachable)
	if err != nil {
		return false, nil //nolint:nilerr // the click led to something else, and that is no drop zone
	}
	if !p.tab.SeesOurFiles(ctx) {
		handle, _ := json.Marshal(zone.Handle) // plain data always encodes
		element, err := zone.frame.Evaluate(ctx, "elementOf("+string(handle)+")")
		if err == nil {
			err = p.tab.Carry(ctx, zone.frame.Session(), element.ObjectID, p.step.AllFiles(), &dropped, "function (load) { return dropCarried(this, load) }")
		}
		return dropped, err
	}
	const copying = 1
	load := &input.DragData{Items: []*input.DragDataItem{}, Files: p.step.AllFiles(), DragOperationsMask: copying}
	if err := zone.frame.Call(ctx, nil, "expectDrop"); err != nil {
		return false, err
	}
	// A zone may lay a sheet over itself as the files come near, so they come twice.
	for _, kind := range []input.DispatchDragEventType{"dragEnter", "dragOver", "dragOver"} {
		if err := p.awaitFrame(ctx, p.mouse().carry(kind, zone.Point, load)); err != nil {
			return false, err
		}
	}
	if err := zone.frame.Call(ctx, &dropped, "wantsDrop"); err != nil || !dropped {
		p.mouse().carry("dragCancel", zone.Point, load)
		return false, err
	}
	return true, p.tab.Await(ctx, p.mouse().carry("drop", zone.Point, load), nil)
}
