package releasetest_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/auth"
	"github.com/roombrowser/roombrowser/internal/engine/profile"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

func TestMain(m *testing.M) { producttest.Main(m) }

// installed is a release's home and workspace under today's engine.
type installed struct {
	*producttest.Product
	t      *testing.T
	engine string

	Token, Key, Passphrase, Site, Live, Replay, Guide string
	HostToken                                         string `json:"host_token"`
	OpenRun                                           string `json:"open_run"`
	ReplayLink                                        string `json:"replay_link"`
	GuideLink                                         string `json:"guide_link"`
}

func install(t *testing.T, release string) *installed {
	t.Helper()
	in := &installed{Product: producttest.New(t), t: t}
	from := filepath.Join("testdata", release)
	known, err := os.ReadFile(filepath.Join(from, "known.json"))
	must(t, errors.Join(err, json.Unmarshal(known, in),
		os.CopyFS(string(in.Home), os.DirFS(filepath.Join(from, "home"))),
		os.CopyFS(in.Workspace, os.DirFS(filepath.Join(from, "workspace")))))

	workspace, _ := json.Marshal(in.Workspace)
	shares, _ := filepath.Glob(filepath.Join(in.Home.Shares(), "*"))
	for _, path := range append(shares, filepath.Join(in.Home.Journals(), in.OpenRun, "journal.jsonl")) {
		text, err := os.ReadFile(path)
		must(t, errors.Join(err, os.WriteFile(path, bytes.ReplaceAll(text, []byte("{workspace}"), bytes.Trim(workspace, `"`)), 0o600)))
	}
	in.Env = append(in.Env, "ROOMBROWSER_MEMBER=maya", "ROOMBROWSER_PASSPHRASE="+in.Passphrase)
	_, in.engine = in.Serve("--workspace", in.Workspace, "--approval", "chat", "--idle-run", "876000h") // the run gets older every day
	return in
}

// fetch gets a path, or posts to it if there is a body. The headers come as names and values.
func (in *installed) fetch(path, body string, headers ...string) string {
	in.t.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(in.t.Context(), method, in.engine+path, strings.NewReader(body))
	must(in.t, err)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := http.DefaultClient.Do(request)
	must(in.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		in.t.Fatalf("%s answered %s, %v: %s", path, response.Status, err, answer)
	}
	return string(answer)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in: %.2000s", part, text)
		}
	}
}

func TestFirstReleasesHomeOpensWhole(t *testing.T) {
	in := install(t, "0.1.0")
	site, mux := producttest.Site(t, map[string]string{
		"/": `<form action=/enter><label>Note <input name=note></label> <label>Size <select name=size><option>Small<option>Large</select></label></form>
			<a href=/enter onclick="this.search = new URLSearchParams(new FormData(document.forms[0]))">Account</a>`,
	})
	entered := make(chan string, 1)
	mux.HandleFunc("/enter", func(w http.ResponseWriter, r *http.Request) {
		entered <- r.FormValue("note") + ", " + r.FormValue("size") + ", " + r.Header.Get("Cookie")
		_, _ = io.WriteString(w, "Welcome")
	})
	asMaya := []string{"Authorization", "Bearer " + in.Token, "Roombrowser-Room", "ops"}

	t.Log("a member's token, a host's token and a live view's key")
	holds(t, in.fetch("/v1/runs", "", asMaya...), in.OpenRun, `"steps":5`)
	holds(t, in.fetch("/v1/runs", "", "Authorization", "Bearer "+in.HostToken, "Roombrowser-Member", "maya"), in.OpenRun)
	holds(t, in.fetch("/live/runs.json", "", "Roombrowser-Key", in.Key), `"member":"maya"`, in.Live)

	t.Log("the links to a replay and its guide")
	for link, file := range map[string]string{in.ReplayLink: in.Replay, in.GuideLink: in.Guide} {
		if in.fetch(link, "") != string(in.File(file)) {
			t.Errorf("%s does not lead to %s", link, file)
		}
	}

	t.Log("a profile and its origins")
	holds(t, in.OK("profiles", "list", "--json"), `"default"`)
	if origins, err := profile.Origins(in.Home.Profile("maya", "default")); !slices.Equal(origins, []string{in.Site}) {
		t.Errorf("the profile has visited %v, %v", origins, err)
	}

	t.Log("a bundle, in the home and exported")
	in.OK("auth", "import", "shop.age", "--as", "imported")
	for _, name := range []string{"shop", "imported"} {
		bundle, err := auth.Store{Home: in.Home, Member: "maya"}.Get(name)
		must(t, err)
		if c := bundle.Cookies; len(c) != 1 || c[0].Name+"="+c[0].Value != "who=maya" || !c[0].HTTPOnly || string(bundle.Local[in.Site]) != `[["theme","dark"]]` {
			t.Errorf("%s holds %+v", name, bundle)
		}
	}

	t.Log("a drafted procedure, played with that bundle")
	draft := bytes.ReplaceAll(in.File("members/maya/drafts/order/order/procedure.yaml"), []byte(in.Site), []byte(site))
	must(t, os.WriteFile(filepath.Join(in.Workspace, "order.yaml"), draft, 0o600))
	in.OK("play", "order.yaml", "--auth", "shop")
	holds(t, <-entered, "For Zoë, Large, who=maya")

	t.Log("the open run, carried on")
	holds(t, in.fetch("/v1/open", `{"url": "`+site+`"}`, asMaya...), `"status":"ok"`, in.OpenRun, in.Live, `[505] textbox \"Note\"`)
	in.fetch("/v1/act", `{"run": "`+in.OpenRun+`", "action": "type", "element": 505, "text": "Third", "caption": "Carried on"}`, asMaya...)
	var head api.Head
	must(t, json.Unmarshal([]byte(in.fetch("/v1/close", `{"gif": true, "procedure": "again"}`, asMaya...)), &head))
	closed := head.Closed[0]
	replay := string(in.File("members/maya/" + closed.Replay))
	holds(t, replay, "Write the second note", "Paused for approval", "Approved by maya", "Shall I order another?", "Carried on")
	if pictures := strings.Count(replay, "data:image/jpeg"); pictures < 6 || closed.GIF == "" {
		t.Errorf("the replay has %d pictures, and the guide is %s", pictures, cmp.Or(closed.GIF, "missing"))
	}
	holds(t, string(in.File("members/maya/drafts/again/again/procedure.yaml")), "device: phone", "Second order", `button "Pay now"`, "Third")
}
