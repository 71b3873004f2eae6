package engine_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

// client calls a team server. Its headers are "Name: value".
type client struct {
	t       *testing.T
	base    string
	headers []string
}

func clientFor(t *testing.T, p *producttest.Product, base string, tokenFlags ...string) client {
	t.Helper()
	return client{t, base, []string{"Authorization: Bearer " + p.OK(append([]string{"token"}, tokenFlags...)...)}}
}

func (c client) with(header string) client {
	c.headers = append([]string{header}, c.headers...)
	return c
}

type received struct {
	status int
	header http.Header
	body   string
}

func (c client) do(method, path, body string) received {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.base+path, strings.NewReader(body))
	if err != nil {
		c.t.Fatal(err)
	}
	for _, header := range c.headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Add(name, value)
	}
	request.Host, request.Close = request.Header.Get("Host"), true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return received{response.StatusCode, response.Header, string(text)}
}

func (c client) call(verb, arguments string, values ...any) api.Answer {
	c.t.Helper()
	body := []byte(c.do(http.MethodPost, "/v1/"+verb, fmt.Sprintf(arguments, values...)).body)
	var answer api.Answer
	if json.Unmarshal(body, &answer) != nil || json.Unmarshal(body, &answer.Head) != nil {
		c.t.Fatalf("%s answered %s", verb, body)
	}
	return answer
}

func (c client) open(url string) api.Answer { return c.call("open", `{"url":%q}`, url) }

func TestTeamServerKeepsMembersApart(t *testing.T) {
	t.Parallel()
	p, site := producttest.New(t), newShop(t)
	_, base := p.Serve()
	maya, bot := clientFor(t, p, base, "--member", "maya"), clientFor(t, p, base, "--host", "bot")
	linh := bot.with("Roombrowser-Member: Linh")

	run := producttest.WantOK(t, maya.open(site.url+"/set/maya-cookie?token=secret-in-address")).Head.Run
	shows(t, linh.open(site.url+"/who"), "Cookie ()")
	shows(t, bot.with("Roombrowser-Member: maya").call("view", `{"run":%q}`, run), "who=maya-cookie")
	producttest.WantError(t, linh.call("view", `{"run":%q}`, run), api.NotYours)
	producttest.WantError(t, maya.with("Roombrowser-Member: linh").open(site.url), api.NotYours)
	producttest.WantError(t, bot.open(site.url), api.BadInput)
	producttest.WantError(t, bot.with("Roombrowser-Member: ../maya").open(site.url), api.BadInput)
	producttest.WantError(t, maya.with("Roombrowser-Room: other").call("close", `{"gif":true}`), api.UnknownRun)
	producttest.WantError(t, maya.open(strings.Replace(base, "127.0.0.1", "localhost", 1)+"/healthz"), api.BlockedSite)

	if front := (client{t: t, base: base}).do("GET", "/", ""); front.status != 200 || strings.Contains(front.body, run) {
		t.Errorf("the front page gave a stranger %+v", front)
	}

	head := producttest.WantOK(t, maya.call("close", `{"gif":true}`)).Head
	closed := head.Closed[0]
	if head.Workspace != filepath.Join(p.Workspace, "members", "maya") {
		t.Errorf("maya's workspace is %s", head.Workspace)
	}
	if own, other := maya.do("GET", "/v1/files/"+closed.Replay, ""), linh.do("GET", "/v1/files/"+closed.Replay, ""); own.status != 200 || other.status != 404 {
		t.Errorf("the replay gave its owner %d, and another member %d", own.status, other.status)
	}
	checkLinks(t, closed)

	log, _ := os.ReadFile(p.Home.Log())
	for _, secret := range []string{maya.headers[0][len("Authorization: Bearer "):], "secret-in-address", "maya-cookie"} {
		if strings.Contains(string(log), secret) {
			t.Errorf("the log holds %s", secret)
		}
	}
	p.OK("revoke", "--member", "maya")
	if status := maya.do("GET", "/v1/runs", "").status; status != http.StatusUnauthorized {
		t.Errorf("a revoked token got %d", status)
	}
}

// checkLinks follows a closed run's links as someone in the chat does, with no token.
func checkLinks(t *testing.T, closed api.Closed) {
	t.Helper()
	anyone := client{t: t}
	replay := anyone.do("GET", closed.ReplayURL, "")
	policy := strings.Join(replay.header.Values("Content-Security-Policy"), ";")
	if replay.status != 200 || !strings.Contains(policy, "sandbox") || strings.Contains(policy, "allow-same-origin") {
		t.Errorf("the replay came with %d and %v", replay.status, replay.header)
	}
	folder, guide := path.Split(closed.GIFURL)
	if !strings.Contains(replay.body, guide) || !strings.HasPrefix(closed.ReplayURL, folder) {
		t.Errorf("the replay's link does not lead to %s", closed.GIFURL)
	}
	if kind := anyone.do("GET", closed.GIFURL, "").header.Get("Content-Type"); kind != "image/gif" {
		t.Errorf("the guide is %s", kind)
	}
	for _, wrong := range []string{folder + ".gitignore", folder + "..%2Fdownloads", strings.TrimSuffix(folder, "/") + "A/" + guide} {
		if status := anyone.do("GET", wrong, "").status; status != http.StatusNotFound {
			t.Errorf("%s gave %d", wrong, status)
		}
	}
}

func TestPublicServer(t *testing.T) {
	t.Parallel()
	p, site := producttest.New(t), newShop(t)
	const public = "https://rooms.localhost/browser"
	_, base := p.Serve("--public-url", public+"/")
	if invitation := p.OK("invite"); !strings.HasPrefix(invitation, public+"/invite/") {
		t.Errorf("the invitation is %s", invitation)
	}
	maya := clientFor(t, p, base, "--member", "maya")
	producttest.WantError(t, maya.with("Host: rooms.localhost").open(site.url), api.BlockedSite)

	for _, path := range []string{"/healthz", "/mcp", "/v1/runs", "/live/x", "/invite/x", "/records/x/y", "/nothing"} {
		for header, want := range map[string]int{"Host: other.localhost": 421, "Origin: " + site.url: 403} {
			if got := maya.with(header).do("GET", path, ""); got.status != want || got.header.Get("X-Frame-Options") != "DENY" {
				t.Errorf("%s with %s gave %+v", path, header, got)
			}
		}
	}
	for _, path := range []string{"/reply", "/stop", "/token", "/v1/reply", "/v1/script"} {
		if status := maya.do("POST", path, "{}").status; status != http.StatusNotFound {
			t.Errorf("the local call %s gave %d over HTTP", path, status)
		}
	}
	if health := (client{t: t, base: base}).do("GET", "/browser/healthz", ""); health.status != 200 {
		t.Errorf("health: %+v", health)
	}
}
