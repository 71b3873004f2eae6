package engine

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

// closeStrays notes a run's new tab in somebody else's Chrome, and closes those that the run lost there
// when its engine was killed or its connection broke. Chrome cannot tie a visible tab to a connection.
// Each note is an empty file beside the journal, named after its tab.
func (e *Engine) closeStrays(ctx context.Context, h *held, tab *chrome.Tab) {
	if !tab.Browser().Attached() {
		return
	}
	notes := filepath.Join(h.journal.Dir(), "tabs")
	err := os.MkdirAll(notes, 0o700)
	if err == nil {
		err = os.WriteFile(filepath.Join(notes, url.PathEscape(string(tab.ID()))), nil, 0o600)
	}
	if err != nil {
		e.log.Warn("could not note an attached tab", "run", h.id, "error", err)
	}

	noted, _ := os.ReadDir(notes) // without notes nothing is closed
	open := tab.Browser().Tabs()
	for _, note := range noted {
		id := target.ID(note.Name())
		if slices.ContainsFunc(open, func(t *chrome.Tab) bool { return t.ID() == id }) {
			continue
		}
		_, _ = cdp.Call(ctx, tab.Browser().Session(), target.CloseTarget, target.CloseTargetParams{TargetID: id}) // it may be gone already
		_ = os.Remove(filepath.Join(notes, note.Name()))
	}
}
