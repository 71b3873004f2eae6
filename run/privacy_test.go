package run

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

func decode(t *testing.T, picture []byte) image.Image {
	t.Helper()
	decoded, err := jpeg.Decode(bytes.NewReader(picture))
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

// What must stay private is magenta in the test pages, and covers this pixel.
func showsPrivate(picture []byte) bool {
	decoded, err := jpeg.Decode(bytes.NewReader(picture))
	if err != nil {
		return true
	}
	r, g, b, _ := decoded.At(640, 330).RGBA()
	return r > 0xc000 && g < 0x4000 && b > 0xc000
}

func (s *stage) picture(step journal.Step) []byte {
	s.Helper()
	picture, err := os.ReadFile(filepath.Join(s.run.config.Journal.Dir(), step.Picture.File))
	if err != nil {
		s.Fatalf("step %d has no picture: %+v", step.N, step.Picture)
	}
	return picture
}

// keptOut insists that neither an answer nor the journal holds the secret or a private picture.
func (s *stage) keptOut(secret string) {
	s.Helper()
	s.neverSaid(secret)
	for _, step := range s.steps() {
		if step.Picture.File != "" && showsPrivate(s.picture(step)) {
			s.Errorf("step %d pictures what is private", step.N)
		}
	}
	files, _ := filepath.Glob(filepath.Join(s.run.config.Journal.Dir(), "*"))
	for _, file := range files {
		if content, _ := os.ReadFile(file); bytes.Contains(content, []byte(secret)) {
			s.Errorf("%s holds %q", file, secret)
		}
	}
}

// audience counts the frames of what is private that went to the owner alone, and fails the test if one went to all.
func (s *stage) audience() (toOwner, toAll *atomic.Int32) {
	toOwner, toAll = new(atomic.Int32), new(atomic.Int32)
	var leaked atomic.Bool
	stop := s.run.Frames(func(frame watch.Frame) {
		switch private := showsPrivate(frame.JPEG); {
		case private && frame.Private:
			toOwner.Add(1)
		case private:
			leaked.Store(true)
		case !frame.Private:
			toAll.Add(1)
		}
	})
	s.Cleanup(func() {
		if stop(); leaked.Load() {
			s.Error("everyone was sent a private frame")
		}
	})
	return toOwner, toAll
}

func TestASignInIsTheOwnersAlone(t *testing.T) {
	s := newStage(t, map[string]string{"/": `<a href=/account>Account</a>`, "/welcome": `Welcome back`})
	s.mux.Handle("/account", http.RedirectHandler("/sign-in", http.StatusFound))
	s.ok(s.open("/"))
	toOwner, toAll := s.audience()
	s.paused(s.act(s.click("Account")), api.SignIn)
	s.paused(s.heard(s.run.View(t.Context(), s.who, api.ViewArgs{Screenshot: true})), api.SignIn)
	s.paused(s.heard(s.run.Find(t.Context(), s.who, api.FindArgs{What: "password"})), api.SignIn)
	s.paused(s.act(api.Step{Action: api.Click, X: new(9.0), Y: new(410.0)}), api.SignIn)
	s.eventually("the owner sees it", func() bool { return toOwner.Load() > 0 })

	before := toAll.Load()
	s.run.SetController("maya")
	for _, in := range []watch.Input{
		{Type: "mouse", Action: "down", X: 0.5, Y: 0.52}, {Type: "mouse", Action: "up", X: 0.5, Y: 0.52},
		{Type: "text", Text: "tangerine-42"}, {Type: "key", Action: "down", Key: "Enter", Code: "Enter"},
	} {
		s.run.Input(in)
	}
	s.sent("GET shop /welcome", 1)
	s.run.SetController("")
	s.ok(s.act(api.Step{Action: api.Wait, Text: new("welcome")}), "Welcome back")
	s.eventually("everyone sees the page again", func() bool { return toAll.Load() > before })
	s.keptOut("tangerine-42")
	s.keptOut("entrance")
}

func TestASignInThatComesUpInPlaceIsPrivateFromItsFirstFrame(t *testing.T) {
	s := onPage(t, `<h1>Inbox</h1><button onclick="d.showModal()">Refresh</button>
		<dialog id=d style="width:90%;height:90%;background:#f0f"><h2>Sign in again</h2><form><input type=password aria-label=Password><button>Sign in</button></form></dialog>`)
	toOwner, toAll := s.audience()
	s.eventually("a first frame", func() bool { return toAll.Load() > 0 })
	s.paused(s.act(s.click("Refresh")), api.SignIn)
	s.eventually("the owner sees it", func() bool { return toOwner.Load() > 0 })
	s.keptOut("again")
}

func TestAPageThatOnlyLooksLikeASignInMayPassThrough(t *testing.T) {
	s := newStage(t, map[string]string{
		"/login":  `<title>Sign in</title>One moment<script>setTimeout(() => location = '/home', 1100)</script>`,
		"/signin": `<title>Sign in</title><input aria-label=Email><button>Next</button>`,
		"/home":   `Welcome back`,
	})
	s.ok(s.open("/login"), "Welcome back")
	s.paused(s.open("/signin"), api.SignIn)
	s.ok(s.act(api.Step{Action: api.Back}), "Welcome back")
}

func TestASecretFieldStaysSecretOnceUnmasked(t *testing.T) {
	s := newStage(t, nil)
	s.ok(s.open("/settings"), `"Relay password" secret filled`)
	s.ok(s.act(s.click("Reveal")), "It is •••")
	if showsPrivate(s.ok(s.heard(s.run.View(t.Context(), s.who, api.ViewArgs{Screenshot: true}))).Screenshot) {
		t.Error("the screenshot shows the field")
	}
	toOwner, _ := s.audience()
	s.eventually("the owner sees it", func() bool { return toOwner.Load() > 0 })
	s.paused(s.act(s.typing("Relay", "x")), api.SignIn)
	s.paused(s.act(api.Step{Action: api.Press, Key: "x", Element: s.control("Relay")}), api.SignIn)
	s.keptOut("tangerine-42")
}

func TestTheAgentMayFillTheSignInOfItsOwnServer(t *testing.T) {
	s := newStage(t, map[string]string{"/welcome": "Welcome back"}, api.Policy{TrustSites: []string{"shop.localhost"}})
	s.ok(s.open("/sign-in"), "entrance")
	s.ok(s.act(s.typing("Password", "tangerine-42"), s.click("Sign in")), "Welcome back")
	s.keptOut("tangerine-42")
}

func TestACredentialsChallengeIsASignIn(t *testing.T) {
	s := onPage(t, `<a href=/staff>Staff</a>`)
	s.mux.HandleFunc("/staff", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "tangerine-42" {
			w.Header().Set("WWW-Authenticate", `Basic realm="Staff"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = fmt.Fprint(w, "<p>Rota")
	})
	s.paused(s.act(s.click("Staff")), api.SignIn)
	s.ok(s.act(api.Step{Action: api.Back}))
	s.paused(s.act(s.click("Staff")), api.SignIn)
	s.run.SetController("maya")
	s.run.Input(watch.Input{Type: "dialog", Accept: true, User: "maya", Text: "tangerine-42"})
	s.run.SetController("")
	s.ok(s.act(api.Step{Action: api.Wait}), "Rota")
	s.keptOut("tangerine-42")
}

func TestEachStepsPictureShowsThePageAfterItAndBeforeTheNext(t *testing.T) {
	s := onPage(t, `<button onclick="document.documentElement.style.background = 'rgb(' + (n += 25) + ', 0, 0)'">Darker</button><script>let n = 0</script>`)
	step := s.click("Darker")
	s.ok(s.act(step, step, step, step, step))
	for range 5 {
		s.ok(s.act(step))
	}
	for i, step := range s.steps()[1:] {
		red, _, _, _ := decode(t, s.picture(step)).At(640, 400).RGBA()
		if got, want := int(red>>8), 25*(i+1); got < want-6 || got > want+6 || len(step.Picture.Marks) != 1 {
			t.Errorf("step %d has red %d, want %d, and the marks %v", step.N, got, want, step.Picture.Marks)
		}
	}
}
