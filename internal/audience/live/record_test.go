package live_test

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/audience/live"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

// claims has a form with each thing that Chrome draws outside the page.
func claims(t *testing.T) (address string, sent <-chan string) {
	address, mux := producttest.Site(t, map[string]string{
		"/": shopStyle + `<title>Claim</title><body bgcolor=#e0f0ff><form method=post enctype=multipart/form-data action=/preview>
			<input type=file name=receipt aria-label=Receipt style="top:20px">
			<input type=date id=day name=day aria-label=Day onclick="showPicker()" style="top:80px">
			<input name=port list=ports aria-label=Port style="top:140px"><datalist id=ports><option>Dover<option>Hull</datalist>
			<button type=button onclick="navigator.clipboard.writeText('REF' + 77)" style="top:200px">Copy reference</button>
			<button style="top:260px">Preview</button></form>
			<script>if (!localStorage.seen) document.write('<button onclick="localStorage.seen = 1; this.remove()" style="top:320px">Got it</button>')</script>`,
	})
	forms := make(chan string, 2)
	mux.HandleFunc("POST /preview", func(w http.ResponseWriter, r *http.Request) {
		var content []byte
		if file, _, err := r.FormFile("receipt"); err == nil {
			content, _ = io.ReadAll(file)
		}
		forms <- fmt.Sprintf("%s on %s at %s", content, r.FormValue("day"), r.FormValue("port"))
		fmt.Fprint(w, "<!doctype html><body bgcolor=#e0ffe0><h1>Your claim</h1>")
	})
	return address, forms
}

// startRecord returns the invitation that the command prints, and a function that waits for the rest.
func startRecord(t *testing.T, p *producttest.Product, args ...string) (invitation string, wait func() string) {
	command := p.Command(append([]string{"record"}, args...)...)
	output, err := command.StdoutPipe()
	if command.Stderr = command.Stdout; err != nil || command.Start() != nil {
		t.Fatal("record did not start", err)
	}
	lines := bufio.NewReader(output)
	for !strings.Contains(invitation, "/invite/") {
		if invitation, err = lines.ReadString('\n'); err != nil {
			t.Fatal("record printed no invitation")
		}
	}
	return strings.TrimSpace(invitation), func() string {
		rest, _ := io.ReadAll(lines)
		if err := command.Wait(); err != nil {
			t.Fatalf("record: %v\n%s", err, rest)
		}
		return string(rest)
	}
}

func TestAJobShownFromAfarWithItsPickersPlaysAgain(t *testing.T) {
	for device, screen := range map[string]chrome.Device{"desktop": live.Laptop, "phone": live.Phone} {
		t.Run(device, func(t *testing.T) {
			t.Parallel()
			p := producttest.Shared(t)
			address, sent := claims(t)
			receipt := filepath.Join(t.TempDir(), device+"-receipt.txt")
			if err := os.WriteFile(receipt, []byte("lunch"), 0o600); err != nil {
				t.Fatal(err)
			}
			invitation, wait := startRecord(t, p, address, "--procedure", "claim", "--device", device)
			person := live.Visit(t, live.PeoplesChrome(t), screen, invitation)
			person.SeesColour(0xe0, 0xf0, 0xff)
			person.Press("Take over")
			person.Reads("Do the job, then press Finish")

			person.ClickFrame(60, 42)
			person.Reads("The page asks for a file")
			person.Look("file")
			person.ChooseFile(receipt)
			person.Until("document.getElementById('files').hidden")
			person.ClickFrame(200, 102)
			person.Reads("Choose a date")
			person.Look("date")
			person.Until("document.getElementById('picker-value').value = '2026-11-05'")
			person.Press("OK")
			person.Until("document.getElementById('picker').hidden")
			person.Fill(100, 162, "hu")
			person.Until("document.getElementById('options').innerText.trim() == 'Hull'")
			person.Look("suggestions")
			person.Press("Hull")
			person.Until("document.getElementById('chooser').hidden")
			person.ClickFrame(100, 222)
			person.Reads("Copied to your clipboard")
			person.ClickFrame(100, 342)
			person.ClickFrame(100, 282)
			person.SeesColour(0xe0, 0xff, 0xe0)
			person.Look("recording")
			person.Press("Finish")
			said := wait()
			person.Reads("Open its replay")

			for _, want := range []string{`2  Uploaded "` + device + `-receipt.txt" to "Receipt"`, `3  Typed "2026-11-05" into "Day"`, `4  Typed "Hull" into "Port"`, `Clicked "Got it"`, "procedure.yaml"} {
				if !strings.Contains(said, want) {
					t.Errorf("want %s in:\n%s", want, said)
				}
			}
			for _, folder := range []string{p.Workspace, string(p.Home)} {
				_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
					if filepath.Base(path) == filepath.Base(receipt) {
						t.Errorf("the viewer's file is left at %s", path)
					}
					return nil
				})
			}
			if err := os.Rename(receipt, filepath.Join(p.Workspace, filepath.Base(receipt))); err != nil {
				t.Fatal(err)
			}
			const path = "drafts/claim/claim/procedure.yaml"
			hurried := strings.Replace(string(p.File(path)), "if_shown: true", "if_shown: true\n    timeout: 100ms", 1)
			if err := os.WriteFile(filepath.Join(p.Workspace, path), []byte(hurried), 0o600); err != nil {
				t.Fatal(err)
			}
			p.OK("play", path, "--trust-site", strings.TrimPrefix(address, "http://"))
			for _, by := range []string{"hand", "the procedure"} {
				if form := <-sent; form != "lunch on 2026-11-05 at Hull" {
					t.Errorf("sent by %s: %s", by, form)
				}
			}
		})
	}
}
