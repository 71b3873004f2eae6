package run

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/testkit/launchtest"
)

var sharedChrome *chrome.Browser

func TestMain(m *testing.M) {
	profile, err := os.MkdirTemp("", "roombrowser-test-")
	if err == nil {
		err = zoomSite(profile)
	}
	if err == nil {
		sharedChrome, err = chrome.Launch(context.Background(), launchtest.TestOptions(profile))
	}
	if err != nil {
		log.Fatal(err)
	}
	m.Run()
	sharedChrome.Close()
	_ = os.RemoveAll(profile)
}

// stage is a run on a site of its own. Every *.localhost name reaches the site, and each is another site.
type stage struct {
	testing.TB
	run  *Run
	who  api.Caller
	mux  *http.ServeMux
	port int

	known string // every control line so far, newest first
	said  string // every answer so far

	mu       sync.Mutex
	requests []string
}

// Pages tell the server what happened to them with hit(), so that no test relies on the run's own word.
const prelude = `<!doctype html><meta charset=utf-8><script>const hit = (what) => fetch('/hit/' + encodeURIComponent(what))</script>`

// newStage serves pages by path, and testdata/pages for any other. "@other" in a page is that site's origin.
func newStage(t testing.TB, pages map[string]string, policy ...api.Policy) *stage {
	t.Helper()
	s := &stage{TB: t, mux: http.NewServeMux(), who: api.Caller{Member: "maya", Room: "test", Workspace: t.TempDir()}}
	if len(policy) > 0 {
		s.who.Policy = policy[0]
	}
	s.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		page, ok := pages[r.URL.Path]
		if !ok {
			file, _ := os.ReadFile(filepath.Join("..", "testdata", "pages", filepath.Base(r.URL.Path)+".html"))
			page = string(file)
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = fmt.Fprint(w, prelude, strings.ReplaceAll(page, "@other", s.origin("other")))
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, _, _ := strings.Cut(r.Host, ".")
		s.mu.Lock()
		s.requests = append(s.requests, r.Method+" "+host+" "+r.URL.Path)
		s.mu.Unlock()
		s.mux.ServeHTTP(w, r)
	}))
	s.port = server.Listener.Addr().(*net.TCPAddr).Port
	j, err := journal.Create(filepath.Join(t.TempDir(), "run"), journal.Header{Run: "run_0123456789abcdef", Started: time.Now(), Caller: s.who})
	if err != nil {
		t.Fatal(err)
	}
	s.run = New(Config{
		Journal: j, Live: "http://127.0.0.1/live/test", Notify: func(api.Event) {},
		Browser:   func(context.Context) (*chrome.Browser, error) { return sharedChrome, nil },
		Forbidden: func(u *url.URL) bool { return u.Hostname() == "engine.localhost" },
	})
	t.Cleanup(func() {
		s.run.Suspend()
		server.CloseClientConnections()
		server.Close()
	})
	return s
}

// onPage is a stage with one page, opened.
func onPage(t testing.TB, page string, policy ...api.Policy) *stage {
	t.Helper()
	s := newStage(t, map[string]string{"/": page}, policy...)
	s.ok(s.open("/"))
	return s
}

func (s *stage) origin(name string) string {
	return fmt.Sprintf("http://%s.localhost:%d", name, s.port)
}

func (s *stage) heard(answer api.Answer) api.Answer {
	if _, timed := s.TB.(*testing.B); timed {
		s.known = answer.Page + s.known[:min(len(s.known), 20_000)]
		return answer
	}
	s.known, s.said = answer.Page+"\n"+s.known, s.said+answer.Text()+"\n"
	s.Log(fence.Clip(answer.Text(), 1000))
	return answer
}

func (s *stage) open(path string) api.Answer {
	return s.heard(s.run.Open(s.Context(), s.who, api.OpenArgs{URL: s.origin("shop") + path}))
}

func (s *stage) view() api.Answer { return s.heard(s.run.View(s.Context(), s.who, api.ViewArgs{})) }

func (s *stage) act(step api.Step, then ...api.Step) api.Answer {
	return s.heard(s.run.Act(s.Context(), s.who, api.ActArgs{Step: step, Then: then}))
}

func (s *stage) confirm(step api.Step) api.Answer {
	return s.heard(s.run.Act(s.Context(), s.who, api.ActArgs{Step: step, Confirmed: true}))
}

// control is the number of the latest control whose name starts so.
func (s *stage) control(name string) int {
	s.Helper()
	match := regexp.MustCompile(`(?m)^\[(\d+)\] \S+ "` + regexp.QuoteMeta(name)).FindStringSubmatch(s.known)
	if match == nil {
		s.Fatalf("no control is called %q", name)
	}
	number, _ := strconv.Atoi(match[1])
	return number
}

func (s *stage) click(name string) api.Step {
	s.Helper()
	return api.Step{Action: api.Click, Element: s.control(name)}
}

func (s *stage) typing(name, text string) api.Step {
	s.Helper()
	return api.Step{Action: api.Type, Element: s.control(name), Text: &text}
}

func (s *stage) choice(name, option string) api.Step {
	s.Helper()
	return api.Step{Action: api.Select, Element: s.control(name), Option: option}
}

// ok insists on an ok answer that shows each of the texts.
func (s *stage) ok(answer api.Answer, shows ...string) api.Answer {
	s.Helper()
	if answer.Head.Status != api.OK {
		s.Fatalf("want ok, got %s", answer.Text())
	}
	for _, text := range shows {
		if !strings.Contains(answer.Text(), text) {
			s.Errorf("the answer does not show %q", text)
		}
	}
	return answer
}

func (s *stage) paused(answer api.Answer, kind api.Pause) api.Answer {
	s.Helper()
	if answer.Head.Pause != kind {
		s.Fatalf("want the pause %s, got %s", kind, answer.Text())
	}
	return answer
}

func (s *stage) failed(answer api.Answer, code api.Code) api.Answer {
	s.Helper()
	if answer.Head.Error != code {
		s.Fatalf("want the error %s, got %s", code, answer.Text())
	}
	return answer
}

// owner answers the open question as the owner would.
func (s *stage) owner(approve bool) {
	s.Helper()
	state, _ := s.run.State()
	if state.Pause == nil {
		s.Fatal("the owner is shown no question")
	}
	if err := s.run.Reply(api.Reply{ID: state.Pause.ID, Approve: approve}); err != nil {
		s.Fatal(err)
	}
}

// asked waits until the owner is asked to approve a step of that member's, or with "" of the agent's.
func (s *stage) asked(member string) (pause watch.Pause) {
	s.Helper()
	s.stateBecomes("the owner is asked", func(state watch.State) bool {
		i := slices.IndexFunc(state.Pauses, func(p watch.Pause) bool { return p.For == member && p.Scopes != nil })
		if i >= 0 {
			pause = state.Pauses[i]
		}
		return i >= 0
	})
	return pause
}

func (s *stage) answer(pause watch.Pause, approve bool) {
	s.Helper()
	if err := s.run.Answer(pause.ID, approve, ""); err != nil {
		s.Fatal(err)
	}
}

func (s *stage) count(prefix string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(s.requests), func(r string) bool { return !strings.HasPrefix(r, prefix) }))
}

// sent insists that the server has had that many requests that start so, such as "POST shop /pay".
func (s *stage) sent(prefix string, want int) {
	s.Helper()
	if want > 0 {
		s.eventually(prefix, func() bool { return s.count(prefix) >= want })
	}
	if got := s.count(prefix); got != want {
		s.Errorf("%d requests %q, want %d", got, prefix, want)
	}
}

func (s *stage) hit(what string) {
	s.Helper()
	s.sent("GET shop /hit/"+what, 1)
}

func (s *stage) eventually(what string, happened func() bool) {
	s.Helper()
	for end := time.Now().Add(15 * time.Second); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.Fatalf("never happened: %s; the server had %q", what, s.requests)
		}
	}
}

func (s *stage) neverSaid(text string) {
	s.Helper()
	if strings.Contains(s.said, text) {
		s.Errorf("an answer holds %q", text)
	}
}

// steps are the journal's, with every picture in.
func (s *stage) steps() []journal.Step {
	s.run.pictures.awaitAll(s.Context())
	return s.run.config.Journal.Steps()
}
