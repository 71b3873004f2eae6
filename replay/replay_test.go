package replay

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/testkit/picturetest"
	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

func serve(data []byte) func() ([]byte, error) { return func() ([]byte, error) { return data, nil } }

func written(t rapid.TB, run Run) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, run); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

var imageTag = regexp.MustCompile(`<img alt="The page at step (\d+)"`)

// pictured lists the steps that hold a picture.
func pictured(page string) (numbers []int) {
	for _, match := range imageTag.FindAllStringSubmatch(page, -1) {
		n, _ := strconv.Atoi(match[1])
		numbers = append(numbers, n)
	}
	return numbers
}

// runOf has a step for each letter: a for an act, s for a scroll, p for a pause. Its budget has room for so many pictures.
func runOf(t rapid.TB, kinds string, jpeg []byte, room int) Run {
	var run Run
	for _, letter := range kinds {
		run.Steps = append(run.Steps, Step{Kind: map[rune]Kind{'s': Scroll, 'p': Pause}[letter], Missing: droppedReason})
	}
	run.MaxBytes = len(written(t, run)) + room*(len(jpeg)*4/3+4+imageMarkup)
	for i := range run.Steps {
		run.Steps[i].JPEG = serve(jpeg)
	}
	return run
}

func TestTheOrderOfDropping(t *testing.T) {
	jpeg := picturetest.JPEG(t, picturetest.Noise(64, 64, 1))
	for _, c := range []struct {
		kinds string
		room  int
		want  []int
	}{
		{"asasa", 5, []int{1, 2, 3, 4, 5}},
		{"asasa", 3, []int{1, 3, 5}},
		{"saaps", 3, []int{1, 4, 5}},
		{"aaaaaaaaa", 5, []int{1, 3, 5, 7, 9}},
	} {
		page := written(t, runOf(t, c.kinds, jpeg, c.room))
		if got := pictured(page); !slices.Equal(got, c.want) || strings.Count(page, droppedReason) != len(c.kinds)-len(c.want) {
			t.Errorf("%+v: steps %v are pictured, and %d say why not", c, got, strings.Count(page, droppedReason))
		}
	}
}

func TestAnyRunKeepsToItsBudgetAndItsOrder(t *testing.T) {
	jpeg := picturetest.JPEG(t, picturetest.Noise(32, 32, 1))
	propertytest.Check(t, func(t *rapid.T) {
		kinds := rapid.StringMatching(`[aasp]{1,30}`).Draw(t, "kinds")
		run := runOf(t, kinds, jpeg, strings.Count(kinds, "p")+rapid.IntRange(2, 30).Draw(t, "room"))
		page := written(t, run)
		if len(page) > run.MaxBytes {
			t.Fatalf("%d bytes of %d", len(page), run.MaxBytes)
		}
		kept, lost := pictured(page), map[rune]bool{}
		scrollKept := false
		for i, kind := range kinds {
			has, atEnd := slices.Contains(kept, i+1), i == 0 || i == len(kinds)-1
			lost[kind] = lost[kind] || !has
			scrollKept = scrollKept || kind == 's' && has && !atEnd
			if atEnd && !has {
				t.Fatalf("step %d lost its picture", i+1)
			}
		}
		if lost['p'] || lost['a'] && scrollKept {
			t.Fatalf("kept %v", kept)
		}
	})
}

func TestPausesShrinkRatherThanLoseTheirPictures(t *testing.T) {
	run := runOf(t, "apppa", picturetest.JPEG(t, picturetest.Noise(1280, 40, 1)), 2)
	page := written(t, run)
	if got := picturetest.InPage(t, page); len(got) != 5 || got[0].Rect.Dx() >= 1280 || len(page) > run.MaxBytes {
		t.Errorf("%d pictures in %d bytes of %d", len(got), len(page), run.MaxBytes)
	}
}

func TestAThousandStepsOfTheWorstTextFitAndLoadFewPictures(t *testing.T) {
	jpeg, text := picturetest.JPEG(t, picturetest.Noise(60, 2400, 1)), strings.Repeat(`"`, 1000)
	var loads atomic.Int32
	step := Step{Time: time.Now(), Line: text, By: text, ApprovedBy: text, Title: text, URL: text, JPEG: func() ([]byte, error) { loads.Add(1); return jpeg, nil }}
	page := written(t, Run{Steps: slices.Repeat([]Step{step}, 1000)})
	kept := pictured(page)
	if len(page) > 5<<20 || len(kept) < 8 || int(loads.Load()) > len(kept)+(len(grades)+len(tiny)+2)*(sample+maxWorkers) || !strings.Contains(page, `id="step-1000"`) {
		t.Fatalf("%d bytes, %d pictures, %d loaded", len(page), len(kept), loads.Load())
	}
	for i := 1; i < len(kept); i++ {
		if kept[i]-kept[i-1] > 2*1000/(len(kept)-1) {
			t.Errorf("not even: %v", kept)
		}
	}
}

func TestPicturesShrinkBeforeAnyIsDroppedAndAnApprovedOneShrinksLeast(t *testing.T) {
	run := runOf(t, "aaaaaaaaaaaa", picturetest.JPEG(t, picturetest.Noise(1280, 40, 1)), 4)
	run.Steps[5].ApprovedBy = "mai"
	got := picturetest.InPage(t, written(t, run))
	if len(got) != 12 || got[5].Rect.Dx() < got[4].Rect.Dx() {
		t.Errorf("%d pictures", len(got))
	}
	run = runOf(t, "aaaaaaaaa", picturetest.JPEG(t, picturetest.Noise(64, 64, 1)), 3)
	run.Steps[1].ApprovedBy = "mai"
	if got := pictured(written(t, run)); !slices.Contains(got, 2) || len(got) > 4 {
		t.Errorf("with little room, steps %v are pictured", got)
	}
}

func TestDataGivesWayToTheSteps(t *testing.T) {
	for size, want := range map[int]bool{100: true, 6 << 20: false} {
		page := written(t, Run{Steps: []Step{{Line: "Opened"}}, Data: strings.Repeat("a", size)})
		if strings.Contains(page, `id="data"`) != want {
			t.Errorf("%d bytes of data: a replay of %d", size, len(page))
		}
	}
}

func TestAWidePictureIsScaledBeforeItsOverlay(t *testing.T) {
	var scale float64
	step := Step{JPEG: serve(picturetest.JPEG(t, picturetest.Flat(2560, 64, color.White))), Overlay: func(img *image.RGBA, s float64) {
		scale = s
		picturetest.Fill(img, image.Rect(0, 0, 16, 16), color.RGBA{R: 0xff, A: 0xff})
	}}
	got := picturetest.InPage(t, written(t, Run{Steps: []Step{step}}))[0]
	if got.Rect.Dx() != 1280 || scale != 0.5 || !picturetest.IsRed(got.RGBAAt(8, 8)) {
		t.Errorf("%v at scale %v, corner %v", got.Rect, scale, got.RGBAAt(8, 8))
	}
}

func TestAStepWithNoPictureSaysWhy(t *testing.T) {
	page := written(t, Run{Steps: []Step{
		{Missing: "It was a sign-in."}, {}, {JPEG: serve([]byte("no JPEG"))}, {JPEG: func() ([]byte, error) { return nil, errors.New("gone") }},
	}})
	for reason, count := range map[string]int{"It was a sign-in.": 1, unknownReason: 1, lostReason: 2} {
		if strings.Count(page, reason) != count {
			t.Errorf("%q is not there %d times", reason, count)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	text := "</title></script><img src=x onerror=alert(1)>\"'\xff"
	page := written(t, Run{Title: text, Facts: []string{text}, Guide: "javascript:" + text, Data: text, Steps: []Step{
		{Line: text, Detail: text, Outcome: text, By: text, ApprovedBy: text, Title: text, URL: "javascript:alert(1)", Missing: text},
	}})
	if strings.Contains(page, "<img src=x") || strings.Contains(page, `="javascript:`) || !utf8.ValidString(page) {
		t.Error(page)
	}
}

func TestWhatCannotBeWrittenIsRefused(t *testing.T) {
	for want, run := range map[string]Run{"not an earlier one": {Steps: []Step{{SameAs: 1}}}, "the limit is 100": {MaxBytes: 100}} {
		var out strings.Builder
		if err := Write(&out, run); !strings.Contains(fmt.Sprint(err), want) || out.Len() > 0 {
			t.Errorf("got %v and %d bytes, want %q", err, out.Len(), want)
		}
	}
}
