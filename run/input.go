package run

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/judge/guard"
)

// input aims a step at its control, judges it, and does it if it may be done.
func (r *Run) input(ctx context.Context, c *call, tab *chrome.Tab, step api.Step, confirmed bool) error {
	aimed := step
	if step.Action == api.Upload {
		var err error
		if aimed.File, err = r.uploadPath(step.File); err != nil {
			return err
		}
	}
	plan, err := act.Prepare(ctx, tab, r.reader, aimed, func() { r.awaitPicture(ctx) })
	if err != nil {
		return err
	}
	if plan.Secret && !r.isOwnServer(plan.Evidence.URL) {
		r.update(func() { r.raise(r.secretQuestion(plan)) })
		return errPaused
	}
	d := deed{entry: entryOf(step, plan), watch: watchOf(step, plan.Evidence), plan: plan, do: plan.Do}
	d.watch.plan = plan
	if control := d.entry.Control; control != nil {
		apart := r.reader.Apart(step.Element)
		control.Under, control.Href, control.Nth = apart.Under, apart.Href, apart.Nth
	}
	if err := r.judge(ctx, c, &d, confirmed); err != nil {
		return err
	}
	return r.perform(ctx, c, d)
}

// judge is the first net. It lets a step go on if it is harmless, or if its approval is there to be spent.
func (r *Run) judge(ctx context.Context, c *call, d *deed, confirmed bool) (err error) {
	w := d.watch
	destination := webAddress(destinationOf(w.evidence))
	if destination != nil && r.isBlocked(destination) {
		return errBlockedSite
	}
	var leaving string
	r.locked(func() {
		w.evidence.Title = r.title()
		if destination != nil {
			leaving = r.foreignSite(destination.String())
		}
	})
	var q *question
	trusted := r.isTrusted(w.evidence.URL)
	switch verdict := guard.Before(w.evidence); {
	case w.step.Action == api.Upload && !trusted:
		q = newQuestion(api.Uploading, fmt.Sprintf("May the agent give this site the file %q?", w.step.File))
	case verdict.Pause && !trusted:
		q = irreversibleQuestion(verdict.Why)
	case leaving != "":
		q = leavingQuestion(leaving, "")
	case !trusted && c.who.Advisor != nil && mayCommit(w.step.Action) && r.advised(ctx, c, w):
		q = irreversibleQuestion("the room's model thinks that it cannot be undone")
	}
	r.update(func() {
		if q == nil {
			r.dropQuestion()
			return
		}
		q.site = leaving
		r.describeStep(q, w)
		if _, err = r.require(q, c.who, confirmed); err == nil {
			w.approved, d.entry.ApprovedBy = true, r.owner.Member
		}
	})
	return err
}

func mayCommit(action string) bool {
	return action != api.Hover && action != api.Scroll && action != api.Type
}

// advised asks the room's model about a step. A step that it has paused is not put to it again: it might change its mind.
func (r *Run) advised(ctx context.Context, c *call, w *stepWatch) bool {
	var again bool
	r.locked(func() { _, again = r.askedAt[w.key()] })
	description, _ := json.Marshal(w.evidence) // plain data always encodes
	return again || c.who.Advisor.Irreversible(ctx, string(description))
}

// destinationOf is where a step's link or form leads, if it follows one.
func destinationOf(step guard.Step) string {
	control := step.Control
	clicks := step.Action == api.Click || step.Action == api.DoubleClick
	switch enter := step.Key == "Enter"; {
	case control.Href != "" && (clicks || enter):
		return control.Href
	case control.Form == nil:
	case control.Submits && (clicks || enter || step.Key == " "), enter && control.Tag == "input":
		return cmp.Or(step.Submitter.Form, control.Form).Action
	}
	return ""
}
