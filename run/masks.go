package run

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/judge/secret"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/picture"
	"github.com/roombrowser/roombrowser/view"
)

const (
	frameLag = 300 * time.Millisecond  // a frame may show the page as it was this long before its time stamp
	atRest   = 1200 * time.Millisecond // after so long without a frame, no other is on its way

	hiddenText = secret.Hidden
)

var errUnmasked = errors.New("a secret on the page could not be masked for certain")

// masks keeps the secrets out of pictures, and what a procedure hides out of pictures, frames and lines.
type masks struct {
	life   *life
	reader *view.Reader

	mu      sync.Mutex
	current masking
}

// masking is the masks at one moment.
type masking struct {
	view.Masks
	blackout bool
	version  int              // counts the changes to those two
	hidden   []*regexp.Regexp // what no line or address of a record may hold
}

func (m *masks) now() masking { return guarded(&m.mu, func() masking { return m.current }) }

func (m *masks) change(change func(*masking)) {
	defer m.life.tell()
	locked(&m.mu, func() {
		change(&m.current)
		m.current.version++
	})
}

func (m *masks) add(masks ...string) {
	m.change(func(s *masking) {
		for _, mask := range masks {
			if selector, ok := api.Selector(mask); ok {
				s.Selectors = append(slices.Clip(s.Selectors), selector)
				continue
			}
			s.Texts = append(slices.Clip(s.Texts), mask)
			words := strings.Fields(regexp.QuoteMeta(strings.ToValidUTF8(mask, "")))
			s.hidden = append(slices.Clip(s.hidden), regexp.MustCompile(`(?i)`+strings.Join(words, `(\s|\+|%20)*`)))
		}
	})
}

func (m *masks) setBlackout(on bool) { m.change(func(s *masking) { s.blackout = on }) }

// hideInLines keeps some text out of the records' lines and addresses alone.
func (m *masks) hideInLines(text *regexp.Regexp) {
	m.change(func(s *masking) { s.hidden = append(slices.Clip(s.hidden), text) })
}

func (s masking) isMasking() bool { return len(s.Selectors)+len(s.Texts) > 0 }

// hide takes masked text out of a line, since captions are drawn on pictures too.
func (s masking) hide(line string) string {
	for _, text := range s.hidden {
		line = text.ReplaceAllLiteralString(line, hiddenText)
	}
	return line
}

// hide is for words that are drawn on a picture.
func (m *masks) hide(text string) string { return m.now().hide(m.reader.Secrets().Hide(text)) }

func (s masking) hideIn(entry *journal.Step) {
	entry.Line, entry.Title, entry.URL, entry.Address = s.hide(entry.Line), s.hide(entry.Title), s.hide(entry.URL), s.hide(entry.Address)
	entry.Did, entry.BeforeTitle, entry.BeforeURL = s.hide(entry.Did), s.hide(entry.BeforeTitle), s.hide(entry.BeforeURL)
	if d := entry.Dialog; d != nil {
		entry.Dialog = &journal.Dialog{Kind: d.Kind, Message: s.hide(d.Message), Typed: s.hide(d.Typed)}
	}
}

// hideAttempt keeps the made line of a step from quoting a control that is masked, or what goes into it.
func (m *masks) hideAttempt(ctx context.Context, a *attempt) {
	if step := a.entry.Input; step != nil {
		secrets{m.reader.Secrets()}.learn(step.Typed(), step.Caption)
		if text := m.reader.Secrets().Hide(step.Typed()); text != step.Typed() { // before the line cuts it short
			without := *step
			without.Text, without.Caption = &text, ""
			*a.entry.Made() = entryOf(without, a.plan).Line
		}
	}
	s := m.now()
	if a.plan == nil || a.plan.Control.Frame == nil || !s.blackout && !s.isMasking() {
		return
	}
	step, control := *a.entry.Input, a.plan.Control
	masked := true // unless the page says otherwise
	if !s.blackout {
		_ = control.Frame.Call(ctx, &masked, "isMasked", control.Handle, append([]string{}, s.Selectors...))
	}
	if masked {
		*a.entry.Made() = step.Verb().Done + " " + hiddenText
	} else if step.Text != nil { // before the line cuts it short
		step.Text = new(s.hide(*step.Text))
		step.Caption = ""
		*a.entry.Made() = entryOf(step, a.plan).Line
	}
}

func wholeOf(tab *chrome.Tab) []picture.Box {
	return []picture.Box{{Width: float64(tab.Device().Width), Height: float64(tab.Device().Height)}}
}

// take takes a picture, and says which parts of it the masks cover.
func (m *masks) take(ctx context.Context, tab *chrome.Tab, take func(context.Context) ([]byte, error)) ([]byte, []picture.Box, error) {
	s := m.now()
	if s.blackout || !s.isMasking() {
		data, err := take(ctx)
		if s.blackout {
			return data, wholeOf(tab), err
		}
		return data, nil, err
	}
	return m.takeFollowed(ctx, tab, s, take)
}

// takeFollowed has the page follow the masks and the secrets for as long as the picture takes.
func (m *masks) takeFollowed(ctx context.Context, tab *chrome.Tab, s masking, take func(context.Context) ([]byte, error)) ([]byte, []picture.Box, error) {
	before, err := m.reader.Trail(ctx, tab, s.Masks, time.Time{}, 0)
	if err != nil {
		return nil, nil, err
	}
	data, err := take(ctx)
	if err != nil {
		return nil, nil, err
	}
	trail, err := m.reader.Trail(ctx, tab, s.Masks, before.Now, 0)
	if err == nil && !trail.Followed {
		err = chrome.ErrNavigated
	}
	return data, trail.Boxes, err
}

func (m *masks) secretsVersion() int { return m.reader.Secrets().Version() }

// knowsMoreThan reports whether a secret has turned up since that version. A picture from then may show it.
func (m *masks) knowsMoreThan(version int) bool { return m.secretsVersion() != version }

// stayed reports whether the secrets are still where an earlier glance saw them, and so on a picture from between the two.
func (m *masks) stayed(ctx context.Context, tab *chrome.Tab, before view.Glance) bool {
	if m.secretsVersion() == 0 && !before.Readable {
		return true
	}
	after, err := m.reader.Glance(ctx, tab)
	return err == nil && (!before.Readable && !after.Readable || before.SameSecrets(after))
}

// follow takes a picture of a page whose secrets move, and gives all the ground that they covered meanwhile.
func (m *masks) follow(ctx context.Context, tab *chrome.Tab, take func(context.Context) ([]byte, error)) ([]byte, []picture.Box, error) {
	s, document := m.now(), tab.Now().Document
	data, boxes, err := m.takeFollowed(ctx, tab, s, take)
	switch {
	case err == nil && s.blackout:
		boxes = wholeOf(tab)
	case err != nil && tab.Now().Document == document && !tab.Now().Blocked && !tab.Now().Ended && !tab.Navigating():
		err = errUnmasked
	}
	return data, boxes, err
}

// screenshot is the tab's Screenshot with the masks drawn.
func (m *masks) screenshot(ctx context.Context, tab *chrome.Tab) ([]byte, error) {
	jpeg, boxes, err := m.take(ctx, tab, tab.Screenshot)
	if err != nil {
		return nil, err
	}
	return picture.Mask(jpeg, boxes)
}

// enlarge pictures the tab with scale pixels for each CSS pixel, and says which parts of it must be covered.
func (m *masks) enlarge(ctx context.Context, tab *chrome.Tab, format string, scale float64) ([]byte, []picture.Box, error) {
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	document := tab.Now().Document
	take := func(ctx context.Context) ([]byte, error) { return tab.Enlarged(ctx, format, scale) }
	glance, err := m.reader.Glance(ctx, tab)
	if err != nil {
		return nil, nil, err
	}
	data, boxes, err := m.take(ctx, tab, take)
	if boxes = append(boxes, glance.Secrets...); err == nil && !m.stayed(ctx, tab, glance) {
		data, boxes, err = m.follow(ctx, tab, take)
	}
	if err == nil && tab.Now().Document != document {
		err = chrome.ErrNavigated // nobody has judged what it shows
	}
	return data, boxes, err
}

// rawFrame is a frame as Chrome sent it.
type rawFrame struct {
	jpeg     []byte
	drawn    time.Time // by Chrome's clock
	document int
	rested   bool // no other has followed it, so it should show the page as it is now
}

// screencast is the tab's Screencast with the masks drawn. A frame that cannot be masked for sure is dropped.
func (m *masks) screencast(tab *chrome.Tab, signingIn func() bool, show func(jpeg []byte)) (stop func()) {
	frames := make(chan rawFrame, 1)
	stopFrames := tab.Screencast(func(jpeg []byte, drawn time.Time) {
		select {
		case <-frames: // only the newest matters
		default:
		}
		frames <- rawFrame{jpeg: jpeg, drawn: drawn, document: tab.Now().Document}
	})
	ctx, cancel := context.WithCancel(m.life)
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = m.life.contain(func() { m.maskFrames(ctx, tab, frames, signingIn, show) })
	}()
	return func() {
		stopFrames()
		cancel()
		<-done
	}
}

func (m *masks) maskFrames(ctx context.Context, tab *chrome.Tab, frames <-chan rawFrame, signingIn func() bool, show func([]byte)) {
	var frame rawFrame
	var again <-chan time.Time
	for version := 0; ; {
		if changed := m.life.changes(); m.now().version == version {
			select {
			case <-ctx.Done():
				return
			case <-changed:
				continue
			case frame = <-frames:
			case <-again: // now it can be shown without the way that the masks took
				frame.rested = true
			}
		}
		s := m.now()
		version, again = s.version, nil
		s.blackout = s.blackout && !signingIn() // only the owner gets those frames, and must see to sign in
		jpeg, sure := m.maskFrame(ctx, tab, frame, s)
		if sure {
			show(jpeg)
		}
		if s.isMasking() && (!sure || !frame.rested) {
			again = time.After(atRest)
		}
	}
}

func (m *masks) maskFrame(ctx context.Context, tab *chrome.Tab, frame rawFrame, s masking) (jpeg []byte, sure bool) {
	var boxes []picture.Box
	switch {
	case frame.jpeg == nil:
		return nil, false
	case s.blackout:
		boxes = wholeOf(tab)
	case s.isMasking():
		ctx, cancel := context.WithTimeout(ctx, pictureWait)
		defer cancel()
		drawn, lag := frame.drawn, frameLag
		if frame.rested {
			drawn, lag = time.Time{}, atRest-frameLag
		}
		trail, err := m.reader.Trail(ctx, tab, s.Masks, drawn, lag)
		stale := frame.rested && (trail.Moved.After(frame.drawn) || frame.document != tab.Now().Document) // the next one is only late
		if err != nil || !trail.Followed || !trail.Painted || stale {
			return nil, false
		}
		boxes = trail.Boxes
	}
	jpeg, err := picture.Mask(frame.jpeg, boxes)
	return jpeg, err == nil
}
