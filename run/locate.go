package run

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/view"
)

const (
	whatWait  = 4 * time.Second  // how long an act waits for the target that it describes
	blankWait = 20 * time.Second // and before that, for an application to draw itself
)

// notYet wraps a failure that waiting may mend.
type notYet struct{ error }

// poll tries again at each change of the page for as long as try says notYet, and then returns that failure.
func (c *call) poll(ctx context.Context, timeout time.Duration, try func() error) error {
	for end := time.Now().Add(timeout); ; {
		err := try()
		failure, again := errors.AsType[notYet](err)
		switch {
		case movedOn(err) && time.Now().Before(end.Add(pageWait)): // the next look says what happened
			continue
		case !again:
			return err
		case !time.Now().Before(end):
			return failure.error
		}
		if err := c.awaitChange(ctx); err != nil {
			return err
		}
	}
}

// A search is for the target of an act's what, or of a procedure's step.
type search struct {
	view.Query
	selector string // in place of the description. Only a procedure has one: it could test what a secret field holds.

	timeout time.Duration
	blank   time.Duration // how long the page may be blank, or growing, before the timeout starts
	doubt   time.Duration // how long to hope for a control, if only plain text fits or several fit equally
	patient bool          // a tie gets the whole timeout, since nobody is there to settle it
}

// locate waits for the one target that a search means. Without one, the choice says what came near.
func (c *call) locate(ctx context.Context, s search) (choice view.Choice, err error) {
	began := time.Now()
	drawn, longest := began, -1
	err = c.poll(ctx, s.blank+s.timeout, func() (err error) {
		if choice, err = c.choose(ctx, s); err != nil {
			return err
		}
		if (choice.Blank || choice.PageLines > longest) && time.Since(began) < s.blank {
			drawn, longest = time.Now(), choice.PageLines
		}
		control, _ := c.reader.Control(choice.Number)
		isText := control.Role == "text" && !strings.HasPrefix(s.What, `text "`)
		switch {
		case choice.Tie && !s.patient, isText && s.Action != api.Type:
			if time.Since(began) >= s.doubt {
				return nil
			}
		case choice.Number != 0 && !isText && (!choice.Disabled || !act.NeedsEnabled(s.Action)):
			return nil
		}
		// The target may depend on what is held. At the end, the act itself says what is wrong with one that cannot take it.
		if err := c.questions.pauseAt(isUnheard); err != nil || time.Since(drawn) >= s.timeout {
			return err
		}
		return notYet{}
	})
	return choice, err
}

// choose looks for a search's target once.
func (c *call) choose(ctx context.Context, s search) (view.Choice, error) {
	extent := view.Extent{}
	if s.selector != "" {
		extent = glimpse
	}
	page, err := c.look(ctx, extent)
	if err != nil {
		return view.Choice{}, err
	}
	tab, err := c.tabs.Need()
	if err != nil {
		return view.Choice{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	if s.selector == "" {
		return c.reader.Locate(ctx, tab, page, s.Query)
	}
	if err := c.checkSelectors(ctx, s.selector); err != nil {
		return view.Choice{}, err
	}
	if page, err = c.reader.Select(ctx, tab, s.selector); err != nil {
		return view.Choice{}, err
	}
	return page.Pick(s.Query), nil
}

// numberOf finds the target that a step describes. If there is none, the nearest go into the answer.
func (c *call) numberOf(ctx context.Context, step api.Step) (int, error) {
	bounded, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	if control := c.askedAbout(step); act.IsThere(bounded, control) {
		return control.Number, nil
	}
	s := search{Query: view.Query{What: step.What, Action: step.Action}, timeout: whatWait, blank: blankWait}
	if c.index > 0 { // the page may still be on its way to what the agent foresaw
		s.doubt = recheck
	}
	choice, err := c.locate(ctx, s)
	switch {
	case errors.Is(err, errDialog):
		return 0, errDialogOpen
	case err != nil || choice.Number != 0:
		return choice.Number, err
	}
	c.lines = append(c.lines, choice.Lines...)
	switch {
	case choice.Blank:
		return 0, api.Errorf(api.NoSuchElement, "The page shows nothing yet, so that step did nothing. Repeat it, or reload.")
	case choice.Tie:
		return 0, api.Errorf(api.NoSuchElement, "Several targets fit what equally, so that step did nothing. They come first below: give one as element, or add words of its row to what.")
	case len(choice.Lines) > 0:
		return 0, api.Errorf(api.NoSuchElement, "Nothing fits what well, so that step did nothing. The nearest come first below: give one as element, or use the page's own words.")
	}
	return 0, api.Errorf(api.NoSuchElement, "Nothing fits what, so that step did nothing. Use the page's own words, open what holds it first, or call browser_view.")
}

// askedAbout is the control on the owner's card, if the step is that card's. The same words may fit another by now.
func (c *call) askedAbout(step api.Step) view.Control {
	p := c.questions.find(func(q consent.Question, k *card) bool {
		return q.For == consent.Agent && q.IsApproval() && !q.Caught && !q.OfPage && k.attempt != nil && c.isSame(step, k.attempt.step, nil)
	})
	if p == nil {
		return view.Control{}
	}
	return p.card.attempt.control()
}
