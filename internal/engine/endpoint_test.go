//go:build unix

package engine_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/launch"
	"github.com/roombrowser/roombrowser/internal/testkit/launchtest"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

// ownChrome is a Chromium that somebody else started, with a debugging port and a tab of theirs.
type ownChrome struct {
	client
	port string
}

func startOwnChrome(t *testing.T, theirPage string) ownChrome {
	t.Helper()
	options := launchtest.TestOptions(t.TempDir())
	options.Args = append(options.Args, "--remote-debugging-port=0")
	process, err := launch.Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = process.Transport.Close()
		<-process.Done()
	})
	var port string
	producttest.Eventually(t, "Chrome's port", func() (whole bool) {
		text, _ := os.ReadFile(filepath.Join(options.Profile, "DevToolsActivePort"))
		port, _, whole = strings.Cut(string(text), "\n")
		return whole
	})
	chrome := ownChrome{client{t: t, base: "http://127.0.0.1:" + port}, port}
	chrome.do(http.MethodPut, "/json/new?"+theirPage, "")
	producttest.Eventually(t, "their page", func() bool { return len(chrome.tabs()) == 1 && strings.HasSuffix(chrome.tabs()[0], "/who") })
	return chrome
}

// tabs lists the id and address of each tab.
func (c ownChrome) tabs() (tabs []string) {
	var targets []struct{ ID, Type, URL string }
	if err := json.Unmarshal([]byte(c.do(http.MethodGet, "/json/list", "").body), &targets); err != nil {
		c.t.Fatal(err)
	}
	for _, target := range targets {
		if target.Type == "page" {
			tabs = append(tabs, target.ID+" "+target.URL)
		}
	}
	return tabs
}

func TestEachMemberHasTheirOwnEndpointAndGetsItBackAsItWas(t *testing.T) {
	t.Parallel()
	p, site := producttest.New(t), newShop(t)
	chromes := []ownChrome{startOwnChrome(t, site.url+"/set/first"), startOwnChrome(t, site.url+"/set/second")}
	before := [][]string{chromes[0].tabs(), chromes[1].tabs()}
	asItWas := func(i int) {
		t.Helper()
		producttest.Eventually(t, "their tabs, as they were", func() bool { return slices.Equal(chromes[i].tabs(), before[i]) })
	}

	// Members named after ports stand in for a scheduler's host names.
	const pattern = "http://127.0.0.1:{member}"
	server, base := p.Serve("--endpoint", pattern)
	first, second := clientFor(t, p, base, "--member", chromes[0].port), clientFor(t, p, base, "--member", chromes[1].port)
	shows(t, first.open(site.url+"/who"), "who=first")
	shows(t, second.open(site.url+"/who"), "who=second")
	producttest.WantError(t, first.open("http://localhost:"+chromes[1].port+"/json/list"), api.BlockedSite)
	producttest.WantOK(t, first.call("close", "{}"))
	asItWas(0)

	kill(t, server.Process.Pid)
	if tabs := chromes[1].tabs(); !slices.Contains(tabs, before[1][0]) {
		t.Fatalf("after a crash their tabs are %v", tabs)
	}
	_, second.base = p.Serve("--endpoint", pattern)
	shows(t, second.open(site.url+"/who"), "who=second")
	p.OK("stop")
	asItWas(1)

	_, base = p.Serve("--endpoint", chromes[0].base)
	first.base, second.base = base, base
	shows(t, first.open(site.url+"/who"), "who=first")
	producttest.WantError(t, second.with("Roombrowser-Room: new").open(site.url), api.NotYours)
}
