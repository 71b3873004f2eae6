package journal

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fresh(t testing.TB) *Journal {
	return must(Create(filepath.Join(t.TempDir(), "run"), Header{Run: "run_1"}))
}

func sample() []byte { return must(os.ReadFile("testdata/v1/" + logName)) }

func loadText(t testing.TB, dir string, text []byte) (*Journal, error) {
	_ = os.Remove(filepath.Join(dir, logName)) // some file systems sync a file that is overwritten
	check(t, os.WriteFile(filepath.Join(dir, logName), text, 0o600))
	return Load(dir)
}

func lines(j *Journal) (all []string) {
	for _, step := range must(j.Read()) {
		all = append(all, step.Line)
	}
	return all
}

func same(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// The sample is never rewritten: a journal left by an older engine must open after an update.
func TestVersionOneAlwaysOpens(t *testing.T) {
	j := must(Load("testdata/v1"))
	at := func(second int) time.Time { return time.Date(2026, 12, 1, 9, 0, second, 0, time.UTC) }
	same(t, Header{
		Run: "run_3fa9c2d1e07b4a55", Started: at(0), LiveToken: "sample",
		Caller: api.Caller{Member: "mai", Room: "billing", Workspace: "/home/mai/work", Policy: api.Policy{Strict: true}},
	}, j.Header())
	same(t, Setting{Device: "phone", Sites: []string{"example.com"}, NextRef: 40}, j.Setting())
	same(t, []Step{
		{N: 1, Time: at(1), Kind: Open, Line: "Opened billing.example.com", URL: "https://billing.example.com/", Title: "Invoices", Address: "https://billing.example.com"},
		{N: 2, Time: at(2), Kind: Pause, Line: "Paused for a sign-in", Pause: api.SignIn, Picture: Picture{Missing: MissingSignIn}},
		{
			N: 3, Time: at(30), Kind: Act, Line: `Clicked "Send"`, ApprovedBy: "mai",
			Input: &api.Step{Action: api.Click, Element: 7}, Control: &Control{Role: "button", Name: "Send"},
			Picture: Picture{File: "0003-5d41402a.jpg", Marks: []picture.Mark{{Kind: picture.Frame, Box: picture.Box{X: 10, Y: 20.5, Width: 80, Height: 30}}}},
		},
	}, must(j.Read()))
}

func TestACrashLosesNothingThatWasWritten(t *testing.T) {
	j, marks := fresh(t), []picture.Mark{{Kind: picture.Dot, Box: picture.Box{X: 3}}}
	for range 3 {
		must(j.Append(Step{Kind: Act, Line: "two\nlines"}))
	}
	check(t, j.Attach(2, []byte("jpeg"), append(marks, picture.Mark{Box: picture.Box{X: math.NaN()}})))
	check(t, j.Attach(3, []byte("jpeg"), nil))
	check(t, j.Miss(1, MissingDialog))
	check(t, j.Set(Setting{NextRef: 9}))

	again := must(Load(j.Dir()))
	steps := must(again.Read())
	same(t, must(j.Read()), steps)
	same(t, Setting{NextRef: 9}, again.Setting())
	same(t, Picture{Missing: MissingDialog}, steps[0].Picture)
	same(t, Picture{File: steps[2].Picture.File, Marks: marks}, steps[1].Picture)
	same(t, "jpeg", string(must(os.ReadFile(filepath.Join(j.Dir(), steps[1].Picture.File)))))
	same(t, 4, must(again.Append(Step{})).N)
}

func TestALogTornAnywhereCarriesOn(t *testing.T) {
	text, dir := sample(), t.TempDir()
	for end := bytes.IndexByte(text, '\n') + 1; end <= len(text); end++ {
		whole := bytes.Count(text[:bytes.LastIndexByte(text[:end], '\n')], []byte(`{"step"`))
		must(must(loadText(t, dir, text[:end])).Append(Step{Line: "next"}))
		if got := lines(must(Load(dir))); len(got) != whole+1 || got[whole] != "next" {
			t.Fatalf("torn at byte %d, after %d steps: %q", end, whole, got)
		}
	}
}

func TestADamagedLineCostsOnlyItself(t *testing.T) {
	j := must(loadText(t, t.TempDir(), bytes.Replace(sample(), []byte(`{"n":2`), make([]byte, 6), 1)))
	same(t, []string{"Opened billing.example.com", `Clicked "Send"`}, lines(j))
	same(t, 3, j.Len())
}

func TestWhatCannotBeLoadedSaysWhy(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "first line",
		`{"step":{"n":1}}` + "\n":         "first line",
		`{"version":2,"header":7}` + "\n": "update roombrowser",
	} {
		if _, err := loadText(t, t.TempDir(), []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
	if _, err := Load(t.TempDir()); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("an empty folder: %v", err)
	}
}

func TestCreateKeepsAnExistingJournalAndNoToken(t *testing.T) {
	j := must(Create(t.TempDir(), Header{Run: "first", Caller: api.Caller{Turn: &api.Turn{RelayToken: "relay-secret"}}}))
	if _, err := Create(j.Dir(), Header{Run: "second"}); !errors.Is(err, os.ErrExist) {
		t.Errorf("a second Create: %v", err)
	}
	same(t, "first", must(Load(j.Dir())).Header().Run)
	if bytes.Contains(must(os.ReadFile(j.log.path)), []byte("relay-secret")) {
		t.Error("the relay's token is on disk")
	}
}

func TestALatePictureDoesNotBringARemovedJournalBack(t *testing.T) {
	j := fresh(t)
	must(j.Append(Step{}))
	if j.Attach(2, []byte("jpeg"), nil) == nil {
		t.Error("a step that does not exist took a picture")
	}
	check(t, j.Remove())
	_, appendErr := j.Append(Step{})
	for _, err := range []error{appendErr, j.Attach(1, []byte("jpeg"), nil), j.Miss(1, MissingFailed), j.Set(Setting{})} {
		if !errors.Is(err, ErrClosed) {
			t.Errorf("got %v", err)
		}
	}
	if _, err := os.Stat(j.Dir()); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the folder: %v", err)
	}
}

func TestConcurrentWritersKeepEveryStepWithItsPicture(t *testing.T) {
	j := fresh(t)
	var writers sync.WaitGroup
	for i := range 20 {
		writers.Go(func() {
			step := must(j.Append(Step{Line: fmt.Sprint(i)}))
			if err := j.Attach(step.N, []byte(step.Line), nil); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	check(t, j.Close())
	same(t, 20, len(lines(j)))
	for _, step := range must(j.Read()) {
		same(t, step.Line, string(must(os.ReadFile(filepath.Join(j.Dir(), step.Picture.File)))))
	}
}

func FuzzLoad(f *testing.F) {
	header, _, _ := bytes.Cut(sample(), []byte("\n"))
	f.Add(sample())
	f.Add(bytes.ReplaceAll(sample(), []byte("\n"), []byte("\r\n")))
	for _, line := range []string{`{"step":{"n":9223372036854775807}}`, `{"step":{"n":2147483646}}`, `{"step":{"n":1,"picture":{"file":"../key"}}}`, `{"of":-1,"picture":{}}`, `null`} {
		f.Add(fmt.Appendf(nil, "%s\n%s\n", header, line))
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text []byte) {
		j, err := loadText(t, dir, text)
		if err != nil {
			return
		}
		before, last := must(j.Read()), 0
		for _, step := range before {
			if step.N <= last || !step.Picture.inFolder() {
				t.Fatalf("after step %d: %+v", last, step)
			}
			last = step.N
		}
		added := must(j.Append(Step{Line: "next"}))
		same(t, append(before, added), must(must(Load(dir)).Read()))
	})
}

// BenchmarkStep is what a step costs the engine. held-B is the memory that all of them keep.
func BenchmarkStep(b *testing.B) {
	j, jpeg := fresh(b), make([]byte, 80_000)
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // empties the pools
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	before := heap()
	for b.Loop() {
		step := must(j.Append(Step{Kind: Act, Line: `Clicked "Send"`, Input: &api.Step{Action: api.Click, Element: 7}}))
		jpeg[0]++
		check(b, j.Attach(step.N, jpeg, nil))
	}
	b.ReportMetric(max(0, heap()-before), "held-B")
	runtime.KeepAlive(j)
	runtime.KeepAlive(jpeg)
}
