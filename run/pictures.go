package run

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/tabs"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/picture"
	"github.com/roombrowser/roombrowser/view"
)

// pictureWait bounds a picture: a minimised window may give none.
const pictureWait = 4 * time.Second

// pictures takes the picture of each step, and stores it in the journal without holding up an answer.
type pictures struct {
	life      *life
	journal   *journal.Journal
	tabs      *tabs.Set
	reader    *view.Reader
	pages     *pages
	masks     *masks
	questions *questions

	mu     sync.Mutex
	fixed  chan struct{} // the latest shot's
	stored chan struct{} // closes when every picture so far is in the journal
	latest *shot         // the latest step's, if that may be in the records
	last   []byte        // the latest that was stored; only the job that stores uses it
}

// shot is a picture that is being taken. Its other fields may be read once taken is closed.
type shot struct {
	fixed    chan struct{} // closes when the next step can no longer show in it
	taken    chan struct{}
	tab      *chrome.Tab
	document int
	secrets  int  // the version of those that were known when it began
	masks    int  // and of a procedure's masks
	ofStep   bool // the next step may take it as the page on which it is taken
	plan     *act.Plan
	pinned   []picture.Mark // a procedure's

	jpeg []byte      // secrets masked
	box  picture.Box // of the control, if it is still there
	err  error
}

// shoot starts to take a picture of the tab.
func (p *pictures) shoot(tab *chrome.Tab, control view.Control) *shot {
	return p.begin(&shot{tab: tab}, control)
}

func (p *pictures) begin(s *shot, control view.Control) *shot {
	tab := s.tab
	s.fixed, s.taken, s.document, s.secrets = make(chan struct{}), make(chan struct{}), tab.Now().Document, p.masks.secretsVersion()
	var finish func(context.Context) ([]byte, error)
	masking := p.masks.now()
	if s.masks = masking.version; !masking.isMasking() && !masking.blackout && !tab.Now().Blocked {
		finish = tab.BeginScreenshot()
	}
	go func() {
		defer close(s.taken)
		ctx, cancel := context.WithTimeout(p.life, pictureWait)
		defer cancel()
		var begun func()
		if finish != nil {
			begun = sync.OnceFunc(func() { s.jpeg, s.err = finish(ctx) })
		}
		var glance view.Glance
		var err error
		if fault := p.life.contain(func() { glance, err = p.fix(ctx, s, tab, control, begun) }); fault != nil {
			err = fault
		}
		if close(s.fixed); err != nil {
			cancel()
		}
		if begun != nil {
			begun()
		}
		if s.err = cmp.Or(err, s.err); s.err == nil {
			fault := p.life.contain(func() {
				s.box = glance.Boxes[0]
				s.jpeg, s.err = picture.Mask(s.jpeg, glance.Secrets)
			})
			s.err = cmp.Or(fault, s.err)
		}
	}()
	return s
}

// fix returns once nothing that the page does can change the picture, with where things are on it. finish ends a picture that has begun, or is nil.
func (p *pictures) fix(ctx context.Context, s *shot, tab *chrome.Tab, control view.Control, finish func()) (glance view.Glance, err error) {
	var glanceErr error
	var glancing sync.WaitGroup
	glancing.Go(func() { glance, glanceErr = p.reader.Glance(ctx, tab, control) })
	if s.ofStep {
		glancing.Go(func() { watchSincePicture(ctx, tab, control) })
	}
	if finish != nil {
		err = act.FreshFrame(ctx, tab)
	} else {
		s.jpeg, err = p.masks.screenshot(ctx, tab)
	}
	if glancing.Wait(); glance.Asks || len(glance.Secrets) > 0 {
		p.pages.log.SawSecretField(tab)
	}
	if err = cmp.Or(err, glanceErr); err == nil && !p.masks.stayed(ctx, tab, glance) {
		if finish != nil {
			finish()
		}
		s.jpeg, glance.Secrets, err = p.masks.follow(ctx, tab, tab.Screenshot)
	}
	if err == nil && tab.Now().Document != s.document {
		err = chrome.ErrNavigated // nobody has judged what it shows
	}
	return glance, err
}

// shootStep starts the picture of the page after a step. The next step's input waits until it is fixed.
func (p *pictures) shootStep(tab *chrome.Tab, plan *act.Plan) *shot {
	var control view.Control
	if plan != nil {
		control = plan.Control
	}
	s := p.begin(&shot{tab: tab, plan: plan, ofStep: true}, control)
	locked(&p.mu, func() { p.fixed = s.fixed })
	return s
}

// mayBeginEarly reports whether a picture that turns out too early costs little: it changes nothing on the page, and holds up no other.
func (p *pictures) mayBeginEarly(tab *chrome.Tab) bool {
	masking := p.masks.now()
	return !masking.isMasking() && !masking.blackout && tab.ScreenshotsOverlap()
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

// inOrder runs a job in the background, once the pictures before it have been stored. first runs at once.
func (p *pictures) inOrder(first, then func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	earlier, stored := p.stored, make(chan struct{})
	if p.life.spawn(func() {
		defer close(stored)
		if first(); earlier != nil {
			<-earlier
		}
		then()
	}) {
		p.stored = stored
	}
}

// keep stores step n's picture in the background, if the page may be pictured.
func (p *pictures) keep(n int, s *shot) {
	missing := p.pages.whyUnpictured()
	// A page that waits for the owner cannot be asked for a picture, and still looks as it did.
	waits := missing == journal.MissingDialog && p.questions.now().Has(func(q consent.Question) bool { return len(q.Holds) > 0 })
	locked(&p.mu, func() {
		if p.latest = nil; missing == "" {
			p.latest = s
		}
	})
	p.inOrder(func() {}, func() { p.store(n, s, missing, waits) })
}

// takeNow pictures step n, which no call is waiting for. of is the attempt whose control is marked, or nil.
func (p *pictures) takeNow(n int, of *attempt) { p.takeAside(n, of, false) }

// takeSettled is takeNow once the page has done what a person set off.
func (p *pictures) takeSettled(n int, of *attempt) {
	p.keepBefore(n, of)
	p.takeAside(n, of, true)
}

func (p *pictures) takeAside(n int, of *attempt, settle bool) {
	tab, fixed := p.tabs.Current(), make(chan struct{})
	if tab == nil || p.life.Err() != nil {
		return
	}
	var s *shot
	var missing string
	locked(&p.mu, func() { p.fixed, p.latest = fixed, nil })
	p.inOrder(func() {
		defer close(fixed)
		ctx, cancel := context.WithTimeout(p.life, pictureWait)
		defer cancel()
		if settle {
			_, _ = act.Settle(ctx, tab, nil)
		}
		if s = p.shoot(tab, of.control()); of != nil {
			s.plan = of.plan
		}
		_, _, _ = p.pages.survey(ctx, tab, glimpse) // a page that could not be judged is not pictured
		if p.masks.knowsMoreThan(s.secrets) {
			plan := s.plan
			s = p.shoot(tab, of.control())
			s.plan = plan
		}
		missing = p.pages.whyUnpictured()
		<-s.fixed
	}, func() { p.store(n, s, missing, missing == journal.MissingDialog && !settle) })
}

// store runs for one step at a time. A picture that cannot be stored is recorded as missing.
func (p *pictures) store(n int, s *shot, missing string, asBefore bool) {
	if missing == "" && s != nil {
		if <-s.taken; s.err == nil {
			p.last = s.jpeg
			_ = p.journal.Attach(n, s.jpeg, s.marks())
			return
		} else if errors.Is(s.err, errUnmasked) {
			missing = journal.MissingSecret
		}
	}
	if asBefore && p.last != nil {
		_ = p.journal.Attach(n, p.last, nil)
		return
	}
	p.last = nil
	_ = p.journal.Miss(n, cmp.Or(missing, journal.MissingFailed))
}

// awaitFixed waits until the latest step's picture is fixed, so that it shows nothing of the next step.
func (p *pictures) awaitFixed(ctx context.Context) { p.await(ctx, &p.fixed) }

// awaitAll waits until every picture is in the journal.
func (p *pictures) awaitAll(ctx context.Context) { p.await(ctx, &p.stored) }

func (p *pictures) await(ctx context.Context, which *chan struct{}) {
	if done := guarded(&p.mu, func() chan struct{} { return *which }); done != nil {
		select {
		case <-done:
		case <-ctx.Done():
		case <-p.life.Done():
		}
	}
}

// keepFrame makes a frame the picture of step n, or says why it has none.
func (p *pictures) keepFrame(n int, jpeg []byte, missing string) {
	s := &shot{taken: make(chan struct{}), jpeg: jpeg}
	close(s.taken)
	p.inOrder(func() {}, func() { p.store(n, s, missing, false) })
}

func (p *pictures) keepBeforeFrame(n int, jpeg []byte) {
	if jpeg != nil {
		p.inOrder(func() {}, func() { _ = p.journal.AttachBefore(n, jpeg) }) // without it the records show the page after the step
	}
}
