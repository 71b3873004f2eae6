package chrome

import (
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"
)

// Dialog is something that Chrome itself asks.
type Dialog struct {
	Kind    string // alert, confirm, prompt, beforeunload or Credentials
	Message string
	Default string
}

// Kinds of Dialog that need more than an answer.
const (
	Confirm     = "confirm"
	Credentials = "credentials" // an HTTP challenge
)

type openDialog struct {
	Dialog
	session    *Session
	challenges []fetch.RequestID // several requests may wait for the same credentials
}

func (t *Tab) followDialogs(s *Session) {
	On(s, page.JavascriptDialogOpening, func(e page.EventJavascriptDialogOpening) {
		dialog := Dialog{Kind: string(e.Type), Message: e.Message, Default: e.DefaultPrompt}
		if t.setup.Events != nil && t.setup.Events.Asked(t, dialog) {
			Send(s, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
			return
		}
		t.setDialog(func() { t.dialog = &openDialog{Dialog: dialog, session: s} })
	})
	On(s, page.JavascriptDialogClosed, func(page.EventJavascriptDialogClosed) {
		t.setDialog(func() {
			if t.dialog != nil && t.dialog.Kind != Credentials {
				t.dialog = nil
			}
		})
	})
}

// challenged turns an HTTP challenge into a dialog. One for a picture or a script is refused, so that the page loads.
func (t *Tab) challenged(s *Session, e fetch.EventAuthRequired) {
	asks := e.ResourceType == "Document" || e.ResourceType == "XHR" || e.ResourceType == "Fetch"
	t.setDialog(func() {
		if asks && t.dialog == nil {
			t.dialog = &openDialog{Dialog: Dialog{Kind: Credentials, Message: e.AuthChallenge.Origin + " " + e.AuthChallenge.Realm}, session: s}
		}
		if asks && t.dialog.Kind == Credentials && t.dialog.session == s {
			t.dialog.challenges = append(t.dialog.challenges, e.RequestID)
			return
		}
		Send(s, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: &fetch.AuthChallengeResponse{Response: "CancelAuth"}})
	})
}

func (t *Tab) setDialog(change func()) {
	t.update(change)
	if t.setup.Events != nil {
		t.setup.Events.Changed(t)
	}
}

// Answer answers the open dialog, if there is one. text is a prompt's answer, or the password that goes with user.
// Events.Changed follows from another goroutine, so the caller may hold a lock that it takes.
func (t *Tab) Answer(accept bool, user, text string) {
	if t.setup.Events != nil {
		defer func() { go t.setup.Events.Changed(t) }()
	}
	t.update(func() {
		d := t.dialog
		if d == nil {
			return
		}
		t.dialog = nil
		if d.Kind == "beforeunload" {
			delete(t.traffic.pending, navigationOf(t.mainID()))
			if accept {
				t.expect(t.mainID(), "")
			}
		}
		if d.Kind != Credentials {
			Send(d.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: accept, PromptText: text})
			return
		}
		response := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
		if accept {
			response = &fetch.AuthChallengeResponse{Response: "ProvideCredentials", Username: user, Password: text}
		}
		for _, id := range d.challenges {
			Send(d.session, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: id, AuthChallengeResponse: response})
		}
	})
}
