package record

import (
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/picture"
	"github.com/roombrowser/roombrowser/internal/testkit/picturetest"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// fixture is a run that has been opened on a page, and its workspace.
type fixture struct {
	testing.TB
	journal   *journal.Journal
	workspace string
}

func opened(t testing.TB, page image.Image) fixture {
	j, err := journal.Create(t.TempDir(), journal.Header{Run: "run_1", LiveToken: "live-secret"})
	check(t, err)
	f := fixture{t, j, t.TempDir()}
	f.add(journal.Step{Kind: journal.Open, Line: "Opened", Address: "https://example.com"}, page)
	return f
}

func (f fixture) add(step journal.Step, page image.Image, marks ...picture.Mark) {
	step, err := f.journal.Append(step)
	check(f, err)
	if page != nil {
		check(f, f.journal.Attach(step.N, picturetest.JPEG(f, page), marks))
	}
}

func (f fixture) write(o Options) api.Closed {
	f.Helper()
	o.Workspace = f.workspace
	closed, err := Write(f.journal, o)
	check(f, err)
	return closed
}

func (f fixture) read(name string) string {
	data, err := os.ReadFile(filepath.Join(f.workspace, name))
	check(f, err)
	return string(data)
}

func files(t testing.TB, dir string) (names []string) {
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func shade(grey uint8) image.Image { return picturetest.Flat(320, 200, color.Gray{grey}) }

func framed(x float64) picture.Mark {
	return picture.Mark{Kind: picture.Frame, Box: picture.Box{X: x, Y: 40, Width: 60, Height: 30}}
}

var click = journal.Step{Kind: journal.Act, Line: `Clicked "Next"`, Input: &api.Step{Action: api.Click, Element: 1}, Control: &journal.Control{Role: "button", Name: "Next"}}

func TestWriteLeavesTheReplayTheGuideAndTheDraft(t *testing.T) {
	f := opened(t, shade(250))
	f.add(journal.Step{Kind: journal.Pause, Pause: api.SignIn, Line: "Paused", URL: "https://example.com/login"}, nil)
	f.add(click, shade(200), framed(40))
	closed := f.write(Options{GIF: true, Procedure: "go-on", Purpose: "Go to the next page"})

	same(t, api.Closed{Run: "run_1", Replay: "browser-runs/run_1.html", GIF: "browser-runs/run_1.gif", Procedure: "drafts/go-on"}, closed)
	same(t, []string{
		"browser-runs/.gitignore", "browser-runs/run_1.gif", "browser-runs/run_1.html",
		"drafts/go-on/component.json", "drafts/go-on/go-on/SKILL.md", "drafts/go-on/go-on/procedure.yaml",
	}, files(t, f.workspace))
	page := f.read(closed.Replay)
	for _, want := range []string{"Go to the next page", `href="run_1.gif"`, "Sign-in pages are never pictured"} {
		if !strings.Contains(page, want) {
			t.Errorf("the replay lacks %q", want)
		}
	}
	if strings.Contains(page, "live-secret") {
		t.Error("the replay holds the live link")
	}
	frames, _ := picturetest.Play(t, []byte(f.read(closed.GIF)))
	for name, pictures := range map[string][]*image.RGBA{"replay": picturetest.InPage(t, page), "guide": frames} {
		red := func(i int) int { return picturetest.Count(pictures[i], picturetest.IsRed) }
		if len(pictures) != 3 || red(0) > 0 || red(1) < 400 || red(2) > 0 {
			t.Errorf("the %s has %d pictures, want a plain one, a marked one and the plain result", name, len(pictures))
		}
	}
}

func TestAPageThatLooksTheSame(t *testing.T) {
	f := opened(t, shade(250))
	f.add(click, shade(200), framed(40))
	f.add(click, shade(200), framed(40))
	f.add(click, shade(200))
	f.add(click, shade(200), framed(120))
	f.add(click, shade(250))
	f.add(click, shade(100), picture.Mark{Kind: picture.Spotlight, Box: framed(40).Box})
	f.add(click, shade(100))
	var got []string
	run, _ := newAlbum(f.journal.Dir(), f.journal.Steps()).tell(Options{}, journal.Header{}, journal.Setting{})
	for _, step := range run.Steps {
		got = append(got, fmt.Sprintf("same as %d, own %v", step.SameAs, step.JPEG != nil))
	}
	same(t, []string{
		"same as 0, own true", "same as 0, own true", "same as 2, own false", "same as 2, own true",
		"same as 2, own true", "same as 1, own false", "same as 0, own true", "same as 7, own true",
	}, got)
}

func TestEveryAnswerIsInTheReplayAndNoDeclinedStepInAnythingToRepeat(t *testing.T) {
	f := opened(t, shade(250))
	press := func(name string) journal.Step {
		return journal.Step{Kind: journal.Act, Line: `Clicked "` + name + `"`, Input: click.Input, Control: &journal.Control{Role: "button", Name: name}}
	}
	ask := func(kind api.Pause, subject string, answer journal.Step) {
		f.add(journal.Step{Kind: journal.Pause, Pause: kind, Question: subject, Line: "Paused: " + subject}, shade(240))
		answer.Kind, answer.Pause, answer.Question, answer.By, answer.Line = journal.Answer, kind, subject, "mai", "Answered: "+subject
		f.add(answer, nil)
	}
	f.add(press("Unwanted switch"), shade(230))
	ask(api.Irreversible, "Unwanted request", journal.Step{Outcome: api.Refused, Undoes: 2})
	ask(api.Irreversible, "Unwanted payment", journal.Step{Outcome: api.Refused})
	ask(api.LeavingSite, "carrier.example", journal.Step{Outcome: api.Approved})
	ask(api.Asked, "Which size?", journal.Step{Outcome: api.Approved, Reply: "Large"})
	covered := press("Send")
	covered.Permission = "perm_1"
	f.add(covered, shade(220))
	f.add(journal.Step{Kind: journal.Pause, Pause: api.SignIn, Secret: true, Line: `Paused for a person to fill in "Card number"`, Control: &journal.Control{Role: "textbox", Name: "Card number"}}, shade(210))
	closed := f.write(Options{Procedure: "ship"})

	page := f.read(closed.Replay)
	for want, count := range map[string]int{
		`data-is="declined">`: 5, `data-is="approved">`: 2, `data-is="covered">`: 1, "Answered: carrier.example": 1, "The reply: Large": 1, "Permission perm_1": 1,
	} {
		if got := strings.Count(page, want); got != count {
			t.Errorf("the replay has %s %d times, want %d", want, got, count)
		}
	}
	g, err := ReadGuide(filepath.Join(f.workspace, closed.Replay))
	check(t, err)
	check(t, SaveGuide(t.Context(), g, filepath.Join(f.workspace, "ship.md"), nil))
	for _, name := range []string{"drafts/ship/ship/SKILL.md", "drafts/ship/ship/procedure.yaml", "ship.md"} {
		if text := f.read(name); strings.Contains(text, "Unwanted") || !strings.Contains(text, `"Send`) || !strings.Contains(text, `"Card number`) {
			t.Errorf("%s:\n%s", name, text)
		}
	}
}

func TestAProceduresClosingCaptionIsTheResult(t *testing.T) {
	f := opened(t, shade(250))
	f.add(click, shade(200), framed(40))
	f.add(journal.Step{Kind: journal.Note, Line: "It has been sent"}, shade(200))
	g, err := ReadGuide(filepath.Join(f.workspace, f.write(Options{}).Replay))
	check(t, err)
	same(t, []any{2, "It has been sent"}, []any{len(g.Steps), g.Steps[len(g.Steps)-1].Caption})
}

func TestSavingMarkdownAgainLeavesNoPictureOfADroppedStep(t *testing.T) {
	f, out := opened(t, shade(250)), t.TempDir()
	f.add(click, shade(200), framed(40))
	g, err := ReadGuide(filepath.Join(f.workspace, f.write(Options{}).Replay))
	check(t, err)
	check(t, SaveGuide(t.Context(), g, filepath.Join(out, "a.md"), nil))
	same(t, []string{"a-pictures/01.jpg", "a-pictures/02.jpg", "a.md"}, files(t, out))
	g.Steps = g.Steps[:1]
	check(t, SaveGuide(t.Context(), g, filepath.Join(out, "a.md"), nil))
	same(t, []string{"a-pictures/01.jpg", "a.md"}, files(t, out))
}

func TestPicturesThatACrashDamagedDoNotStopTheClose(t *testing.T) {
	f := opened(t, shade(250))
	f.add(click, nil)
	for i, damage := range []func([]byte) []byte{
		func([]byte) []byte { return nil },
		func(data []byte) []byte { return data[:len(data)/2] },
		func(data []byte) []byte { return slices.Concat(data[:len(data)/2], data[len(data)-2:]) },
	} {
		page := picturetest.Noise(320, 200, uint64(i))
		f.add(click, page, framed(40))
		check(t, os.WriteFile(filepath.Join(f.journal.Dir(), f.journal.Steps()[i+2].Picture.File), damage(picturetest.JPEG(t, page)), 0o600))
	}
	page := f.read(f.write(Options{GIF: true}).Replay)
	same(t, []int{4, 3, 1}, []int{strings.Count(page, "Clicked"), strings.Count(page, lostReason), len(picturetest.InPage(t, page))})
}

func TestARunWithNoPictureHasNoGuide(t *testing.T) {
	f := opened(t, nil)
	closed := f.write(Options{GIF: true})
	if closed.GIF != "" || strings.Contains(f.read(closed.Replay), ".gif") {
		t.Errorf("%+v", closed)
	}
}

func TestAPhonesGuideIsNarrow(t *testing.T) {
	f := opened(t, picturetest.Flat(600, 100, color.White))
	check(t, f.journal.Set(journal.Setting{Device: "phone"}))
	frames, _ := picturetest.Play(t, []byte(f.read(f.write(Options{GIF: true}).GIF)))
	same(t, 480, frames[0].Rect.Dx())
}

func TestBadOptionsWriteNothing(t *testing.T) {
	f := opened(t, shade(250))
	check(t, os.MkdirAll(filepath.Join(f.workspace, "drafts", "taken"), 0o700))
	for _, o := range []Options{{Procedure: "../up"}, {Procedure: "Two Words"}, {Procedure: "a\n"}, {Procedure: strings.Repeat("a", 64)}, {Procedure: "taken"}, {Name: "../up"}} {
		o.Workspace = f.workspace
		if _, err := Write(f.journal, o); api.CodeOf(err) != api.BadInput {
			t.Errorf("%+v: %v", o, err)
		}
	}
	same(t, []string(nil), files(t, f.workspace))
}

func TestAFailedWriteLeavesNoPartAndCanBeRepeated(t *testing.T) {
	f, o := opened(t, shade(250)), Options{Procedure: "go-on"}
	obstacle := filepath.Join(f.workspace, RunsFolder, "run_1.html")
	check(t, os.MkdirAll(obstacle, 0o700))
	if _, err := Write(f.journal, Options{Workspace: f.workspace, Procedure: o.Procedure}); err == nil || !strings.Contains(err.Error(), "close again") {
		t.Fatalf("got %v", err)
	}
	same(t, []string{"browser-runs/.gitignore"}, files(t, f.workspace))
	check(t, os.Remove(obstacle))
	same(t, "drafts/go-on", f.write(o).Procedure)
}

func TestALinkLeadsNoFileOutOfTheWorkspace(t *testing.T) {
	for _, folder := range []string{RunsFolder, draftsFolder} {
		f, outside := opened(t, shade(250)), t.TempDir()
		check(t, os.Symlink(outside, filepath.Join(f.workspace, folder)))
		if _, err := Write(f.journal, Options{Workspace: f.workspace, Procedure: "go-on"}); err == nil || len(files(t, outside)) > 0 {
			t.Errorf("%s: %v, and outside %v", folder, err, files(t, outside))
		}
	}
}

func TestAChosenFolderIsNotHiddenFromGit(t *testing.T) {
	f, out := opened(t, shade(250)), filepath.Join(t.TempDir(), "docs")
	for range 2 { // each release makes the guide anew
		same(t, filepath.ToSlash(out)+"/tour.gif", f.write(Options{GIF: true, Out: out, Name: "tour"}).GIF)
	}
	same(t, []string{"tour.gif", "tour.html"}, files(t, out))
	same(t, []string(nil), files(t, f.workspace))
}

// BenchmarkCloseLongRun closes a run of 1,000 marked steps whose pictures all differ and cannot all fit.
func BenchmarkCloseLongRun(b *testing.B) {
	page := picturetest.Flat(1280, 800, color.White)
	f := opened(b, page)
	for i := range 999 {
		for row := range 600 {
			x, y := 20+row%20*60, 20+row/20*25
			picturetest.Fill(page, image.Rect(x, y, x+56, y+12), color.White)
			picturetest.Fill(page, image.Rect(x, y, x+(row+1)*(i+7)%53, y+12), color.Gray{uint8(i % 19 * 9)})
		}
		f.add(click, page, framed(float64(i)))
	}
	for _, o := range []Options{{}, {GIF: true}} {
		b.Run(fmt.Sprintf("gif=%v", o.GIF), func(b *testing.B) {
			for b.Loop() {
				f.write(o)
			}
		})
	}
}
