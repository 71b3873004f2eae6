package extract

import (
	"maps"
	"slices"
	"sync"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

// logLength is how many console messages a Log holds, and how many requests.
const logLength = 500

// Log is what a run's tabs have logged and requested. Its zero value is ready.
//
// A page speaks before anyone knows whether it is a sign-in. So an entry waits unseen until its
// document has been judged, and is then either cleared or dropped. Until it is asked for, an entry
// stays as Chrome sent it.
type Log struct {
	mu        sync.Mutex
	documents map[place]*document
	console   entries[message]
	network   entries[request]
}

// place is one of the documents that a tab has shown, or is about to.
type place struct {
	tab    *chrome.Tab
	number int
}

func placeOf(tab *chrome.Tab) place { return place{tab, tab.Now().Document} }

type document struct {
	place
	judged, public bool // at the latest judgement
	secrets        bool // it has had a secret field, whose value it may have logged or sent
}

type entry[T any] struct {
	of      *document
	cleared bool
	what    T
}

type entries[T any] []entry[T]

// Watch listens to a session of a tab, for as long as that lives.
func (l *Log) Watch(tab *chrome.Tab, session *chrome.Session) {
	l.watchConsole(tab, session)
	l.watchNetwork(tab, session)
}

// Judged says whether the agent may see that document of the tab now.
func (l *Log) Judged(tab *chrome.Tab, number int, public bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.document(place{tab, number})
	// What waits happened since the last judgement, so the page must have been public at both.
	now.public = public && (now.public || !now.judged)
	l.console.settle(now.place)
	l.network.settle(now.place)
	now.judged, now.public = true, public
	maps.DeleteFunc(l.documents, func(p place, _ *document) bool { return p.tab == tab && p.number < number || p.tab.Now().Ended })
}

// SawSecretField says that the tab's document has a secret field.
func (l *Log) SawSecretField(tab *chrome.Tab) {
	at := placeOf(tab)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.document(at).secrets = true
}

// document finds or adds a document. The caller holds the lock.
func (l *Log) document(at place) *document {
	if l.documents[at] == nil {
		if l.documents == nil || len(l.documents) > 2*logLength { // a page that reloads for ever, with nobody looking
			l.documents = map[place]*document{}
		}
		l.documents[at] = &document{place: at}
	}
	return l.documents[at]
}

// mayHoldSecret reports whether the document's entries may hold a secret that hideSecrets cannot find in the current tab.
func (d *document) mayHoldSecret(current place) bool { return d.secrets && d.place != current }

func (e *entries[T]) add(of *document, what T) {
	if len(*e) == logLength {
		*e = (*e)[1:]
	}
	*e = append(*e, entry[T]{of: of, what: what})
}

// settle clears or drops what waits in a tab, up to a document of it.
func (e *entries[T]) settle(upTo place) {
	due := func(one entry[T]) bool { return !one.cleared && one.of.tab == upTo.tab && one.of.number <= upTo.number }
	*e = slices.DeleteFunc(*e, func(one entry[T]) bool { return due(one) && !one.of.public })
	for i, one := range *e {
		(*e)[i].cleared = one.cleared || due(one)
	}
}

// shown is a copy of the cleared entries, with their documents as they stand now.
func (e entries[T]) shown() (copies []entry[T]) {
	for _, one := range e {
		if one.cleared {
			one.of = new(*one.of)
			copies = append(copies, one)
		}
	}
	return copies
}
