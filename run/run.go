// Package run is the life of one run. It takes each call through its stages (read, judge, consent, act, record),
// and gives the run's audience its state and frames.
package run

import (
	"context"
	"log/slog"
	"net/url"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/extract"
	"github.com/roombrowser/roombrowser/internal/browser/tabs"
	"github.com/roombrowser/roombrowser/internal/consent"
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

	// NoSockets, if set, gives the URL patterns of the websockets that Forbidden would refuse.
	NoSockets func() []string

	// Permissions, if set, keeps those that outlast a run. Neither method may wait for anything but the disk.
	Permissions interface {
		List(member string) []api.Permission
		Add(api.Permission) error
	}

	// Log, if set, is told of the run's own faults.
	Log *slog.Logger
}

// Run is one member's tabs in one room, with its steps.
//
// It only holds its parts together. Each has its own state and lock, and none waits for Chrome or for a person
// while it holds that. The agent's calls take turns; Chrome's events and the audience come at any time.
type Run struct {
	config Config
	id     string
	owner  api.Caller
	turn   chan struct{} // held by the call that is under way
	life   *life

	// Reading.
	tabs   *tabs.Set
	reader *view.Reader
	pages  *pages
	log    *extract.Log

	// Judging and consent.
	sites     *sites
	wire      *wire
	questions *questions

	// Recording.
	secrets   secrets
	settings  *settings
	steps     *steps
	masks     *masks
	pictures  *pictures
	film      *film
	files     *files
	downloads *downloads
	stage     *staging

	// Telling the agent and the audience, and hearing from people.
	news       *news
	screencast *screencast
	relay      *relay
	recorder   *recorder
}

// New makes a run. It has no tab until Open.
func New(config Config) *Run {
	header := config.Journal.Header()
	r := &Run{config: config, id: header.Run, owner: header.Caller, turn: make(chan struct{}, 1), log: new(extract.Log), stage: new(staging)}
	r.settings = &settings{journal: config.Journal}
	r.news = newNews(r.settings)
	r.life = newLife(r.id, config.Log, r.news)
	r.tabs = tabs.NewSet(r.openBlank, r.life.tell)
	r.reader = view.NewReader(r.settings.now().NextRef)
	r.secrets = secrets{r.reader.Secrets()}
	r.sites = &sites{policy: r.owner.Policy, forbidden: config.Forbidden, settings: r.settings}
	r.masks = &masks{life: r.life, reader: r.reader}
	r.files = &files{workspace: r.owner.Workspace}
	r.downloads = newDownloads(r.life, r.files, r.settings, r.secrets, r.news)
	r.steps = newSteps(config, r.life, r.tabs, r.masks, r.secrets)
	r.questions = newQuestions(config, r.life, r.sites, r.steps, r.news)
	r.pages = &pages{life: r.life, tabs: r.tabs, reader: r.reader, log: r.log, sites: r.sites, questions: r.questions, signIns: map[*chrome.Tab]int{}}
	r.steps.signInAt = r.pages.maySignIn
	r.pictures = &pictures{life: r.life, journal: config.Journal, tabs: r.tabs, reader: r.reader, pages: r.pages, masks: r.masks, questions: r.questions}
	r.wire = &wire{life: r.life, tabs: r.tabs, sites: r.sites, pages: r.pages, questions: r.questions, secrets: r.secrets}
	r.screencast = &screencast{life: r.life, tabs: r.tabs, reader: r.reader, pages: r.pages, masks: r.masks, pictures: r.pictures}
	r.film = &film{life: r.life, run: r.id, dir: config.Journal.Dir(), tabs: r.tabs, reader: r.reader, pages: r.pages, masks: r.masks, pictures: r.pictures, screencast: r.screencast, questions: r.questions}
	r.recorder = newRecorder(r)
	r.relay = newRelay(r)
	r.questions.hooks = hooks{picture: r.pictures.takeNow, released: r.wire.extend, dropped: r.wire.fail, give: r.relay.give}
	if r.settings.now().Stopped {
		r.questions.stop(true)
	}
	return r
}

// Info describes the run without any of its page's text.
func (r *Run) Info() api.RunInfo {
	info := api.RunInfo{Run: r.id, Member: r.owner.Member, Room: r.owner.Room, Origin: originOfTab(r.tabs.Current()), Steps: r.steps.count(), Live: r.config.Live}
	if q, waits := r.questions.now().Find(consent.Question.IsOpen); waits {
		info.Pause = q.Kind
	}
	return info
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
	r.recorder.stand(false)
	r.LoseController()
	r.recorder.awaitWritten(ctx)
	stopped := r.questions.now().Has(isStop)
	r.questions.apply(consent.Ended{Closed: true})
	r.pictures.awaitAll(ctx)
	r.downloads.awaitAll(ctx)
	r.film.still(false)
	place := r.stage.place()
	options.Out, options.Name = place.Out, place.Name
	closed, err := record.Write(r.config.Journal, options)
	if err != nil {
		if stopped {
			r.questions.stop(true)
		}
		return api.Closed{}, err
	}
	r.steps.notify(api.Event{Type: api.RunClosed})
	recording := r.film.stop()
	r.stop()
	r.film.save(context.WithoutCancel(ctx), &closed, recording, r.owner.Workspace, place, r.settings.device())
	_ = r.config.Journal.Remove() // if it stays, the next engine closes the run again
	return closed, nil
}

// TellTheRest gives the head of a close the notes and files that no answer has held.
func (r *Run) TellTheRest(head *api.Head) {
	r.news.tellTheRest(head)
	head.Note = r.secrets.hide(head.Note)
}

// Suspend lets go of the run's tabs and keeps its journal, for the next engine to carry on.
func (r *Run) Suspend() {
	r.pictures.awaitAll(r.life)
	_ = r.film.stop() // the next engine encodes as much as was written
	r.stop()
	_ = r.config.Journal.Close() // every step is already written
}

func (r *Run) stop() {
	r.life.end()
	r.questions.apply(consent.Ended{})
	r.tabs.End()
	r.life.wait()
}
