package bnbloc

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

const (
	frameGap     = 66 * time.Millisecond  // the least time between posts: 15 frames a second
	watchedGap   = 250 * time.Millisecond // how soon we notice that the watching owner took control
	unwatchedGap = time.Second            // how soon we notice a first watcher
	liveliness   = time.Second            // after input or a frame, more frames are likely for this long
	firstRetry   = 250 * time.Millisecond
	lastRetry    = 8 * time.Second
	viewLife     = 2 * time.Minute // the room drops a view this long after its last post
	endTimeout   = 2 * time.Second // the engine may be stopping
)

// A view is a run on show in its room, under one turn. It makes one post at a time, because every post overwrites
// the status: two in flight could leave the older standing.
type view struct {
	*feed
	turn     api.Turn
	pictures pictures
	hands    hands
	latest   atomic.Pointer[watch.Frame]
	painted  chan struct{} // signals a new frame

	owed     []chan struct{} // the calls that wait for the next post
	asked    *watch.Pause    // the pause that the room was told of, until the agent's next call
	watching bool
	heard    time.Time     // the relay's last good reply
	stirred  time.Time     // the last input or frame
	retry    time.Duration // 0 unless the last post failed
}

func (f *feed) newView(turn api.Turn) *view {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.view = &view{feed: f, turn: turn, pictures: pictures{budget: maxFrameBytes}, hands: hands{run: f.run}, painted: make(chan struct{}, 1), heard: time.Now()}
	return f.view
}

// show posts until the view is over. It returns the call of another turn if that ended it, and an error if the relay did.
func (v *view) show(first *call) (*call, error) {
	stop := v.run.Frames(func(frame watch.Frame) {
		v.latest.Store(&frame)
		signal(v.painted)
	})
	defer stop()
	defer v.settle()
	defer v.hands.letGo()

	for c := first; ; c = v.takeCall() {
		state, changed := v.run.State()
		if state.Ended || v.ctx.Err() != nil || v.hands.now().done || !v.follow(c) {
			v.hands.letGo()
			v.end()
			return c, nil
		}
		began := time.Now()
		if err := v.update(state); err != nil && v.ctx.Err() == nil {
			if final(err) || time.Since(v.heard) > viewLife {
				return nil, err
			}
		}
		v.rest(began, changed)
	}
}

// follow takes note of c, if there was a call. It reports false if that needs a view of its own.
func (v *view) follow(c *call) bool {
	switch {
	case c == nil:
		return true
	case c.turn == v.turn:
		v.asked = nil
	case v.asked == nil || !v.hands.now().holding: // else a turn that the owner did not ask for would take the page from under their hands
		return false
	}
	v.owed = append(v.owed, c.posted)
	return true
}

func (v *view) settle() {
	for _, posted := range v.owed {
		close(posted)
	}
	v.owed = nil
}

// update brings the room up to date.
func (v *view) update(state watch.State) error {
	if state.Pause != nil {
		v.asked = state.Pause
	}
	frame := v.latest.Load()
	private := state.Private || frame != nil && frame.Private
	if !private {
		v.hands.pageIsPublic()
	}
	if v.hands.now().revealed && frame != v.pictures.shown {
		// The owner may have left since the last reply, so ask just before showing a private frame.
		if err := v.exchange(status(state, v.asked, !v.pictures.private), nil); err != nil {
			return err
		}
	}
	owner := v.hands.now()
	p := status(state, v.asked, private && !owner.revealed)
	picture := v.pictures.next(frame, state, owner.revealed)
	// A long poll holds back the next frame, so it is for a still page only.
	p.WaitInput = picture == nil && owner.control && len(v.owed) == 0 && time.Since(v.stirred) > liveliness
	return v.exchange(p, picture)
}

// exchange posts p, with picture if there is one, and acts on the reply.
func (v *view) exchange(p post, picture *watch.Frame) error {
	if picture != nil {
		p.MimeType, p.Data, p.Width, p.Height = "image/jpeg", picture.JPEG, picture.Width, picture.Height
		v.stirred = time.Now()
	}
	if picture != nil || v.seq == 0 {
		v.nextSeq()
	}
	p.Run, p.Seq = v.id, v.seq

	r, err := v.send(v.ctx, p)
	if err != nil {
		v.retry = min(max(2*v.retry, firstRetry), lastRetry)
		v.pictures.forget()
		if statusOf(err) == http.StatusRequestEntityTooLarge {
			v.pictures.tighten(len(p.Data))
		}
		return err
	}
	v.retry, v.heard, v.watching = 0, time.Now(), r.Watching
	if len(r.Input) > 0 {
		v.stirred = v.heard
	}
	v.hands.apply(r, v.pictures.covered())
	v.settle()
	return nil
}

// rest waits until the next post is due.
func (v *view) rest(began time.Time, changed <-chan struct{}) {
	gap, painted := unwatchedGap, v.painted
	switch owner := v.hands.now(); {
	case v.retry > 0:
		began, gap, painted, changed = time.Now(), v.retry, nil, nil
	case owner.control, owner.done, v.pictures.private:
		gap = frameGap
	case v.watching:
		gap = watchedGap
	case v.pictures.shown != nil:
		painted = nil // nobody sees them, so frames go with the polls
	}
	select {
	case <-time.After(gap - time.Since(began)):
	case <-painted:
	case <-changed:
	case <-v.wake:
	case <-v.ctx.Done():
	}
	<-time.After(frameGap - time.Since(began))
}

// end removes the view. If that fails, the room drops it by itself.
func (v *view) end() {
	ctx, cancel := context.WithTimeout(context.Background(), endTimeout)
	defer cancel()
	_, _ = v.send(ctx, post{Run: v.id, Seq: v.nextSeq(), End: true})
}

func (v *view) send(ctx context.Context, p post) (reply, error) {
	var r reply
	relay := Relay{url: v.turn.RelayURL, token: v.turn.RelayToken}
	err := relay.call(ctx, http.MethodPost, "/v1/live?job="+url.QueryEscape(v.turn.Job), p, &r)
	return r, err
}

// final reports whether err ends the view. Any other is worth a retry.
func final(err error) bool {
	switch statusOf(err) {
	case http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusConflict, http.StatusServiceUnavailable:
		return true
	}
	return false
}

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*statusError](err); ok {
		return refusal.status
	}
	return 0
}
