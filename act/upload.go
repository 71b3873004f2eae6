package act

import (
	"context"
	"encoding/json"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

const chooserWait = 3 * time.Second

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
			p.Note = "That opens a file chooser: give it a file with the action upload."
		}
		for s, stop := range stops {
			chrome.Send(s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{})
			stop()
		}
	}
}

func (p *Plan) upload(ctx context.Context) error {
	files := dom.SetFileInputFilesParams{Files: []string{p.step.File}}
	give := func(s *chrome.Session) error {
		return p.tab.Await(ctx, chrome.Start(s, dom.SetFileInputFiles, files), nil)
	}
	if p.kind == "file" {
		handle, _ := json.Marshal(p.Control.Handle) // plain data always encodes
		field, err := p.Control.Frame.Evaluate(ctx, "fieldElement("+string(handle)+")")
		if err != nil {
			return err
		}
		files.ObjectID = field.ObjectID
		return give(p.Control.Frame.Session())
	}
	if err := p.clickOn(ctx, p.aimed()); err != nil {
		return err
	}
	select {
	case c := <-p.choosers:
		files.BackendNodeID = c.BackendNodeID
		return give(c.session)
	case <-time.After(chooserWait):
		return api.Errorf(api.NoEffect, "That control opened no file chooser. Upload to a file input, or to the button that opens the chooser.")
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
