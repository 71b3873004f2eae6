package engine_test

import (
	"bufio"
	"bytes"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/launch"
	"github.com/roombrowser/roombrowser/internal/testkit/launchtest"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

// startRemoteChrome starts a Chromium with temporary files of its own: it sees none of the test's, nor the test its.
func startRemoteChrome(t testing.TB) (endpoint string) {
	t.Helper()
	options := launchtest.TestOptions("")
	program, err := launch.Find(options.Path)
	if err != nil {
		t.Fatal(err)
	}
	const apart = `mount -t tmpfs none "$0" && mount -t tmpfs none /tmp && HOME=/tmp TMPDIR=/tmp exec "$@"`
	cmd := exec.Command("unshare", slices.Concat([]string{"--map-root-user", "--mount", "sh", "-c", apart, os.TempDir(), program},
		options.Args, []string{"--headless", "--no-sandbox", "--no-startup-window", "--remote-debugging-port=0", "--user-data-dir=/tmp/profile"})...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stderr, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
	})
	var said string
	for lines := bufio.NewScanner(stderr); lines.Scan(); said += lines.Text() + "\n" {
		if socket, ok := strings.CutPrefix(lines.Text(), "DevTools listening on ws://"); ok {
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			host, _, _ := strings.Cut(socket, "/")
			return "http://" + host
		}
	}
	t.Fatalf("no Chromium started in a user namespace, which this machine must allow: %s", said)
	return ""
}

func TestFilesTravelToAndFromAChromeOnAnotherDisk(t *testing.T) {
	t.Parallel()
	p := producttest.Shared(t)
	me := userOf(t, p)
	me.Browser.Endpoint = startRemoteChrome(t)
	content := make([]byte, 2<<20+5)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	url, mux := producttest.Site(t, map[string]string{"/": `<a href=/report.bin>Report</a> <a href="data:," download=empty.txt>Empty</a>
		<button onclick="Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['é,1'])), download: 'made.csv'}).click()">Made</button>
		<input type=file aria-label=Field onchange="show(this.files)">
		<button onclick="Object.assign(document.createElement('input'), {type: 'file', onchange() { show(this.files) }}).click()">Chooser</button>
		<div role=button ondragover="event.preventDefault()" ondrop="event.preventDefault(); show(event.dataTransfer.files)">Zone</div>
		<p id=got></p><script>
		let shown = 0;
		async function show([file]) {
			const [bytes, served] = await Promise.all([file, await fetch('/report.bin')].map(async (of) => new Uint8Array(await of.arrayBuffer())));
			got.textContent = ['Got', ++shown, file.name, file.type, bytes.length == served.length && bytes.every((b, i) => b == served[i])].join(' ');
		}</script>`})
	mux.HandleFunc("/report.bin", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) })
	page := me.open(url)

	for name, want := range map[string][]byte{"Report": content, "Empty": {}, "Made": []byte("é,1")} {
		files := me.press(page, name).Head.Files
		producttest.Eventually(t, name+"'s file", func() bool {
			if len(files) == 0 {
				files = me.view("").Head.Files
			}
			return len(files) > 0
		})
		if got := p.File(files[0]); !bytes.Equal(got, want) {
			t.Errorf("%s has %d bytes, and not the site's %d", files[0], len(got), len(want))
		}
	}

	if err := os.WriteFile(filepath.Join(p.Workspace, "scan.pdf"), content, 0o600); err != nil {
		t.Fatal(err)
	}
	for i, name := range []string{"Field", "Chooser", "Zone"} {
		args := api.ActArgs{Step: api.Step{Action: api.Upload, Element: producttest.Control(t, page.Page, name), File: "scan.pdf"}}
		if paused := p.Link.Act(t.Context(), me.Caller, args); paused.Question == nil {
			t.Fatalf("the upload was not put to the owner: %s", paused.Text())
		} else if err := p.Link.Reply(t.Context(), me.Caller, api.Reply{ID: paused.Question.ID, Approve: true}); err != nil {
			t.Fatal(err)
		}
		args.Confirmed = true
		producttest.WantOK(t, p.Link.Act(t.Context(), me.Caller, args))
		want := "Got " + string(rune('1'+i)) + " scan.pdf application/pdf true"
		producttest.Eventually(t, want, func() bool { return strings.Contains(me.view("").Page, want) })
	}
	me.close()
}
