package run

import (
	"cmp"
	"context"
	"strings"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/internal/judge/secret"
)

// input aims a step at its control, has it judged, and does it if it may be done.
func (c *call) input(ctx context.Context, tab *chrome.Tab, step api.Step) error {
	return c.tryInput(ctx, tab, step, true)
}

// tryInput is input. With again, a press that missed because the page moved is aimed and judged once more.
func (c *call) tryInput(ctx context.Context, tab *chrome.Tab, step api.Step, again bool) error {
	aimed := step
	aimed.File, aimed.Files = "", nil
	for _, name := range step.AllFiles() {
		path, err := c.files.uploadPath(name)
		if err != nil {
			return err
		}
		aimed.Files = append(aimed.Files, path)
	}
	plan, err := act.Prepare(ctx, tab, c.reader, aimed, func() { c.pictures.awaitFixed(ctx) })
	if err != nil {
		return err
	}
	plan.Secret = plan.Secret || step.Action == api.Type && len(secret.Cards(step.Typed())) > 0
	a := newAttempt(step, plan, plan.Evidence)
	if plan.Secret && !c.sites.isOwnServer(plan.Evidence.URL) {
		return c.handOver(secretCard(a, tab))
	}
	if a.do = plan.Do; a.entry.Control != nil {
		apart := c.reader.Apart(step.Element)
		a.entry.Control.Under, a.entry.Control.Href, a.entry.Control.Nth = apart.Under, apart.Href, apart.Nth
		_, a.entry.Control.Becomes = c.reader.Toggle(step.Element)
	}
	if err := c.mayDo(ctx, tab, a); err != nil {
		return err
	}
	err = c.perform(ctx, a)
	if again && plan.Missed && api.CodeOf(err) == api.Covered && a.entry.ApprovedBy == "" { // an approval has been spent
		return c.tryInput(ctx, tab, step, false)
	}
	return err
}

// mayDo puts a step to the first net, and to consent if that stops it. It returns nil if the step is harmless,
// or if an approval or a permission covers it.
func (c *call) mayDo(ctx context.Context, tab *chrome.Tab, a *attempt) error {
	k, err := firstNet{c.tabs, c.sites, c.questions, c.who.Advisor}.judge(ctx, tab, a)
	if err = cmp.Or(err, context.Cause(ctx), c.mayStep()); err != nil { // judging takes a moment, in which a person may have stepped in
		return err
	}
	if k == nil {
		c.questions.apply(consent.Moved{})
		return nil
	}
	ruling := c.questions.judged(k, c.word())
	if a.entry.Permission = ruling.permission; ruling.approved {
		a.entry.ApprovedBy = c.owner.Member
	}
	return ruling.err
}

// handOver pauses for the person to do something on the page.
func (c *call) handOver(k *card) error {
	return c.questions.apply(consent.HandedOver{Question: k.question}, k).err
}

// ask hands the page to the person, with a request.
func (c *call) ask(step api.Step) error {
	k := newCard(api.Asked, strings.TrimSpace(step.Typed()))
	k.attempt = &attempt{step: step}
	return c.handOver(k)
}
