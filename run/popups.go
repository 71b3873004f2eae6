package run

import (
	"sync"

	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/consent"
)

// popups keeps what the controller's own browser must show or hold, since it is in no frame: the open picker, and what the page copied.
type popups struct {
	life      *life
	questions *questions
	secrets   secrets
	folder    string // for the controller's files; inside the journal's, so that they go when the run closes

	mu     sync.Mutex
	open   *watch.Picker
	latest watch.Copy
}

func (p *popups) picker() *watch.Picker {
	return guarded(&p.mu, func() *watch.Picker { return p.open })
}
func (p *popups) copied() watch.Copy { return guarded(&p.mu, func() watch.Copy { return p.latest }) }

// offer shows a picker, or with nil none.
func (p *popups) offer(picker *watch.Picker) {
	if shown := p.picker(); shown == picker || shown != nil && picker != nil && shown.ID == picker.ID {
		return
	}
	if picker != nil {
		picker = new(*picker)
		picker.Folder = p.folder
	}
	locked(&p.mu, func() { p.open = picker })
	p.life.tell()
}

func (p *popups) copy(text string) {
	state := p.questions.now()
	if state.Driver == consent.Agent {
		return
	}
	if state.Driver != state.Owner {
		text = p.secrets.inPageText(text)[0]
	}
	part := fence.Clip(text, watch.LongestCopy)
	locked(&p.mu, func() { p.latest = watch.Copy{N: p.latest.N + 1, For: state.Driver, Text: part, Cut: part != text} })
	p.life.tell()
}

// clear leaves nothing of one controller's to the next.
func (p *popups) clear() {
	locked(&p.mu, func() { p.latest.Text = "" })
	p.offer(nil)
}
