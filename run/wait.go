package run

import (
	"context"
	"errors"
	"time"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/view"
)

const (
	longestWait = 45 * time.Second
	changeWait  = 1500 * time.Millisecond

	// recheck covers the changes that no event of the main frame tells of: in a frame, or in a field's value.
	recheck = 500 * time.Millisecond
)

// wait waits for the person if the run does, else for some text, else for any change.
func (r *Run) wait(ctx context.Context, c *call, step api.Step) error {
	end := time.Now().Add(longestWait)
	if c.who.Turn != nil && r.awaitsChat() {
		return errPaused
	}
	if waits, _ := r.waitsForPerson(); waits || r.hasAnswer() {
		if err := r.awaitPerson(ctx, end); err != nil {
			return err
		}
		if step.Typed() == "" || r.hasAnswer() {
			return r.reportPerson(ctx, c)
		}
	}
	if err := r.mayStep(); err != nil {
		return err
	}
	if step.Typed() != "" {
		if err := r.awaitText(ctx, step.Typed(), end); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	return r.perform(ctx, c, deed{entry: entryOf(step, nil), watch: &stepWatch{unjudged: true}, do: func(ctx context.Context) error {
		tab, err := r.tab()
		if err != nil || step.Typed() != "" {
			return err
		}
		return act.NextChange(ctx, tab, changeWait)
	}})
}

func (r *Run) awaitText(ctx context.Context, text string, end time.Time) error {
	for {
		page, err := r.look(ctx, view.Extent{Unseen: true})
		if err != nil || page.Shows(text) {
			return err
		}
		if time.Now().After(end) {
			return api.Errorf(api.Timeout, "The text did not show within %v. Call browser_view to see what does, or wait again.", longestWait)
		}
		if err := r.awaitChange(ctx); err != nil {
			return err
		}
	}
}

// awaitChange returns when the page has changed and settled, or after recheck.
func (r *Run) awaitChange(ctx context.Context) error {
	tab, err := r.tab()
	if err != nil {
		return err
	}
	bounded, cancel := context.WithTimeout(ctx, 2*recheck)
	defer cancel()
	if act.NextChange(bounded, tab, recheck) == nil {
		_, _ = act.Settle(bounded, tab, nil) // the look that follows says what went wrong
	}
	return context.Cause(ctx)
}

func (r *Run) waitsForPerson() (bool, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.waitingPause() != nil || r.control.member != "", r.changed
}

// awaitsChat reports whether an approval is open. In a room it comes with a later turn, which waiting would only put off.
func (r *Run) awaitsChat() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.question.isOpen() && !r.question.isPersonsTurn()
}

// hasAnswer reports whether the owner has answered a question whose step has yet to be repeated.
func (r *Run) hasAnswer() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.question != nil && !r.question.isOpen()
}

// awaitPerson waits until the person is done, or until end. Other calls may have their turn meanwhile.
func (r *Run) awaitPerson(ctx context.Context, end time.Time) error {
	r.endTurn()
	defer func() { r.turn <- struct{}{} }()
	bounded, cancel := context.WithDeadline(ctx, end)
	defer cancel()
	for bounded.Err() == nil {
		r.checkSignIn(bounded)
		waits, changed := r.waitsForPerson()
		if !waits {
			break
		}
		select {
		case <-changed:
		case <-time.After(recheck):
		case <-bounded.Done():
		}
	}
	return context.Cause(ctx)
}

// checkSignIn notices a sign-in that the owner has finished in Chrome's own window.
func (r *Run) checkSignIn(ctx context.Context) {
	var due bool
	r.locked(func() {
		due = r.signIn != nil && (time.Since(r.judged.at) > recheck/2 || !r.judged.isOf(r.tabs.current))
	})
	if tab, err := r.tab(); due && err == nil {
		ctx, cancel := context.WithTimeout(ctx, 2*recheck)
		defer cancel()
		if _, err := act.Settle(ctx, tab, nil); err == nil {
			_, _, _ = r.survey(ctx, tab, glimpse) // its judgement is all that is wanted
		}
	}
}

// reportPerson answers a wait for the person with how things stand now.
func (r *Run) reportPerson(ctx context.Context, c *call) (err error) {
	var unreadable bool
	r.locked(func() {
		switch q := r.question; {
		case q.isOpen():
			err = errPaused
		case r.control.member != "":
			r.remark(r.control.member + " is still driving. Wait again.")
		case q != nil && q.state == declined:
			r.remark(api.OwnerDeclined)
		case q != nil && !q.withheld:
			r.remark(r.adviceOn(q))
			unreadable = q.isCaught()
		}
	})
	if c.did = err == nil; err != nil || unreadable {
		return err
	}
	if tab, gone := r.tab(); gone == nil {
		bounded, cancel := context.WithTimeout(ctx, pageWait)
		defer cancel()
		_, _ = act.Settle(bounded, tab, nil) // the look that follows says what went wrong
	}
	if c.page, err = r.look(ctx, view.Extent{Parts: 1}); err != nil {
		c.page, c.did = nil, errors.Is(err, errDialog)
	}
	return err
}
