package run

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/view"
)

// pageWait is how long a step or a reading may take before the page counts as frozen.
const pageWait = 17 * time.Second

// Ways for a call to end early that are no failure. The run's state says the rest.
var (
	errPaused = errors.New("a person must speak")
	errDialog = errors.New("a native dialog is open")
)

var errGone = api.Errorf(api.BrowserGone, "The run's tab or its Chrome has ended, and nothing more was done. browser_open carries this run on; browser_close still writes every step so far.")

// call is one of the agent's calls, while it is put together.
type call struct {
	who   api.Caller
	head  api.Head
	lines []string // for the fence
	shot  []byte
	page  *view.Page // the latest reading, if nothing has happened since
	did   bool       // the latest step happened
	more  bool       // further steps follow it
}

// news is what happened in the run that the agent has yet to hear.
type news struct {
	notes   []string
	files   []string
	refusal error // a navigation that the policy stopped
}

// maxNotes keeps a page that prints in a loop from filling the head.
const maxNotes = 4

// remark leaves a note for the next answer. The caller holds the lock.
func (r *Run) remark(note string) {
	if note != "" && len(r.news.notes) < maxNotes && !slices.Contains(r.news.notes, note) {
		r.news.notes = append(r.news.notes, note)
	}
}

func (r *Run) takeTurn(ctx context.Context) error {
	select {
	case r.turn <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if r.life.Err() != nil {
		r.endTurn()
		return api.Errorf(api.UnknownRun, "That run has been closed. browser_open starts a new one.")
	}
	return nil
}

func (r *Run) endTurn() { <-r.turn }

// serve gives a call its turn, and makes the answer from how it ended.
func (r *Run) serve(ctx context.Context, who api.Caller, do func(context.Context, *call) error) api.Answer {
	c := &call{who: who}
	if err := r.takeTurn(ctx); err != nil {
		return r.answer(c, err)
	}
	defer r.endTurn()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(r.life, func() { cancel(errGone) })()
	r.heedRoom(who)
	err := do(ctx, c)
	if errors.Is(err, errPaused) {
		r.recordPause(c)
	}
	if saveErr := r.reserveNumbers(); err == nil {
		err = saveErr
	}
	return r.answer(c, err)
}

// reserveNumbers keeps a run that is carried on after a crash from giving a number twice.
func (r *Run) reserveNumbers() error {
	const block = 500
	next := r.reader.Next()
	r.mu.Lock()
	defer r.mu.Unlock()
	if next <= r.setting.NextRef {
		return nil
	}
	r.setting.NextRef = next + block
	return r.config.Journal.Set(r.setting)
}

func (r *Run) answer(c *call, err error) api.Answer {
	r.mu.Lock()
	defer r.mu.Unlock()
	answer := api.Answer{Head: c.head, Screenshot: c.shot}
	head := &answer.Head
	head.Run, head.Status = r.id, api.OK
	switch {
	case errors.Is(err, errPaused):
		c.lines = r.describePause(&answer)
	case err == nil || errors.Is(err, errDialog):
		c.lines = append(r.describeTab(head), c.lines...)
		head.Note, r.news.notes = strings.Join(r.news.notes, " "), nil
	default:
		failure := r.explain(err)
		head.Status, head.Error, head.Reason = api.Failed, failure.Code, failure.Reason
		if failure.Page != "" {
			c.lines = append([]string{fence.Line(fence.Clip(failure.Page, 500))}, c.lines...)
		}
	}
	const mostFiles = 5 // the rest go with the next answer
	told := min(len(r.news.files), mostFiles)
	if head.Files, r.news.files = append(head.Files, r.news.files[:told]...), r.news.files[told:]; len(head.Files) > 0 {
		head.Workspace = r.owner.Workspace
	}
	answer.Page = fence.Wrap(c.lines...)
	return answer
}

// describeTab fills in what an ok head says about the tab, and returns the lines for its dialog. The caller holds the lock.
func (r *Run) describeTab(head *api.Head) []string {
	if len(r.tabs.open) > 1 {
		head.Tabs = len(r.tabs.open)
	}
	if r.tabs.current == nil {
		return nil
	}
	state := r.tabs.current.Now()
	if state.Status >= 400 && !head.Diff {
		head.HTTPStatus = state.Status
	}
	if state.Dialog == nil || r.isPrivate() {
		return nil
	}
	head.Dialog = state.Dialog.Kind
	r.remark("Answer the dialog with the action dialog.")
	return dialogLines(state.Dialog)
}

// explain gives an error its code and its next step.
func (r *Run) explain(err error) *api.Error {
	if failure, ok := errors.AsType[*api.Error](err); ok {
		return failure
	}
	switch {
	case errors.Is(err, chrome.ErrGone):
		return errGone
	case errors.Is(err, context.DeadlineExceeded):
		return api.Errorf(api.Timeout, "The page did not answer in time: it is frozen, or its server is silent. A step may have reached it. browser_open recovers the run.")
	case errors.Is(err, context.Canceled):
		return api.Errorf(api.Timeout, "The call was cancelled. A step may have reached the page: call browser_view before you repeat it.")
	}
	// Chrome's own words may quote the page.
	return &api.Error{Code: api.Internal, Reason: "The call failed, for the cause given below. Call browser_view to see how the page stands.", Page: err.Error()}
}
