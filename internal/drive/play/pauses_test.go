package play_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/drive/play"
	"github.com/roombrowser/roombrowser/internal/drive/procedure"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

func checkout(t *testing.T) *job {
	t.Helper()
	j := newJob(t, map[string]string{"/": `<form method=post action=/pay onsubmit="return confirm('Sure?')"><button>Pay now</button></form>`})
	j.mux.HandleFunc("POST /pay", func(w http.ResponseWriter, _ *http.Request) {
		j.hit("paid")
		fmt.Fprint(w, "<h1>Thank you</h1>")
	})
	return j
}

const paying = "\n  - open: SITE\n  - click: Pay now\n  - assert: Thank you\n"

func TestWithNobodyThereAPauseEndsThePlay(t *testing.T) {
	j := checkout(t)
	if got := j.play(6, paying, "--wait", "200ms").Stderr; !strings.Contains(got, "/live/") {
		t.Errorf("no live link in %s", got)
	}
	if e := j.evidence().Error; e.Code != play.NeedsHuman || e.Pause != api.Irreversible || e.Step != 2 {
		t.Errorf("the evidence says %+v", e)
	}
	j.wantHits()
	j.play(0, paying, j.trust())
	j.wantHits("paid")
}

// terminal types its next answer at each prompt.
type terminal struct {
	answers []string
	lines   chan string
}

func (term *terminal) Write(text []byte) (int, error) {
	if strings.HasSuffix(string(text), " ") && len(term.answers) > 0 {
		term.lines <- term.answers[0]
		term.answers = term.answers[1:]
	}
	return len(text), nil
}

func TestTheOwnerAnswersAtTheTerminal(t *testing.T) {
	j := checkout(t)
	j.write("\n  - open: SITE\n  - ask: Look it over\n  - click: Pay now\n  - dialog: accept\n  - assert: Thank you\n")
	p, err := procedure.Load(filepath.Join(j.Workspace, "job.yaml"), nil)
	if err != nil {
		t.Fatal(err)
	}
	answer := func(answers ...string) *play.Failure {
		term := &terminal{answers, make(chan string, 2)}
		term.lines <- "y" // typed ahead, so it answers nothing
		owner := play.Owner{Service: j.Link, Who: j.Caller(), Out: term, Lines: term.lines, Wait: time.Minute}
		e, err := play.Play(t.Context(), p, play.Options{Owner: owner, Scripter: j.Link, Out: j.Workspace, Progress: io.Discard})
		if err != nil {
			t.Fatal(err)
		}
		return e.Error
	}
	if failure := answer("", "n"); failure == nil || failure.Code != api.Declined || failure.Step != 3 {
		t.Errorf("after a no: %+v", failure)
	}
	j.wantHits()
	if failure := answer("done", "perhaps", "Y"); failure != nil {
		t.Errorf("after a yes: %+v", failure)
	}
	j.wantHits("paid")
}

func TestScriptedSignIn(t *testing.T) {
	const password = "hunter2-marker"
	const fields = `<input name=user aria-label=User><input name=p type=password aria-label=Password>`
	other, _ := producttest.Site(t, map[string]string{"/": `<title>Sign in</title><form>` + fields + `<button>Sign in</button></form>`})
	j := newJob(t, map[string]string{
		"/":       `<a href=/get>My account</a>`,
		"/get":    `<title>Sign in</title><form action=/home>` + fields + `<button>Sign in</button></form>`,
		"/box":    `<title>News</title><aside><form action=/home>` + fields + `<button>Sign in</button></form></aside><main><h1>News</h1>` + strings.Repeat("<p>A long story goes on here.", 60),
		"/abroad": `<title>Sign in</title><form method=post action="` + other + `">` + fields + `<button>Sign in</button></form>`,
		"/framed": `<title>Sign in</title><iframe src="` + other + `"></iframe>`,
		"/two": `<title>Sign in</title><h1>Sign in</h1><input id=u type=email autocomplete=username aria-label=Email><input id=p type=password aria-label=Password hidden>
			<button onclick="if (p.hidden) { p.hidden = false; u.hidden = true } else location = '/home?user=' + u.value + '&p=' + p.value">Sign in</button>`,
	})
	welcome := func(w http.ResponseWriter, user, given string) bool {
		if j.hit("tried"); user == "me" && given == password {
			fmt.Fprint(w, "<h1>Welcome back</h1>")
			return true
		}
		return false
	}
	j.mux.HandleFunc("/home", func(w http.ResponseWriter, r *http.Request) {
		if !welcome(w, r.FormValue("user"), r.FormValue("p")) {
			http.Redirect(w, r, "/get", http.StatusSeeOther)
		}
	})
	j.mux.HandleFunc("/basic/", func(w http.ResponseWriter, r *http.Request) {
		if user, given, ok := r.BasicAuth(); !ok || !welcome(w, user, given) {
			w.Header().Set("WWW-Authenticate", `Basic realm="shop"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	j.Env = append(j.Env, "SHOP_PASSWORD="+password)
	signIn := func(address, user string) string {
		return "\n  - sign_in: " + address + "\n    user: " + user + "\n    password_env: SHOP_PASSWORD\n    timeout: 1s\n  - assert: Welcome back"
	}
	for _, c := range []struct {
		steps, want string
		code, tries int
	}{
		{"\n  - open: SITE\n  - click: My account" + signIn("SITE", "me") + signIn("SITE", "me"), "SHOP_PASSWORD goes to " + j.site, 0, 1},
		{signIn("SITE/box", "me"), "", 0, 1},
		{signIn("SITE/two", "me"), "", 0, 1},
		{signIn("SITE/basic/", "me"), "", 0, 1},
		{signIn("SITE/get", "you"), "still asks for the password", 1, 1},
		{signIn("SITE/abroad", "me"), "was not given", 1, 0},
		{signIn("SITE/framed", "me"), "was not given", 1, 0},
		{"\n  - open: " + other + signIn("SITE", "me"), "was not given", 1, 0},
		{"\n  - sign_in: SITE/get", "Paused (sign_in)", 6, 0},
	} {
		result := j.play(c.code, c.steps+"\n")
		written := result.Stderr + result.Stdout + string(j.File("browser-runs/job.html")) + string(j.File("browser-runs/job.evidence.json"))
		if !strings.Contains(result.Stderr, c.want) || strings.Contains(written, password) {
			t.Errorf("%s\nwant %q and no password, got %s", c.steps, c.want, result.Stderr)
		}
		j.wantHits([]string{"tried"}[:c.tries]...)
	}
	if log, err := os.ReadFile(j.Home.Log()); err != nil || strings.Contains(string(log), password) {
		t.Errorf("the engine's log is missing (%v), or holds the password", err)
	}
}
