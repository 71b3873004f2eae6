// Package run is the life of one run: its tabs, steps, sites, pauses and approvals, who drives it, and its journal.
package run

import (
	"context"
	"net/url"
	"sync"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/extract"
	"github.com/roombrowser/roombrowser/internal/record"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/view"
)

// Config is what a run needs from the engine.
type Config struct {
	Journal   *journal.Journal // new, or loaded to carry a run on; its header names the run and its owner
	Live      string           // the watch-only link
	Browser   func(context.Context) (*chrome.Browser, error)
	Forbidden func(*url.URL) bool // addresses that the run's Chrome must never load
	Notify    func(api.Event)     // must not block

	// Prepare, if set, is given each blank tab that the run opens, before its first page.
	Prepare func(context.Context, *chrome.Tab) error
}

// Run is one member's tabs in one room, with its steps.
//
// The agent's calls take turns. Chrome's events and the audience come at any time, and hold mu only briefly:
// nothing waits for Chrome or for a person while holding it.
type Run struct {
	config Config
	id     string
	owner  api.Caller
	reader *view.Reader
	log    extract.Log
	turn   chan struct{} // held by the call that is under way

	life       context.Context // ends with the run
	end        context.CancelFunc
	background sync.WaitGroup
	inputs     chan personsInput
	saving     sync.Mutex // downloads choose their names one at a time

	mu         sync.Mutex
	changed    chan struct{}
	setting    journal.Setting
	tabs       tabs
	judged     judgement
	signIn     *watch.Pause // while the page is a sign-in that the agent has been told of
	signInTold bool
	passkey    bool // the page waits for one
	question   *question
	askedAt    map[string]*api.Turn // by question key, the room's turn in which it was first asked
	watching   *stepWatch
	news       news
	story      []watch.Step
	album      album
	audience   audience
	control    control
	stage      staging
}

// New makes a run. It has no tab until Open.
func New(config Config) *Run {
	header, setting := config.Journal.Header(), config.Journal.Setting()
	r := &Run{
		config: config, id: header.Run, owner: header.Caller, setting: setting,
		reader: view.NewReader(setting.NextRef), turn: make(chan struct{}, 1), inputs: make(chan personsInput, maxQueuedInput),
		changed: make(chan struct{}), askedAt: map[string]*api.Turn{},
	}
	r.life, r.end = context.WithCancel(context.Background())
	for _, step := range config.Journal.Steps() {
		r.story = append(r.story, storyLine(step))
	}
	r.background.Go(r.relayInput)
	return r
}

// update changes the run under its lock, and tells those who wait for a change.
func (r *Run) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	close(r.changed)
	r.changed = make(chan struct{})
}

// locked reads or changes what nobody waits for.
func (r *Run) locked(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

// Info describes the run without any of its page's text.
func (r *Run) Info() api.RunInfo {
	r.mu.Lock()
	defer r.mu.Unlock()
	info := api.RunInfo{Run: r.id, Member: r.owner.Member, Room: r.owner.Room, Origin: r.origin(), Steps: len(r.story), Live: r.config.Live}
	if pause := r.waitingPause(); pause != nil {
		info.Pause = pause.Kind
	}
	return info
}

// notify tells the engine of an event. The caller holds the lock.
func (r *Run) notify(event, kind string) {
	r.config.Notify(api.Event{Type: event, Run: r.id, Member: r.owner.Member, Room: r.owner.Room, Step: len(r.story), Kind: kind, Origin: r.origin()})
}

// Close writes the run's records and ends it. After an error the run is still open.
func (r *Run) Close(ctx context.Context, args api.CloseArgs) (api.Closed, error) {
	options := record.Options{Workspace: r.owner.Workspace, Procedure: args.Procedure, Purpose: args.Purpose, GIF: args.GIF}
	if err := record.Check(options); err != nil {
		return api.Closed{}, err
	}
	if err := r.takeTurn(ctx); err != nil {
		return api.Closed{}, err
	}
	defer r.endTurn()
	r.SetController("")
	r.awaitAlbum(ctx)
	r.filmStill(false)
	options.Out, options.Name = r.stage.out, r.stage.name
	closed, err := record.Write(r.config.Journal, options)
	if err != nil {
		return api.Closed{}, err
	}
	r.locked(func() { r.notify(api.RunClosed, "") })
	recording := r.stopFilm()
	r.stop()
	r.saveVideo(context.WithoutCancel(ctx), &closed, recording)
	_ = r.config.Journal.Remove() // if it stays, the next engine closes the run again
	return closed, nil
}

// Suspend lets go of the run's tabs and keeps its journal, for the next engine to carry on.
func (r *Run) Suspend() {
	r.awaitAlbum(r.life)
	_ = r.stopFilm() // the next engine encodes as much as was written
	r.stop()
	_ = r.config.Journal.Close() // every step is already written
}

func (r *Run) stop() {
	r.update(func() {
		r.end()
		r.dropQuestion()
	})
	r.closeTabs()
	r.background.Wait()
}

// spawn runs a job that stop waits for. The caller holds the lock.
func (r *Run) spawn(job func()) (started bool) {
	if r.life.Err() != nil {
		return false
	}
	r.background.Go(job)
	return true
}
