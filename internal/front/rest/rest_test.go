package rest

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/front/tools"
	"github.com/roombrowser/roombrowser/internal/testkit/toolstest"
)

// fixture takes a token for its member's name, and "host" for a host token.
type fixture struct {
	http.Handler
	dir     string
	events  chan Event
	revoked atomic.Bool
}

func newFixture(t *testing.T, service api.Service) *fixture {
	f := &fixture{dir: t.TempDir(), events: make(chan Event, 8)}
	isHost := func(r *http.Request) bool { return r.Header.Get("Authorization") == "Bearer host" }
	f.Handler = Handler(Config{
		Service:  service,
		IsHost:   isHost,
		Invite:   func(member, _ string) (string, error) { return "https://rb.test/invite/" + member, nil },
		Events:   func(context.Context, string) <-chan Event { return f.events },
		IsMember: func(r *http.Request) bool { return !isHost(r) && r.Header.Get("Authorization") != "Bearer " },
		Who: func(r *http.Request) (who api.Caller, err error) {
			member := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
			if member == "" || f.revoked.Load() {
				return who, errors.New("no token")
			}
			if isHost(r) {
				member, err = api.Name("member", r.Header.Get(MemberHeader))
			}
			return api.Caller{Member: member, Workspace: filepath.Join(f.dir, member)}, err
		},
	})
	return f
}

// send makes a request as "member", or as "host:member".
func (f *fixture) send(as, route string, body io.Reader) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(route, " ")
	token, member, _ := strings.Cut(as, ":")
	request := httptest.NewRequestWithContext(context.Background(), method, path, body)
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set(MemberHeader, member)
	response := httptest.NewRecorder()
	f.ServeHTTP(response, request)
	return response
}

func (f *fixture) expect(t *testing.T, as, route, body string, status int, part string) {
	t.Helper()
	if got := f.send(as, route, strings.NewReader(body)); got.Code != status || !strings.Contains(got.Body.String(), part) {
		t.Errorf("%s as %q: got %d %.300s, want %d with %s", route, as, got.Code, got.Body, status, part)
	}
}

func TestCalls(t *testing.T) {
	f := newFixture(t, toolstest.InTurn(
		api.Answer{Head: api.Head{Run: "r", Status: api.OK}, Page: "<<<page>>>", Screenshot: []byte("jpeg")},
		api.Answer{Head: api.Head{Status: api.NeedsHuman, Pause: api.Irreversible}, Question: &api.Question{ID: "q"}},
		api.Failure(api.Errorf(api.NotYours, "No.")),
		api.Failure(errors.New("disk full")),
	))
	f.expect(t, "maya", "POST /v1/view", `{"run":"r"}`, 200, `{"run":"r","status":"ok","page":"<<<page>>>","screenshot":"anBlZw=="}`)
	f.expect(t, "maya", "POST /v1/act", `{"run":"r","action":"reload"}`, 200, `{"status":"needs_human","pause":"irreversible"}`)
	f.expect(t, "maya", "POST /v1/find", `{"run":"r","what":"pay"}`, 403, `"error":"not_yours"`)
	f.expect(t, "maya", "POST /v1/close", ``, 500, `"error":"failed"`)
	f.expect(t, "maya", "POST /v1/open", `url=a`, 400, `"error":"bad_input"`)
	f.expect(t, "maya", "POST /v1/open", strings.Repeat(" ", tools.MaxArguments+1), 413, `"error":"limit"`)
	f.expect(t, "maya", "GET /v1/runs", ``, 200, `{"runs":[]}`)
	f.expect(t, "host", "GET /v1/runs", ``, 400, `not a member name`)
}

func TestOnlyAHostInvites(t *testing.T) {
	f := newFixture(t, new(toolstest.Service))
	f.expect(t, "maya", "POST /v1/invite", ``, 403, "host token")
	f.expect(t, "host:Maya", "POST /v1/invite", ``, 200, `{"url":"https://rb.test/invite/maya"}`)
}

func TestEveryDescribedRouteExistsAndNeedsAToken(t *testing.T) {
	f := newFixture(t, new(toolstest.Service))
	var description struct {
		Paths map[string]map[string]json.RawMessage
	}
	if err := json.Unmarshal(f.send("host", "GET /v1/openapi.json", nil).Body.Bytes(), &description); err != nil || len(description.Paths) != 16 {
		t.Fatalf("%d paths, %v", len(description.Paths), err)
	}
	for path, methods := range description.Paths {
		delete(methods, "parameters")
		for method := range methods {
			f.expect(t, "", strings.ToUpper(method)+" "+path, ``, 401, `"status":"error"`)
		}
	}
	if act := string(description.Paths["/v1/act"]["post"]); !strings.Contains(act, string(tools.Act.Schema())) {
		t.Errorf("/v1/act lacks the tool's schema: %s", act)
	}
}

func TestFiles(t *testing.T) {
	f := newFixture(t, new(toolstest.Service))
	f.expect(t, "maya", "PUT /v1/files/in/r%C3%A9sum%C3%A9.html", "one", 201, `{"file":"in/résumé.html","size":3}`)
	f.expect(t, "maya", "PUT /v1/files/in/r%C3%A9sum%C3%A9.html", "two", 200, `"size":3`)
	f.expect(t, "maya", "GET /v1/files/in/r%C3%A9sum%C3%A9.html", "", 200, "two")
	f.expect(t, "linh", "GET /v1/files/in/r%C3%A9sum%C3%A9.html", "", 404, "not_found")
	f.expect(t, "maya", "GET /v1/files/in", "", 404, "not_found")
	f.expect(t, "maya", "PUT /v1/files/in", "a", 400, "in the way")
	for _, path := range []string{"", ".env", "in/.git/config", "%2e%2e/maya/in/a", "in%2f..%2f..%2fa", "%2fa", "a%00b"} {
		f.expect(t, "linh", "GET /v1/files/"+path, "", 400, "bad_input")
		f.expect(t, "linh", "PUT /v1/files/"+path, "a", 400, "bad_input")
	}
	header := f.send("maya", "GET /v1/files/in/r%C3%A9sum%C3%A9.html", nil).Header()
	if !strings.HasPrefix(header.Get("Content-Disposition"), "attachment") || header.Get("Content-Security-Policy") != "sandbox" {
		t.Errorf("a site's file could run in the engine's origin: %v", header)
	}
}

func TestLinksDoNotLeadOutOfTheWorkspace(t *testing.T) {
	f := newFixture(t, new(toolstest.Service))
	f.expect(t, "maya", "PUT /v1/files/a", "private", 201, "")
	f.expect(t, "linh", "PUT /v1/files/b", "", 201, "")
	if err := os.Symlink(filepath.Join(f.dir, "maya"), filepath.Join(f.dir, "linh", "link")); err != nil {
		t.Fatal(err)
	}
	f.expect(t, "linh", "GET /v1/files/link/a", "", 404, "not_found")
	f.expect(t, "linh", "PUT /v1/files/link/a", "changed", 400, "bad_input")
	f.expect(t, "maya", "GET /v1/files/a", "", 200, "private")
}

func TestFailedPutChangesNothing(t *testing.T) {
	f := newFixture(t, new(toolstest.Service))
	f.expect(t, "maya", "PUT /v1/files/a", "whole", 201, "")
	f.send("maya", "PUT /v1/files/a", io.MultiReader(strings.NewReader("ha"), iotest.ErrReader(io.ErrUnexpectedEOF)))
	if got := f.send("maya", "PUT /v1/files/a", strings.NewReader(strings.Repeat("a", maxFile+1))); got.Code != 413 {
		t.Errorf("a large file: %d", got.Code)
	}
	f.expect(t, "maya", "GET /v1/files/a", "", 200, "whole")
	if left, _ := os.ReadDir(filepath.Join(f.dir, "maya")); len(left) != 1 {
		t.Errorf("left behind: %v", left)
	}
}

func TestEventsReachOnlyTheirMemberAndTheHost(t *testing.T) {
	for as, want := range map[string]int{"maya": 1, "host:maya": 1, "host": 2, "noor": 0} {
		f := newFixture(t, new(toolstest.Service))
		f.events <- Event{Event: api.Event{Type: api.RunOpened, Member: "maya"}}
		f.events <- Event{Event: api.Event{Type: api.RunOpened, Member: "linh"}}
		close(f.events)
		stream := f.send(as, "GET /v1/events", nil).Body.String()
		if got := strings.Count(stream, "event: run.opened\ndata: {"); got != want {
			t.Errorf("%s heard %d events, want %d:\n%s", as, got, want, stream)
		}
	}
}

func TestRevokingATokenEndsItsStream(t *testing.T) {
	f := newFixture(t, new(toolstest.Service))
	server := httptest.NewServer(f)
	defer server.Close()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+"/v1/events", nil)
	request.Header.Set("Authorization", "Bearer maya")
	response, err := server.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	f.revoked.Store(true)
	f.events <- Event{Event: api.Event{Type: api.RunStep, Member: "maya"}}
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "event:") {
			t.Fatalf("after the revocation: %s", lines.Text())
		}
	}
}

func TestMembersTokenReachesNoRouteOfABots(t *testing.T) {
	f := newFixture(t, new(toolstest.Service))
	for _, route := range []string{
		"GET /v1/pauses", "GET /v1/runs/r/pause", "POST /v1/runs/r/answer", "GET /v1/runs/r/replay", "GET /v1/runs/r/guide", "GET /v1/pairings", "POST /v1/pairings",
	} {
		f.expect(t, "maya", route, `{"id":"q","approve":true}`, 403, "host token")
		f.expect(t, "maya:linh", route, `{"id":"q","approve":true}`, 403, "host token")
	}
}

func TestUnclearAnswerAnswersNothing(t *testing.T) {
	f := newFixture(t, nil) // a call of the service would panic
	for _, body := range []string{``, `{"id":"q"}`, `{"approve":true}`, `{"id":"q","approve":"yes"}`, `{"id":"q","approve":true,"scop":"run"}`} {
		f.expect(t, "host:maya", "POST /v1/runs/r/answer", body, 400, "bad_input")
	}
	f.expect(t, "host", "POST /v1/runs/r/answer", `{"id":"q","approve":true}`, 400, "member")
}

func TestSchemasFitOpenAPI30AndMayGrow(t *testing.T) {
	schemas, _ := json.Marshal(describeRoutes()["components"])
	for _, unfit := range []string{`"null"`, `"type":[`, `additionalProperties`} {
		if strings.Contains(string(schemas), unfit) {
			t.Errorf("the schemas hold %s", unfit)
		}
	}
	if want := `"picture":{"type":"string","format":"byte"}`; !strings.Contains(string(schemas), want) {
		t.Errorf("the schemas lack %s: %s", want, schemas)
	}
}
