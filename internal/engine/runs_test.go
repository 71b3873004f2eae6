package engine_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

func TestRunsAreFoundByMemberAndRoom(t *testing.T) {
	t.Parallel()
	p, site := producttest.Shared(t), newShop(t)
	me := userOf(t, p)
	elsewhere, stranger := me.in(me.Room+" too"), me.named("stranger")
	run := me.open(site.url).Head.Run
	if again := me.open(site.url).Head.Run; again != run {
		t.Errorf("the room's run changed from %s to %s", run, again)
	}

	shows(t, elsewhere.view(run), "Count 0")
	producttest.WantError(t, elsewhere.view(""), api.UnknownRun)
	producttest.WantError(t, stranger.view(""), api.UnknownRun)
	producttest.WantError(t, stranger.view(run), api.NotYours)
	producttest.WantError(t, p.Link.Close(t.Context(), stranger.Caller, api.CloseArgs{Run: run}), api.NotYours)
	if err := p.Link.Reply(t.Context(), stranger.Caller, api.Reply{Run: run, Approve: true}); api.CodeOf(err) != api.NotYours {
		t.Errorf("a stranger's reply: %v", err)
	}
	if runs, err := p.Link.Runs(t.Context(), stranger.Caller); len(runs) > 0 || err != nil {
		t.Errorf("a stranger's runs: %v, %v", runs, err)
	}

	elsewhere.Workspace = t.TempDir()
	closed := producttest.WantOK(t, p.Link.Close(t.Context(), elsewhere.Caller, api.CloseArgs{Run: run})).Head
	if closed.Workspace != p.Workspace || len(p.File(closed.Closed[0].Replay)) == 0 {
		t.Errorf("the run did not keep its workspace: %+v", closed)
	}
	producttest.WantError(t, me.view(run), api.UnknownRun)
	shows(t, p.Link.Close(t.Context(), me.Caller, api.CloseArgs{}), `"closed":[]`)
	producttest.WantError(t, p.Link.Close(t.Context(), me.Caller, api.CloseArgs{GIF: true}), api.UnknownRun)
}

func TestRunKeepsItsProfileAndPolicy(t *testing.T) {
	t.Parallel()
	p, site := producttest.Shared(t), newShop(t)
	me := userOf(t, p)
	me.Policy.BlockSites = []string{"a.test", "b.test"}
	me.open(site.url)
	for _, change := range []func(*user){
		func(u *user) { u.Profile = "work" },
		func(u *user) { u.Ephemeral = true },
		func(u *user) { u.Policy.ChatApproval = true },
		func(u *user) { u.Policy.BlockSites = nil },
	} {
		changed := me
		change(&changed)
		producttest.WantError(t, changed.tryOpen(site.url), api.BadInput)
	}
	me.Profile, me.Policy.BlockSites = "Default", []string{"B.test", "a.test"}
	me.open(site.url)
}

func TestFirstOpenThatFailsLeavesNoRun(t *testing.T) {
	t.Parallel()
	p, site := producttest.New(t), newShop(t)
	me := userOf(t, p)
	me.Browser.Path = filepath.Join(t.TempDir(), "no-chrome")
	me.Policy.BlockSites = []string{"blocked.localhost"}
	for url, code := range map[string]api.Code{
		"file:///nothing":           api.BadInput,
		"http://blocked.localhost/": api.BlockedSite,
		wake(t, p).URL:              api.BlockedSite,
		site.url:                    api.BrowserGone,
	} {
		answer := me.tryOpen(url)
		producttest.WantError(t, answer, code)
		if answer.Head.Run != "" || answer.Head.Live != "" {
			t.Errorf("%s names a run: %s", url, answer.Text())
		}
	}
	if runs := p.Status().Runs; len(runs) > 0 {
		t.Errorf("left %+v", runs)
	}
	wantEmpty(t, p.Home.Journals())
}

func TestCancelledCallFreesItsRun(t *testing.T) {
	t.Parallel()
	p, site := producttest.Shared(t), newShop(t)
	me := userOf(t, p)
	me.open(site.url)
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	producttest.WantError(t, p.Link.Act(ctx, me.Caller, api.ActArgs{Step: api.Step{Action: api.Wait, Text: new("never shown")}}), api.Timeout)

	ctx, cancel = context.WithTimeout(t.Context(), 30*time.Second) // the wait would hold the run for 45
	defer cancel()
	shows(t, p.Link.View(ctx, me.Caller, api.ViewArgs{}), "Count 0")
}

func TestLimitsAndEphemeralProfiles(t *testing.T) {
	t.Parallel()
	p, site := producttest.New(t), newShop(t)
	p.Serve("--max-member-runs", "2", "--max-browsers", "1")
	me := userOf(t, p)
	me.open(site.url + "/set/lasting")
	second := me.in("second")
	second.Browser.Args = append(second.Browser.Args, "--lang=de")
	shows(t, second.open(site.url), "another --chrome")
	shows(t, me.in("third").tryOpen(site.url), "--max-member-runs")
	shows(t, me.named("maya").tryOpen(site.url), "--max-browsers")
	me.close()
	second.close()

	blank := me
	blank.Ephemeral = true
	shows(t, blank.open(site.url+"/who"), "Cookie ()") // the idle Chrome has made room
	if browsers := p.Status().Browsers; len(browsers) != 1 || !browsers[0].Ephemeral {
		t.Errorf("the browsers are %+v", browsers)
	}
	blank.close()
	if browsers := p.Status().Browsers; len(browsers) > 0 {
		t.Errorf("left %+v", browsers)
	}
	wantEmpty(t, p.Home.Scratch())
}

func TestForgottenRunIsClosedAndItsChromeEnds(t *testing.T) {
	t.Parallel()
	p, site := producttest.New(t), newShop(t)
	p.Serve("--idle-run", "500ms", "--idle-browser", "500ms", "--idle-engine", "500ms")
	run := userOf(t, p).open(site.url).Head.Run
	producttest.Eventually(t, "the end of the run and its Chrome", func() bool {
		status := p.Status()
		return len(status.Runs)+len(status.Browsers) == 0
	})
	if _, err := os.Stat(filepath.Join(p.Workspace, "browser-runs", run+".html")); err != nil {
		t.Error(err)
	}
	wantEmpty(t, p.Home.Journals())
	if !p.Status().Running {
		t.Error("serve ended by itself")
	}
}
