package run

import (
	"context"
	"errors"
	"time"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/view"
)

const (
	longestWait = 45 * time.Second
	changeWait  = 1500 * time.Millisecond

	// recheck covers the changes that no event of the main frame tells of: in a frame, or in a field's value.
	recheck = 500 * time.Millisecond
)

// wait waits for the person if the run does, else for some text to come or go, else for any change.
func (c *call) wait(ctx context.Context, step api.Step) error {
	end := time.Now().Add(longestWait)
	forText := step.Typed()+step.Absent != ""
	c.step = api.Step{} // a pause that it meets is not for it to repeat
	c.questions.awaitGathered(ctx)
	// In a room an approval comes with a later turn, which waiting would only put off.
	if err := c.questions.pauseAt(func(q consent.Question) bool {
		return isUnheard(q) && q.IsApproval() || c.who.Turn != nil && q.IsOpen() && q.IsApproval() && q.For == consent.Agent
	}); err != nil {
		return err
	}
	if waitsForPerson(c.questions.now()) || c.questions.now().Has(isAnswered) {
		if err := c.awaitPerson(ctx, end); err != nil {
			return err
		}
		if !forText || c.questions.now().Has(isAnswered) {
			return c.reportPerson(ctx)
		}
	}
	if err := c.mayStep(); err != nil {
		return err
	}
	if forText {
		if err := c.awaitText(ctx, step.Typed(), step.Absent, end); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	a := loading(entryOf(step, nil), func(ctx context.Context) error {
		tab, err := c.tabs.Need()
		if err != nil || forText {
			return err
		}
		return act.NextChange(ctx, tab, changeWait)
	})
	a.step = step
	return c.perform(ctx, a)
}

func waitsForPerson(state *consent.State) bool {
	return state.Driver != consent.Agent || state.Has(consent.Question.IsOpen)
}

// isAnswered reports whether the owner has answered a question whose step has yet to be repeated.
func isAnswered(q consent.Question) bool { return q.Phase > consent.Open && q.Told }

func (c *call) awaitText(ctx context.Context, text, absent string, end time.Time) error {
	for {
		page, err := c.look(ctx, view.Extent{Unseen: true})
		if err != nil {
			return err
		}
		fault := "did not show within"
		if page.Shows(text) {
			if fault = "still showed after"; absent == "" || !page.Shows(absent) {
				return nil
			}
		}
		if err := c.questions.pauseAt(isUnheard); err != nil { // the text may depend on what is held
			return err
		}
		if time.Now().After(end) {
			return api.Errorf(api.Timeout, "The text %s %v. Call browser_view to see how the page stands, or wait again.", fault, longestWait)
		}
		if err := c.awaitChange(ctx); err != nil {
			return err
		}
	}
}

// awaitChange returns when the page has changed and settled, or after recheck.
func (c *call) awaitChange(ctx context.Context) error {
	tab, err := c.tabs.Need()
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

// awaitPerson waits until the person is done, or until end. Other calls may have their turn meanwhile.
func (c *call) awaitPerson(ctx context.Context, end time.Time) error {
	c.endTurn()
	defer func() { c.turn <- struct{}{} }()
	bounded, cancel := context.WithDeadline(ctx, end)
	defer cancel()
	for bounded.Err() == nil {
		c.checkSignIn(bounded)
		changed, state := c.life.changes(), c.questions.now()
		// A further question must not keep the agent from the repeat that the owner has just allowed.
		if !waitsForPerson(state) || state.Driver == consent.Agent && state.Has(isAnswered) && !state.Has(isStop) {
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

func isStop(q consent.Question) bool { return q.Kind == api.Stopped }

// checkSignIn notices a sign-in that the owner has finished in Chrome's own window.
func (c *call) checkSignIn(ctx context.Context) {
	tab, judged := c.tabs.Current(), c.pages.latest()
	if tab == nil || !c.pages.isSigningIn() || time.Since(judged.at) <= recheck/2 && judged.isOf(tab) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 2*recheck)
	defer cancel()
	if _, err := act.Settle(ctx, tab, nil); err == nil {
		_, _, _ = c.pages.survey(ctx, tab, glimpse) // its judgement is all that is wanted
	}
}

// reportPerson answers a wait for the person with how things stand now.
func (c *call) reportPerson(ctx context.Context) error {
	state := c.questions.now()
	answered := c.questions.find(func(q consent.Question, _ *card) bool { return isAnswered(q) })
	if err := c.questions.pauseAt(func(q consent.Question) bool {
		return isStop(q) || q.IsOpen() && !q.IsSignInPage() && answered == nil
	}); err != nil {
		return err
	}
	switch {
	case state.Driver != consent.Agent:
		c.news.remark(state.Driver + " is still driving. Wait again.")
	case answered == nil:
	case answered.question.Phase == consent.Declined:
		if c.news.remark(api.OwnerDeclined); answered.question.Caught && !answered.question.Confirm {
			c.news.remark(api.Unsent)
		}
		if answered.question.IsSignInPage() {
			c.news.remark("The page is still a sign-in. back or browser_open leaves it.")
			c.did = true
			return nil
		}
	case answered.question.Phase == consent.Released:
		c.news.remark("The owner has approved, and the held request has been sent.")
	case !answered.question.IsWithheld():
		if c.news.remark(c.adviceOn(answered)); len(answered.question.Holds) > 0 { // the page may not be readable before the repeat
			c.did = true
			return nil
		}
	}
	err := c.lookSettled(ctx)
	c.did = err == nil || errors.Is(err, errDialog)
	return err
}
