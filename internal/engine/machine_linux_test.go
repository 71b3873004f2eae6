package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

// A limit of zero on the size of the engine's files stands in for a full disk: each write fails.
func TestFullDiskIsNamedAndLosesNoStep(t *testing.T) {
	t.Parallel()
	p, site := producttest.New(t), newShop(t)
	me := userOf(t, p)
	page := me.open(site.url)
	pid := p.Status().PID
	var usual unix.Rlimit
	if err := unix.Prlimit(pid, unix.RLIMIT_FSIZE, nil, &usual); err != nil {
		t.Fatal(err)
	}
	if err := unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Max: usual.Max}, nil); err != nil {
		t.Fatal(err)
	}

	shows(t, me.press(page, "Step up"), "disk space")
	shows(t, me.view(""), "Count 1")
	shows(t, me.in("other").tryOpen(site.url), "Free some space")
	producttest.WantError(t, p.Link.Close(t.Context(), me.Caller, api.CloseArgs{}), api.Internal)

	if err := unix.Prlimit(pid, unix.RLIMIT_FSIZE, &usual, nil); err != nil {
		t.Fatal(err)
	}
	if replay := string(p.File(me.close().Replay)); !strings.Contains(replay, "Step up") {
		t.Error("the replay lost the step")
	}
	wantEmpty(t, p.Home.Journals())
}

func TestOwnersViewOpensOnceAtAPauseThatTheFrontCannotSettle(t *testing.T) {
	t.Parallel()
	p, site := producttest.New(t), newShop(t)
	bin := t.TempDir()
	opened := filepath.Join(bin, "opened")
	if err := os.WriteFile(filepath.Join(bin, "xdg-open"), []byte("#!/bin/sh\necho \"$1\" >> '"+opened+"'\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	// The engine believes in a display; Chrome's own flag spares it the need for one.
	p.Env = append(p.Env, "PATH="+bin+":"+os.Getenv("PATH"), "DISPLAY=unused")
	p.Serve()
	me := userOf(t, p)
	me.Browser.Headless, me.Browser.Args = false, append(me.Browser.Args, "--headless")

	asking := me.in("can ask")
	asking.CanAsk = true
	shows(t, asking.press(asking.open(site.url+"/cart"), "Pay now"), "irreversible")
	cart := me.open(site.url + "/cart")
	shows(t, me.press(cart, "Pay now"), "irreversible")
	shows(t, me.press(cart, "Pay now"), "irreversible")

	var links []string
	producttest.Eventually(t, "the owner's view", func() bool {
		text, _ := os.ReadFile(opened)
		links = strings.Fields(string(text))
		return len(links) > 0
	})
	if len(links) != 1 || !strings.Contains(links[0], filepath.Base(cart.Head.Live)) {
		t.Fatalf("opened %v for the run at %s", links, cart.Head.Live)
	}
	if joined := (client{t: t}).do("POST", links[0], ""); !strings.Contains(joined.body, `"key"`) {
		t.Errorf("the link gave %+v", joined)
	}
}
