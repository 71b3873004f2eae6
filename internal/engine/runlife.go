package engine

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/audience/live"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/salvage"
	"github.com/roombrowser/roombrowser/run"
)

// create makes a run and its journal.
func (e *Engine) create(owner api.Caller) (*held, error) {
	if err := os.MkdirAll(owner.Workspace, 0o700); err != nil {
		return nil, api.Errorf(api.Internal, "The workspace cannot be made (%v). Free some space, or choose another --workspace.", err)
	}
	var random [8]byte
	_, _ = rand.Read(random[:]) // it never fails
	header := journal.Header{Run: "run_" + hex.EncodeToString(random[:]), Started: time.Now(), Caller: owner, LiveToken: rand.Text()}
	dir := filepath.Join(e.home.Journals(), header.Run)
	j, err := journal.Create(dir, header)
	if err != nil {
		_ = os.RemoveAll(dir) // restore would only complain of it
		return nil, api.Errorf(api.Internal, "The run's journal cannot be written (%v), so nothing was opened. Free some space in %s.", err, e.home)
	}
	return e.hold(j), nil
}

func (e *Engine) hold(j *journal.Journal) *held {
	header := j.Header()
	h := &held{id: header.Run, owner: header.Caller, token: header.LiveToken, journal: j, used: time.Now()}
	h.ending.done = make(chan struct{})
	h.lease = e.browsers.lease(h.owner)
	h.Run = run.New(run.Config{
		Journal:   j,
		Live:      live.URL(e.url, h.token),
		Browser:   h.lease.browser,
		Forbidden: e.offLimits.forbids,
		Log:       e.log,

		NoSockets:   e.offLimits.socketPatterns,
		Permissions: e.stored,
		Notify: func(event api.Event) {
			e.visit(h, event.Origin)
			if event.Type == api.RunClosed {
				h.closing = event
			} else {
				e.events.publish(event)
			}
		},
		Prepare: func(ctx context.Context, tab *chrome.Tab) error {
			e.closeStrays(ctx, h, tab)
			return e.applyAuth(ctx, h, tab)
		},
	})
	return h
}

// restore takes over the runs that the last engine left. They have no tab until they are opened again.
func (e *Engine) restore() {
	dirs, _ := os.ReadDir(e.home.Journals()) // a new home has none
	e.runs.mu.Lock()
	defer e.runs.mu.Unlock()
	for _, dir := range dirs {
		if !dir.IsDir() {
			continue
		}
		j, err := journal.Load(filepath.Join(e.home.Journals(), dir.Name()))
		if errors.Is(err, journal.ErrNoOwner) {
			err = errors.Join(err, salvage.Write(j))
		}
		if err != nil {
			e.log.Error("a journal cannot be read, and is left as it is", "run", dir.Name(), "error", err)
			e.runs.lost = append(e.runs.lost, dir.Name())
			continue
		}
		steps := j.Steps()
		if len(steps) == 0 { // the engine died in its first open, so nobody knows of it
			e.removeJournal(j)
			continue
		}
		h := e.hold(j)
		h.used = steps[len(steps)-1].Time
		e.runs.add(h)
		e.log.Info("run restored", "run", h.id, "member", h.owner.Member, "steps", len(steps))
	}
}

func (e *Engine) removeJournal(j *journal.Journal) {
	if err := j.Remove(); err != nil {
		e.log.Warn("could not remove a journal", "run", j.Header().Run, "error", err)
	}
}

// close writes a run's records and lets go of it. After an error it is still open.
func (e *Engine) close(ctx context.Context, h *held, args api.CloseArgs) (api.Closed, error) {
	args.GIF = args.GIF || e.members.IsPaired(h.owner.Member) // their chat gets the guide, whether or not the agent thinks of it
	closed, err := h.Close(ctx, args)
	if err != nil {
		e.log.Warn("run could not close", "run", h.id, "error", err)
		return closed, err
	}
	e.shareWithViewers(h, closed)
	e.apps.Closed(h.id, h.owner.Workspace, closed.GIF)
	e.drop(h)
	e.events.publish(h.closing)
	e.log.Info("run closed", "run", h.id, "member", h.owner.Member)
	return closed, nil
}

// drop lets go of a run that has closed.
func (e *Engine) drop(h *held) {
	if e.runs.removeIf(h, func() bool { return true }) {
		h.signIns.remembering.Wait()
		h.lease.release()
	}
}

// discardIfEmpty undoes a run whose first open has failed, unless another call is trying its luck.
func (e *Engine) discardIfEmpty(h *held) bool {
	if !e.runs.removeIf(h, func() bool { return h.calls == 0 && h.journal.Len() == 0 }) {
		return false
	}
	h.Suspend()
	close(h.ending.done)
	e.apps.Closed(h.id, "", "")
	e.events.publish(api.Event{Type: api.RunClosed, Run: h.id, Member: h.owner.Member, Room: h.owner.Room})
	e.removeJournal(h.journal)
	h.lease.release()
	return true
}

// closeForgotten closes the runs in which neither an agent nor a person has done anything for long.
func (e *Engine) closeForgotten(ctx context.Context) {
	long := e.config.Limits.IdleRun
	for _, h := range e.runs.where(func(h *held) bool { return h.calls == 0 && time.Since(h.used) >= long }) {
		state, _ := h.State()
		if state.Controller != "" || len(state.Steps) > 0 && time.Since(state.Steps[len(state.Steps)-1].Time) < long {
			continue
		}
		if _, err := e.runs.enter(h.owner, h.id); err == nil {
			e.log.Info("closing a forgotten run", "run", h.id)
			_, _ = e.close(ctx, h, api.CloseArgs{}) // after a failure, which is logged, its time starts again
			e.runs.leave(h)
		}
	}
}

// suspendRuns leaves every journal whole for the next engine.
func (e *Engine) suspendRuns() {
	var suspending sync.WaitGroup
	for _, h := range e.runs.where(func(*held) bool { return true }) {
		suspending.Go(h.Suspend)
	}
	suspending.Wait()
}
