package run

import (
	"fmt"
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

	mostLastFiles = 100 // a close has no next answer
)

// news is what happened in the run that the agent has yet to hear.
type news struct {
	settings *settings

	mu    sync.Mutex
	notes []string
	files []string
}

func newNews(s *settings) *news {
	return &news{settings: s, notes: slices.Clone(s.now().Unheard), files: slices.Clone(s.now().Downloaded)}
}

// remark leaves a note for the next answer. One that waits already is not added, so a page that prints in a loop gets one.
func (n *news) remark(note string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if note != "" && !slices.Contains(n.notes, note) {
		n.notes = append(n.notes, note)
	}
}

// relay is remark for what must outlast the engine, such as the owner's own words.
func (n *news) relay(note string) {
	_ = n.settings.change(func(s *journal.Setting) { s.Unheard = append(slices.Clip(s.Unheard), withoutKeys(note)) }) // the journal tries again
	n.remark(note)
}

func (n *news) addFile(path string) { locked(&n.mu, func() { n.files = append(n.files, path) }) }

// tell moves as much into a head as it holds.
func (n *news) tell(head *api.Head) {
	if notes, files := n.move(head, mostFiles); notes+files > 0 {
		head.Note = strings.TrimSpace(head.Note + " The next answer has further notes or files.")
	}
}

// tellTheRest is tell for the run's last answer.
func (n *news) tellTheRest(head *api.Head) {
	notes, files := n.move(head, mostLastFiles)
	if notes > 0 {
		head.Note += fmt.Sprintf(" %d further notes did not fit.", notes)
	}
	if files > 0 {
		head.Note = strings.TrimSpace(fmt.Sprintf("%s %d further files are in the folder %s.", head.Note, files, downloadFolder))
	}
}

// move returns how many notes and files are left.
func (n *news) move(head *api.Head, mostFiles int) (notesLeft, filesLeft int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	_, fit := fence.Part(n.notes, mostNoteSize, 1)
	notes, files := n.notes[:fit], n.files[:min(len(n.files), mostFiles)]
	head.Note, head.Files = strings.Join(notes, " "), append(head.Files, files...)
	n.notes, n.files = n.notes[fit:], n.files[len(files):]
	heard := func(item string) bool {
		return slices.ContainsFunc(notes, func(note string) bool { return withoutKeys(note) == item || note == item }) || slices.Contains(files, item)
	}
	if kept := n.settings.now(); slices.ContainsFunc(kept.Unheard, heard) || slices.ContainsFunc(kept.Downloaded, heard) {
		_ = n.settings.change(func(s *journal.Setting) { // at worst it is told twice
			s.Unheard, s.Downloaded = slices.DeleteFunc(slices.Clone(s.Unheard), heard), slices.DeleteFunc(slices.Clone(s.Downloaded), heard)
		})
	}
	return len(n.notes), len(n.files)
}
