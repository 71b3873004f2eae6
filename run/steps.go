package run

import (
	"sync"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/tabs"
	"github.com/roombrowser/roombrowser/internal/judge/site"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

// maxSteps is as many as a run may take. The answers to its last pauses still go on the record.
const maxSteps = 1000

// steps writes the run's steps to its journal, and tells the audience and the engine of each.
type steps struct {
	journal *journal.Journal
	publish func(api.Event)
	life    *life
	tabs    *tabs.Set
	masks   *masks
	secrets secrets

	signInAt func(*chrome.Tab) (is, unjudged bool) // from pages, which is made later

	appending sync.Mutex // so that events keep the steps' order
	mu        sync.Mutex
	lines     []watch.Step // only ever appended to
}

func newSteps(config Config, life *life, tabs *tabs.Set, masks *masks, secrets secrets) *steps {
	s := &steps{journal: config.Journal, publish: config.Notify, life: life, tabs: tabs, masks: masks, secrets: secrets}
	for _, step := range s.journal.Steps() {
		s.lines = append(s.lines, lineOf(step))
	}
	return s
}

func (s *steps) all() []watch.Step { return guarded(&s.mu, func() []watch.Step { return s.lines }) }

func (s *steps) count() int { return len(s.all()) }

// add records a step on the current page, and returns it with its number. Its picture is for pictures to add.
func (s *steps) add(entry journal.Step) (journal.Step, error) {
	defer s.life.tell()
	s.appending.Lock()
	defer s.appending.Unlock()
	if tab := s.tabs.Current(); tab != nil {
		entry.URL, entry.Title = site.Redact(tab.Now().URL), fence.Clip(s.tabs.Title(), 200)
		if is, unjudged := s.signInAt(tab); is {
			entry = atSignIn(entry)
		} else if unjudged {
			entry.URL = withoutQuery(entry.URL)
		}
	}
	entry = s.secrets.inStep(entry)
	s.masks.now().hideIn(&entry)
	entry, err := s.journal.Append(entry)
	if entry.N > s.count() { // the journal keeps a step that it could not write, and tries again with the next
		locked(&s.mu, func() { s.lines = append(s.lines, lineOf(entry)) })
	}
	if err != nil {
		return entry, api.Errorf(api.Internal, "The step happened, but could not be written to the journal (%v). Ask the person to free some disk space.", err)
	}
	kind := entry.Kind
	if entry.Kind == journal.Act {
		kind = entry.Input.Action
	}
	s.notify(api.Event{Type: api.RunStep, Kind: kind})
	return entry, nil
}

// notify tells the engine of an event.
func (s *steps) notify(event api.Event) {
	header := s.journal.Header()
	event.Run, event.Member, event.Room = header.Run, header.Caller.Member, header.Caller.Room
	event.Step, event.Origin = s.count(), originOfTab(s.tabs.Current())
	s.publish(event)
}

func lineOf(step journal.Step) watch.Step {
	return watch.Step{N: step.N, Time: step.Time, Kind: step.Kind, Line: step.Line, By: step.By, Pause: step.Question, Outcome: step.Outcome, For: step.For}
}
