package play_test

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/roombrowser/roombrowser/internal/drive/play"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

func TestMain(m *testing.M) { producttest.Main(m) }

// job is a site, and a workspace to play procedures for it in.
type job struct {
	*producttest.Product
	t    *testing.T
	site string
	mux  *http.ServeMux

	mu   sync.Mutex
	hits []string
}

// reporting lets a page tell the test what happened to it.
const reporting = `<meta charset=utf-8><script>function hit(what) { fetch('/hit?' + encodeURIComponent(what)) }</script>`

func newJob(t *testing.T, pages map[string]string) *job {
	t.Helper()
	j := &job{Product: producttest.Shared(t), t: t}
	for path := range pages {
		pages[path] = reporting + pages[path]
	}
	j.site, j.mux = producttest.Site(t, pages)
	j.mux.HandleFunc("/hit", func(_ http.ResponseWriter, r *http.Request) {
		for what := range r.URL.Query() {
			j.hit(what)
		}
	})
	return j
}

func (j *job) hit(what string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.hits = append(j.hits, what)
}

func (j *job) wantHits(want ...string) {
	j.t.Helper()
	j.mu.Lock()
	defer j.mu.Unlock()
	if got := strings.Join(j.hits, "|"); got != strings.Join(want, "|") {
		j.t.Errorf("the site saw %q, want %q", j.hits, want)
	}
	j.hits = nil
}

// write saves job.yaml with these steps, in which SITE is the site's address.
func (j *job) write(steps string) {
	j.t.Helper()
	text := "name: job\nsteps:" + strings.ReplaceAll(steps, "SITE", j.site)
	if err := os.WriteFile(filepath.Join(j.Workspace, "job.yaml"), []byte(text), 0o600); err != nil {
		j.t.Fatal(err)
	}
}

func (j *job) trust() string { return "--trust-site=" + strings.TrimPrefix(j.site, "http://") }

// play plays the steps and insists on the exit code.
func (j *job) play(code int, steps string, flags ...string) producttest.Result {
	j.t.Helper()
	j.write(steps)
	result := j.Run(append([]string{"play", "job.yaml"}, flags...)...)
	if result.Code != code {
		j.t.Fatalf("exit %d, want %d:\n%s%s", result.Code, code, result.Stderr, result.Stdout)
	}
	return result
}

// start begins a play, and returns a function that reads its progress up to a line with some text.
func (j *job) start(steps string, flags ...string) (*exec.Cmd, func(text string) string) {
	j.t.Helper()
	j.write(steps)
	cmd := j.Command(append([]string{"play", "job.yaml"}, flags...)...)
	cmd.Stderr = nil
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		j.t.Fatal(err)
	}
	lines := bufio.NewScanner(stderr)
	return cmd, func(text string) string {
		j.t.Helper()
		var read []string
		for lines.Scan() {
			if read = append(read, lines.Text()); strings.Contains(lines.Text(), text) {
				return lines.Text()
			}
		}
		j.t.Fatalf("the play never said %q:\n%s", text, strings.Join(read, "\n"))
		return ""
	}
}

func (j *job) evidence() (e play.Evidence) {
	j.t.Helper()
	if err := json.Unmarshal(j.File("browser-runs/job.evidence.json"), &e); err != nil {
		j.t.Fatal(err)
	}
	return e
}

var embedded = regexp.MustCompile(`data:image/jpeg;base64,([A-Za-z0-9+/=]+)`)

func (j *job) replayPictures() (pictures []image.Image) {
	j.t.Helper()
	for _, match := range embedded.FindAllSubmatch(j.File("browser-runs/job.html"), -1) {
		img, err := jpeg.Decode(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(match[1])))
		if err != nil {
			j.t.Fatal(err)
		}
		pictures = append(pictures, img)
	}
	return pictures
}

// videoFrames visits each frame of a video at a quarter of its size.
func videoFrames(t *testing.T, path string, size image.Point, visit func(image.Image)) {
	t.Helper()
	img := image.NewRGBA(image.Rectangle{Max: size.Div(4)})
	cmd := exec.CommandContext(t.Context(), "ffmpeg", "-v", "error", "-i", path, "-vf", fmt.Sprintf("mpdecimate,scale=%d:%d", size.X/4, size.Y/4),
		"-vsync", "vfr", "-pix_fmt", "rgba", "-f", "rawvideo", "-")
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	for err == nil {
		if _, err = io.ReadFull(out, img.Pix); err == nil {
			visit(img)
		}
	}
	if err := cmd.Wait(); err != nil {
		t.Fatal(err)
	}
}

// The tests' pages show what must be hidden in magenta, and what must not in green.
func isMagenta(r, g, b uint32) bool { return r > 0xb000 && g < 0x5000 && b > 0xb000 }
func isGreen(r, g, b uint32) bool   { return r < 0x5000 && g > 0xb000 && b < 0x5000 }
func isRed(r, g, b uint32) bool     { return r > 0xb000 && g < 0x5000 && b < 0x5000 }

func shows(img image.Image, is func(r, g, b uint32) bool) bool {
	const stride = 3
	for y := img.Bounds().Min.Y; y < img.Bounds().Max.Y; y += stride {
		for x := img.Bounds().Min.X; x < img.Bounds().Max.X; x += stride {
			if r, g, b, _ := img.At(x, y).RGBA(); is(r, g, b) {
				return true
			}
		}
	}
	return false
}
