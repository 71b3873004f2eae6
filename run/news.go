package run

import (
	"slices"
	"strings"
	"sync"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

// What one answer's head holds at most. The rest goes with the next.
const (
	mostFiles    = 5
	mostNoteSize = api.MaxReply + 2000
)

// news is what happened in the run that the agent has yet to hear.
type news struct {
	settings *settings

	mu    sync.Mutex
	notes []string
	files []string
}

func newNews(s *settings) *news { return &news{settings: s, notes: slices.Clone(s.now().Unheard)} }

// remark leaves a note for the next answer. One that waits already is not added, so a page that prints in a loop gets one.
func (n *news) remark(note string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if note != "" && !slices.Contains(n.notes, note) {
		n.notes = append(n.notes, note)
	}
}

// relay is remark for the owner's own words, which outlast the engine.
func (n *news) relay(note string) {
	_ = n.settings.change(func(s *journal.Setting) { s.Unheard = append(slices.Clip(s.Unheard), note) }) // the journal tries again
	n.remark(note)
}

func (n *news) addFile(path string) { locked(&n.mu, func() { n.files = append(n.files, path) }) }

// tell moves as much into a head as it holds.
func (n *news) tell(head *api.Head) {
	n.mu.Lock()
	defer n.mu.Unlock()
	_, fit := fence.Part(n.notes, mostNoteSize, 1)
	told, files := n.notes[:fit], min(len(n.files), mostFiles)
	head.Note, head.Files = strings.Join(told, " "), append(head.Files, n.files[:files]...)
	if n.notes, n.files = n.notes[fit:], n.files[files:]; len(n.notes)+len(n.files) > 0 {
		head.Note = strings.TrimSpace(head.Note + " The next answer has further notes or files.")
	}
	heard := func(note string) bool { return slices.Contains(told, note) }
	if fit > 0 && slices.ContainsFunc(n.settings.now().Unheard, heard) {
		_ = n.settings.change(func(s *journal.Setting) { s.Unheard = slices.DeleteFunc(slices.Clone(s.Unheard), heard) }) // at worst it is told twice
	}
}
