package run

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"strings"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/find"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/judge/site"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/signin"
	"github.com/roombrowser/roombrowser/view"
)

var errSignInRefused = api.Errorf(api.Declined, "The site still asks for the password. Check user, and the variable that password_env names.")

// scriptedSignIn ends a sign-in: by filling it in if args name a user, else by pausing for the person.
func (c *call) scriptedSignIn(ctx context.Context, args api.ScriptArgs) (skipped bool, err error) {
	page, err := c.look(ctx, glimpse)
	paused := c.pages.isSigningIn()
	switch {
	case err != nil && (!paused || args.User == ""):
		return false, err
	case !paused && page.SignIn() == signin.No && !page.HasSignInBox():
		return true, nil
	case args.User == "": // neither a box nor the owner's own server raises a pause
		return false, c.ask(api.Step{Action: api.Ask, Text: new("Sign in, then continue.")})
	}
	if err := c.mayStep(); err != nil {
		return false, err
	}
	c.pictures.awaitFixed(ctx)
	c.secrets.learnPassword(args.Password)
	c.masks.hideInLines(regexp.MustCompile("=" + regexp.QuoteMeta(url.QueryEscape(args.Password)))) // a form may put it in the address
	s := signingIn{call: c, args: args}
	if err := c.poll(ctx, args.Timeout, func() error { return s.advance(ctx) }); err != nil {
		return false, err
	}
	if _, err := c.look(ctx, glimpse); err != nil { // such as a second factor, which is the person's
		return false, err
	}
	return false, c.recordSight(ctx, cmp.Or(args.Caption, "Signed in"), args.Caption)
}

// signingIn is a scripted sign-in under way. The password is sent once at most, so a wrong one locks no account.
type signingIn struct {
	*call
	args api.ScriptArgs

	sentUser, sentPassword bool
}

// advance does the next part of the sign-in. It returns nil when there is nothing more that it can do.
func (s *signingIn) advance(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	tab, err := s.tabs.Need()
	if err != nil {
		return err
	}
	if dialog := tab.Now().Dialog; dialog != nil {
		return s.answerChallenge(ctx, tab, dialog)
	}
	page, judged, err := s.pages.survey(ctx, tab, view.Extent{})
	if err != nil || judged.verdict == signin.No && !page.HasSignInBox() {
		return err
	}
	user, password := page.SignInFields()
	switch {
	case password != 0 && s.sentPassword:
		return notYet{errSignInRefused}
	case s.sentPassword:
		return nil
	case password == 0 && (user == 0 || s.sentUser):
		return notYet{} // its form may yet come; if not, it is the person's
	}
	if err := s.send(ctx, func(ctx context.Context) error { return s.fill(ctx, tab, page, user, password) }); err != nil {
		return err
	}
	return s.advance(ctx)
}

func (s *signingIn) answerChallenge(ctx context.Context, tab *chrome.Tab, dialog *chrome.Dialog) error {
	origin, _, _ := strings.Cut(dialog.Message, " ")
	switch {
	case dialog.Kind != chrome.Credentials:
		return errDialog
	case s.sentPassword:
		return errSignInRefused
	}
	if err := s.checkOrigin(origin); err != nil {
		return err
	}
	s.sentPassword = true
	if err := s.send(ctx, func(context.Context) error {
		tab.Answer(true, s.args.User, s.args.Password)
		return nil
	}); err != nil {
		return err
	}
	return s.advance(ctx)
}

// send gives input that the owner has ordered by writing the step, and lets the page settle.
func (s *signingIn) send(ctx context.Context, input func(context.Context) error) error {
	a := loading(journal.Step{}, nil)
	a.ordered = true
	_, err := s.wire.watch(ctx, a, func(ctx context.Context) error {
		if err := input(ctx); err != nil && !movedOn(err) {
			return err
		}
		_, err := s.settle(ctx, nil)
		return err
	})
	return err
}

func (s *signingIn) fill(ctx context.Context, tab *chrome.Tab, page *view.Page, user, password int) error {
	var last *act.Plan
	for _, field := range []struct {
		number int
		text   string
		sent   *bool
	}{{user, s.args.User, &s.sentUser}, {password, s.args.Password, &s.sentPassword}} {
		if field.number == 0 || *field.sent {
			continue
		}
		plan, err := act.Prepare(ctx, tab, s.reader, api.Step{Action: api.Type, Element: field.number, Text: &field.text}, nil)
		if err == nil {
			err = s.checkField(ctx, plan)
		}
		if err != nil {
			return err
		}
		last, *field.sent = plan, true
		if err := plan.Do(ctx); err != nil {
			return err
		}
	}
	submit := api.Step{Action: api.Press, Key: "Enter", Element: last.Control.Number}
	if button := signInButton(page); button != 0 && last.Evidence.Control.Form == nil { // then Enter may do nothing
		submit = api.Step{Action: api.Click, Element: button}
	}
	plan, err := act.Prepare(ctx, tab, s.reader, submit, nil)
	if err != nil {
		return err
	}
	return plan.Do(ctx)
}

func signInButton(page *view.Page) int {
	candidates, numbers := page.Candidates()
	for _, what := range []string{"sign in button", "continue button", "next button", "submit button"} {
		if i, _ := find.Pick(what, candidates); i >= 0 {
			return numbers[i]
		}
	}
	return 0
}

// checkField makes sure that the page, the field's frame and its form's target are all of the step's origin.
func (s *signingIn) checkField(ctx context.Context, plan *act.Plan) error {
	var frame string
	err := plan.Control.Frame.Call(ctx, &frame, "ownOrigin")
	if err = cmp.Or(err, s.checkOrigin(plan.Evidence.URL), s.checkOrigin(frame)); err != nil {
		return err
	}
	if form := cmp.Or(plan.Evidence.Submitter.Form, plan.Evidence.Control.Form); form != nil && webAddress(form.Action) != nil {
		return s.checkOrigin(form.Action)
	}
	return nil
}

func (s *signingIn) checkOrigin(address string) error {
	if want := plainOrigin(s.args.URL); plainOrigin(address) != want || want == "" {
		return api.Errorf(api.Declined, "The password is for %s only, and this sign-in belongs to %s, so it was not given. If that is the right one, name it in sign_in.",
			originOf(s.args.URL), cmp.Or(originOf(address), "no origin"))
	}
	return nil
}

// plainOrigin is equal for every spelling of an origin.
func plainOrigin(address string) string {
	u := webAddress(address)
	if u == nil {
		return ""
	}
	return u.Scheme + " " + site.Canonical(u.Hostname()) + " " + site.Port(u)
}
