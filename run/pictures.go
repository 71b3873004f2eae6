package run

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/picture"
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
	fixed    chan struct{} // closes when the next step can no longer show in it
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
	s := &shot{fixed: make(chan struct{}), taken: make(chan struct{}), document: tab.Now().Document}
	var finish func(context.Context) ([]byte, error)
	if !r.isMasking() && !tab.Now().Blocked {
		finish = tab.BeginScreenshot()
	}
	go func() {
		defer close(s.taken)
		ctx, cancel := context.WithTimeout(r.life, pictureWait)
		defer cancel()
		glance, err := r.fix(ctx, s, tab, control, finish != nil)
		if close(s.fixed); err != nil {
			cancel()
		}
		if finish != nil {
			s.jpeg, s.err = finish(ctx)
		}
		if s.err = cmp.Or(err, s.err); s.err == nil {
			s.box = glance.Boxes[0]
			s.jpeg, s.err = picture.Mask(s.jpeg, glance.Secrets)
		}
	}()
	return s
}

// fix returns once nothing that the page does can change the picture, with where things are on it.
func (r *Run) fix(ctx context.Context, s *shot, tab *chrome.Tab, control view.Control, begun bool) (glance view.Glance, err error) {
	var glanceErr error
	var glancing sync.WaitGroup
	glancing.Go(func() { glance, glanceErr = r.reader.Glance(ctx, tab, control) })
	if begun {
		err = act.FreshFrame(ctx, tab)
	} else {
		s.jpeg, err = r.maskedScreenshot(ctx, tab)
	}
	if glancing.Wait(); glance.Asks || len(glance.Secrets) > 0 {
		r.log.SawSecretField(tab)
	}
	if err = cmp.Or(err, glanceErr); err == nil && tab.Now().Document != s.document {
		err = chrome.ErrNavigated // nobody has judged what it shows
	}
	return glance, err
}

func (r *Run) isMasking() (masking bool) {
	r.locked(func() { masking = r.stage.isMasking() || r.stage.blackout })
	return masking
}

// shootStep starts the picture of the page after a step. The next step's input waits until it is fixed.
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

// awaitPicture waits until the latest step's picture is fixed, so that it shows nothing of the next step.
func (r *Run) awaitPicture(ctx context.Context) {
	var latest *shot
	r.locked(func() { latest = r.album.latest })
	if latest != nil {
		await(ctx, latest.fixed)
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
