package run

import (
	"context"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/record/byhand"
)

const (
	// restAfter is how long the person must be still before their latest step is written: longer than a double click.
	restAfter = 600 * time.Millisecond

	// lastInputWait bounds how long the end of a recording waits for the input that was queued before it.
	lastInputWait = 5 * time.Second
)

// recorder makes steps of what the owner does by hand, in the live view or in Chrome's own window.
// A listener hears their gestures, byhand says what those amount to, and a scribe writes that down.
type recorder struct {
	life   *life
	scribe scribe

	mu       sync.Mutex
	current  *recording    // nil while it is off
	written  chan struct{} // closes when the latest recording that has ended is all in the journal
	standing bool          // it outlasts the owner's connections, since they may be at Chrome's own window
	untold   []string      // the lines of the steps that the agent has yet to hear of
}

// A recording is the time from one start until its stop.
type recording struct {
	*listener
	stop    chan (<-chan struct{}) // brings what closes once the last input has been given
	written chan struct{}
}

func newRecorder(r *Run) *recorder {
	rec := &recorder{life: r.life}
	rec.scribe = scribe{
		owner: r.owner.Member, tabs: r.tabs, sites: r.sites, pages: r.pages, steps: r.steps, pictures: r.pictures, screencast: r.screencast, film: r.film,
		secrets: r.secrets, news: r.news, wrote: func(line string) { locked(&rec.mu, func() { rec.untold = append(rec.untold, line) }) },
	}
	return rec
}

func (r *recorder) now() *recording  { return guarded(&r.mu, func() *recording { return r.current }) }
func (r *recorder) isOn() bool       { return r.now() != nil }
func (r *recorder) isStanding() bool { return guarded(&r.mu, func() bool { return r.standing }) }
func (r *recorder) stand(on bool)    { locked(&r.mu, func() { r.standing = on }) }

// start begins a recording. listening closes once the page would tell of a gesture.
// idle is the step of a takeover in which nothing was done before it, or 0.
func (r *recorder) start(idle int) (listening <-chan struct{}) {
	defer r.life.tell()
	r.mu.Lock()
	defer r.mu.Unlock()
	s, earlier, ready := r.scribe, r.written, make(chan struct{})
	s.idleTakeover = idle
	rec := &recording{listener: newListener(r.life, s.tabs, s.pages, s.news), stop: make(chan (<-chan struct{}), 1), written: make(chan struct{})}
	if r.life.spawn(func() {
		defer close(rec.written)
		if earlier != nil {
			<-earlier
		}
		defer s.screencast.watch(rec.see)()
		defer s.film.leaveOutFrames()()
		rec.listen()
		close(ready)
		r.follow(rec, &s)
	}) {
		r.current = rec
	}
	return ready
}

func (r *recorder) follow(rec *recording, s *scribe) {
	var transcript byhand.Transcript
	take := func(h heard) {
		if r.isStanding() { // there is no agent from which a site could be withheld
			s.admit(h.tab)
		}
		s.take(&transcript, rec.understand(h))
	}
	s.begin()
	for rest := (<-chan time.Time)(nil); ; {
		select {
		case h := <-rec.heard:
			take(h)
			rest = time.After(restAfter)
		case <-rest:
			if rec.callFrames("noteOpenPicker"); len(rec.heard) == 0 { // a busy page may still have had something to tell
				s.write(transcript.Rest(), rec.scene())
			}
		case given := <-rec.stop:
			bounded, cancel := context.WithTimeout(r.life, lastInputWait)
			await(bounded, given)
			cancel()
			for rec.deafen(); len(rec.heard) > 0; {
				take(<-rec.heard)
			}
			s.write(transcript.End(), rec.scene())
			return
		case <-r.life.Done():
			return
		}
	}
}

// stop ends the recording, once given has closed.
func (r *recorder) stop(given <-chan struct{}) {
	defer r.life.tell()
	r.mu.Lock()
	defer r.mu.Unlock()
	if rec := r.current; rec != nil {
		r.current, r.written = nil, rec.written
		rec.stop <- given
	}
}

// awaitWritten waits for the last steps of a recording that has ended, so that no step of the agent's comes before them.
func (r *recorder) awaitWritten(ctx context.Context) {
	if written := guarded(&r.mu, func() chan struct{} { return r.written }); written != nil {
		await(ctx, written)
	}
}

func (r *recorder) isWriting() bool {
	written := guarded(&r.mu, func() chan struct{} { return r.written })
	select {
	case <-written:
		return false
	default:
		return written != nil
	}
}

// attached listens in a session that is new.
func (r *recorder) attached(tab *chrome.Tab, session *chrome.Session) {
	if rec := r.now(); rec != nil {
		rec.attach(tab, session, true)
	}
}

// tell puts the steps that the agent has been shown before an answer's lines. They quote the page, so they go in the fence.
func (r *recorder) tell(lines []string) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.untold) == 0 {
		return lines
	}
	s := &r.scribe
	_, fit := fence.Part(r.untold, fence.Room/2, 1)
	all := append([]string{s.owner + " did these steps by hand:"}, r.untold[:fit]...)
	s.news.remark(s.owner + " has shown you some steps, which are done. They are listed before the page, and are part of the run's procedure.")
	if r.untold = r.untold[fit:]; len(r.untold) > 0 {
		s.news.remark("The next answer lists further steps.")
	}
	if len(lines) > 0 {
		all = append(append(all, "The page now:"), lines...)
	}
	if _, fit = fence.Part(all, fence.Room, 1); fit < len(all) {
		s.news.remark(cutToFit)
	}
	return all[:fit]
}
