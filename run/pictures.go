package run

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/chrome"
	"github.com/roombrowser/roombrowser/internal/journal"
	"github.com/roombrowser/roombrowser/internal/picture"
	"github.com/roombrowser/roombrowser/view"
)

// pictureWait bounds a picture: a minimised window may give none.
const pictureWait = 4 * time.Second

// album is the pictures of the run's steps that are on their way.
type album struct {
	latest *shot
	stored chan struct{} // closes when every picture so far is in the journal
	last   []byte        // the latest that was stored
}

// shot is a picture that is being taken. Its other fields may be read once taken is closed.
type shot struct {
	taken    chan struct{}
	document int
	plan     *act.Plan
	pinned   []picture.Mark // a procedure's

	jpeg []byte      // secrets masked
	box  picture.Box // of the control, if it is still there
	err  error
}

// shoot starts to take a picture of the tab.
func (r *Run) shoot(tab *chrome.Tab, control view.Control) *shot {
	s := &shot{taken: make(chan struct{}), document: tab.Now().Document}
	go func() {
		defer close(s.taken)
		ctx, cancel := context.WithTimeout(r.life, pictureWait)
		defer cancel()
		var glance view.Glance
		var glanceErr error
		var glancing sync.WaitGroup
		glancing.Go(func() { glance, glanceErr = r.reader.Glance(ctx, tab, control) })
		jpeg, err := r.maskedScreenshot(ctx, tab)
		if glancing.Wait(); glance.Asks || len(glance.Secrets) > 0 {
			r.log.SawSecretField(tab)
		}
		if s.err = errors.Join(err, glanceErr); s.err == nil && tab.Now().Document != s.document {
			s.err = chrome.ErrNavigated // nobody has judged what it shows
		}
		if s.err != nil {
			return
		}
		if s.jpeg, s.box = jpeg, glance.Boxes[0]; len(glance.Secrets) > 0 {
			s.jpeg, s.err = picture.Mask(jpeg, glance.Secrets)
		}
	}()
	return s
}

// shootStep starts the picture of the page after a step. The next step's input waits until it is taken.
func (r *Run) shootStep(tab *chrome.Tab, plan *act.Plan) *shot {
	var control view.Control
	if plan != nil {
		control = plan.Control
	}
	s := r.shoot(tab, control)
	s.plan = plan
	r.locked(func() { r.album.latest = s })
	return s
}

// marks frame the control that was acted on, or dot where it was pressed if it has gone.
func (s *shot) marks() []picture.Mark {
	switch {
	case s.plan == nil:
		return s.pinned
	case s.box.Width > 0:
		return []picture.Mark{{Kind: picture.Frame, Box: s.box}}
	case s.plan.Spot != picture.Box{}:
		return []picture.Mark{{Kind: picture.Dot, Box: s.plan.Spot}}
	}
	return nil
}

// whyUnpictured says why the current page may be in no record, or is "". The caller holds the lock.
func (r *Run) whyUnpictured() string {
	switch tab := r.tabs.current; {
	case tab == nil:
		return journal.MissingFailed
	case r.isPrivate():
		return journal.MissingSignIn
	case r.foreignSite(tab.Now().URL) != "":
		return journal.MissingWithheld
	case tab.Now().Blocked:
		return journal.MissingDialog
	case !r.judged.isOf(tab):
		return journal.MissingFailed
	}
	return ""
}

// keepPicture stores step n's picture in the background, if the page may be pictured. The caller holds the lock.
func (r *Run) keepPicture(n int, s *shot) {
	missing := r.whyUnpictured()
	// A page that waits for the owner cannot be asked for a picture, and still looks as it did.
	waits := missing == journal.MissingDialog && r.question != nil && r.question.isCaught()
	earlier, stored := r.album.stored, make(chan struct{})
	if !r.spawn(func() {
		defer close(stored)
		if earlier != nil {
			<-earlier
		}
		r.storePicture(n, s, missing, waits)
	}) {
		return
	}
	r.album.stored = stored
}

// storePicture runs for one step at a time. A picture that cannot be stored is recorded as missing.
func (r *Run) storePicture(n int, s *shot, missing string, asBefore bool) {
	if missing == "" && s != nil {
		if <-s.taken; s.err == nil {
			r.album.last = s.jpeg
			_ = r.config.Journal.Attach(n, s.jpeg, s.marks())
			return
		}
	}
	if asBefore && r.album.last != nil {
		_ = r.config.Journal.Attach(n, r.album.last, nil)
		return
	}
	r.album.last = nil
	_ = r.config.Journal.Miss(n, cmp.Or(missing, journal.MissingFailed))
}

// awaitPicture waits until the latest step's picture has been taken, so that it shows nothing of the next step.
func (r *Run) awaitPicture(ctx context.Context) {
	var latest *shot
	r.locked(func() { latest = r.album.latest })
	if latest != nil {
		await(ctx, latest.taken)
	}
}

// awaitAlbum waits until every picture is in the journal.
func (r *Run) awaitAlbum(ctx context.Context) {
	var stored chan struct{}
	r.locked(func() { stored = r.album.stored })
	if stored != nil {
		await(ctx, stored)
	}
}

func await(ctx context.Context, done <-chan struct{}) {
	select {
	case <-done:
	case <-ctx.Done():
	}
}
