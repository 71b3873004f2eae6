package video

import (
	"cmp"
	"io"
	"math"
	"time"
	"unicode/utf8"

	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// Rate is the video's frames a second.
const Rate = 30

// A run is too quick to follow and an agent too slow to watch, so the video keeps its own time.
const (
	travelTime  = 700 * time.Millisecond // the pointer's way to a control
	pressTime   = 300 * time.Millisecond
	longestGap  = 400 * time.Millisecond  // between two frames, unless the cue holds
	resultTime  = 700 * time.Millisecond  // a step's outcome stays at least this long
	endTime     = 1500 * time.Millisecond // and the last one this much longer
	shortestCue = 1500 * time.Millisecond
	longestRead = 7 * time.Second
	perLetter   = 55 * time.Millisecond // about the pace of subtitles
)

type point struct{ x, y float64 }

func centre(b *picture.Box) point { return point{b.X + b.Width/2, b.Y + b.Height/2} }

// scene is all that one frame of the video shows.
type scene struct {
	page    *entry // a frame or a card
	caption string
	marks   []picture.Mark
	focus   picture.Box // what the caption must not cover
	pointer *point
	ripple  float64 // from 0 to 1 while the pointer presses
}

// pacer turns the spool into a scene for each frame of the video.
type pacer struct {
	show  func(scene) error
	err   error
	scene scene
	shown int       // frames so far
	due   int       // the frame until which the cue must stay
	clock time.Time // the run's time that has been shown
	held  time.Time // until then it passes in full
}

// pace calls show for each frame of the video, and returns how many frames of the page there were.
func pace(spool io.ReaderAt, show func(scene) error) (pages int, err error) {
	p := pacer{show: show}
	_, err = readSpool(spool, func(e entry) error {
		switch {
		case e.Cue != nil:
			p.begin(*e.Cue, e.At)
		case e.Dwell:
			p.stay(max(p.due-p.shown, frames(resultTime)))
			p.clock = e.At
		case e.Size > 0 || e.Card != "":
			p.catchUp(e.At)
			p.scene.page = &e
			pages++
		}
		return p.err
	})
	p.stay(max(p.due-p.shown, 0) + frames(endTime))
	return pages, cmp.Or(err, p.err)
}

func frames(d time.Duration) int { return int(d * Rate / time.Second) }

// catchUp shows the current page until the run's time t, less the time in which nothing moved.
func (p *pacer) catchUp(t time.Time) {
	gap := t.Sub(p.clock)
	if allowed := max(longestGap, p.held.Sub(p.clock)); gap > allowed {
		p.stay(frames(allowed))
		p.clock = t
		return
	}
	n := max(frames(gap), 0)
	p.stay(n)
	p.clock = p.clock.Add(time.Duration(n) * time.Second / Rate)
}

func (p *pacer) begin(cue Cue, at time.Time) {
	p.stay(p.due - p.shown)
	p.clock, p.held = at, at.Add(cue.Hold)
	if cue.Hold > 0 {
		p.scene.caption, p.due = cmp.Or(cue.Caption, p.scene.caption), p.shown+frames(cue.Hold)
		return
	}
	p.scene.caption, p.scene.focus, p.scene.marks = cue.Caption, cue.Target, nil
	letters := utf8.RuneCountInString(cue.Caption)
	if n := len(cue.Marks); n > 0 {
		p.scene.focus, letters = cue.Marks[n-1].Box, letters+utf8.RuneCountInString(cue.Marks[n-1].Text)
	}
	p.due = p.shown + frames(min(max(time.Duration(letters)*perLetter, shortestCue), longestRead))
	if cue.Spot != nil {
		p.point(cue)
	}
	p.scene.marks = cue.Marks
}

// point shows the pointer's part in a step, on the page as it was before the input.
func (p *pacer) point(cue Cue) {
	if cue.Target.Width > 0 {
		p.scene.marks = []picture.Mark{{Kind: picture.Frame, Box: cue.Target}}
	}
	p.travel(centre(cue.Spot))
	for i, n := 1, frames(pressTime); cue.Press && i <= n; i++ {
		p.scene.ripple = float64(i) / float64(n)
		p.stay(1)
	}
	if p.scene.ripple = 0; cue.To != nil {
		p.travel(centre(cue.To))
	}
}

func (p *pacer) travel(to point) {
	from := point{to.x + 120, to.y + 160} // it first comes in from nearby
	if p.scene.pointer != nil {
		from = *p.scene.pointer
	}
	for i, n := 1, frames(travelTime); i <= n; i++ {
		eased := (1 - math.Cos(math.Pi*float64(i)/float64(n))) / 2
		p.scene.pointer = &point{from.x + (to.x-from.x)*eased, from.y + (to.y-from.y)*eased}
		p.stay(1)
	}
}

// stay shows the scene n times. The video starts with its first page.
func (p *pacer) stay(n int) {
	for ; n > 0 && p.scene.page != nil && p.err == nil; n-- {
		p.err = p.show(p.scene)
		p.shown++
	}
}
