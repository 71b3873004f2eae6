package guide

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/picture"
	"github.com/roombrowser/roombrowser/internal/testkit/picturetest"
	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
	"github.com/roombrowser/roombrowser/replay"
)

func counting(steps int) (g Guide) {
	for i := range steps {
		g.Steps = append(g.Steps, Step{Caption: strconv.Itoa(i + 1)})
	}
	return g
}

func captions(g Guide) (all []string) {
	for _, step := range g.Steps {
		all = append(all, step.Caption)
	}
	return all
}

func pictureOf(page image.Image) *Picture {
	return &Picture{Width: page.Bounds().Dx(), Height: page.Bounds().Dy(), Load: func() (image.Image, error) { return page, nil }}
}

func rendered(t *testing.T, g Guide, name string) Output {
	t.Helper()
	out, err := g.Render(t.Context(), name, nil)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestSkipsAndCaptionsGoByTheNumbersBefore(t *testing.T) {
	propertytest.Check(t, func(t *rapid.T) {
		g := counting(rapid.IntRange(2, 20).Draw(t, "steps"))
		want, last, skips := captions(g), len(g.Steps), []string(nil)
		for range rapid.IntRange(0, 4).Draw(t, "ranges") {
			from := rapid.IntRange(1, last-1).Draw(t, "from")
			to := rapid.IntRange(from, last-1).Draw(t, "to")
			skips = append(skips, fmt.Sprintf(" %d - %d,%d,", from, to, to))
			clear(want[from-1 : to])
		}
		want[last-1] = "a=b, c"
		got, err := g.Amended(skips, []string{fmt.Sprint(last, "=a=b, c")})
		if want = slices.DeleteFunc(want, func(s string) bool { return s == "" }); err != nil || !slices.Equal(captions(got), want) {
			t.Fatalf("%q: got %q and %v, want %q", skips, captions(got), err, want)
		}
	})
}

func TestABadEditNamesItsCause(t *testing.T) {
	for _, c := range []struct{ skip, caption, want string }{
		{"0", "1=a", "no step 0: its steps are 1 to 5"},
		{"4-6", "1=a", "no step 6"},
		{"3-2", "1=a", "rising ranges"},
		{"two", "1=a", `"two" names no steps`},
		{"", "9=a", "no step 9"},
		{"", "Press Export", "not a step's number and its caption"},
		{"2", "2=a", "also skipped"},
		{"", "1=" + strings.Repeat("a", maxText+1), "more than 500 characters"},
	} {
		if _, err := counting(5).Amended([]string{c.skip}, []string{c.caption}); api.CodeOf(err) != api.BadInput || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const text = "1. [a](javascript:b) <img src=x> *c* &amp;\n# d www.example.com"
	g := Guide{Title: text, Start: text, Steps: []Step{{Caption: text, Note: text, Address: text + "`", Picture: pictureOf(picturetest.Flat(8, 8, color.White))}}}

	const escaped = `1\. \[a\](javascript:b) \<img src=x\> \*c\* \&amp; \# d www\.example.com`
	want := strings.ReplaceAll("# _\n\nStart at `"+oneLine(text)+"`\n\n## 1. _\n\n_\n\nPage: _\\`\n\n![The page at step 1](./a%20%28b%29-pictures/01.jpg)\n", "_", escaped)
	if diff := cmp.Diff(want, string(rendered(t, g, "a (b).MD").Data)); diff != "" {
		t.Error(diff)
	}
	root, err := html.Parse(bytes.NewReader(rendered(t, g, "a.html").Data))
	if got := strings.Count(textOf(root), oneLine(text)); err != nil || got != 6 {
		t.Errorf("the page has the text %d times: %v", got, err)
	}
}

// The blurred part is also the control, so a closer view would show it again.
func TestABlurIsInEveryFormat(t *testing.T) {
	page, secret := picturetest.Flat(1280, 400, color.White), picture.Box{X: 400, Y: 200, Width: 120, Height: 24}
	for x := 400; x < 520; x += 12 {
		picturetest.Fill(page, image.Rect(x, 204, x+4, 220), color.RGBA{G: 0xc0, A: 0xff})
	}
	g := Guide{Steps: []Step{{Picture: pictureOf(page)}}}
	g.Steps[0].Picture.Focus = secret
	for _, blurs := range [][]picture.Box{nil, {secret}} {
		edited, err := g.Edited([]Edit{{Step: 1, Blurs: blurs}})
		if err != nil {
			t.Fatal(err)
		}
		frames, _ := picturetest.Play(t, rendered(t, edited, "a.gif").Data)
		for format, img := range map[string]*image.RGBA{
			"gif":  frames[0],
			"md":   picturetest.Decode(t, rendered(t, edited, "a.md").Pictures["01.jpg"]),
			"html": picturetest.InPage(t, string(rendered(t, edited, "a.html").Data))[0],
		} {
			if strokes := picturetest.Count(img, func(c color.RGBA) bool { return c.G > 140 && c.R < 90 && c.B < 90 }); (strokes > 0) != (blurs == nil) {
				t.Errorf("%s with the blurs %v shows %d pixels of the secret", format, blurs, strokes)
			}
		}
	}
}

func replayOf(t *testing.T, data any) string {
	var page strings.Builder
	jpeg := picturetest.JPEG(t, picturetest.Flat(64, 40, color.White))
	if err := replay.Write(&page, replay.Run{Data: data, Steps: []replay.Step{{JPEG: func() ([]byte, error) { return jpeg, nil }}}}); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestWhatIsNoWholeReplayNamesItsCause(t *testing.T) {
	g := Guide{Version: version, Title: "</script>", Steps: []Step{{Picture: &Picture{ID: "picture-1", Width: 64, Height: 40}}}}
	whole := replayOf(t, g)
	if got, err := Read(strings.NewReader("\ufeff" + strings.ReplaceAll(whole, "\n", "\r\n"))); err != nil || got.Title != g.Title || got.Steps[0].Picture == nil {
		t.Errorf("with a BOM and CRLF: %+v, %v", got, err)
	}
	for file, want := range map[string]string{
		"":                                       "is empty",
		"<h1>Invoices":                           "is not a roombrowser replay",
		"GIF89a":                                 "not a replay",
		replayOf(t, nil):                         "carries no guide",
		replayOf(t, "one"):                       "its guide cannot be read",
		replayOf(t, Guide{Version: version}):     "holds no step",
		replayOf(t, Guide{Version: version + 1}): "newer roombrowser",
		strings.Replace(whole, "base64,/9j/", "base64,", 1):   "a picture cannot be read",
		strings.Replace(whole, `"width":64`, `"width":-1`, 1): "impossible size",
		whole + strings.Repeat(" ", maxReplay):                "more than 32 MiB",
		string(rendered(t, counting(1), "a.html").Data):       "is a guide",
	} {
		if _, err := Read(strings.NewReader(file)); api.CodeOf(err) != api.BadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	propertytest.Check(t, func(t *rapid.T) {
		length := rapid.IntRange(strings.Index(whole, "<title>"), strings.LastIndex(whole, ">")).Draw(t, "length")
		if _, err := Read(strings.NewReader(whole[:length])); !strings.Contains(fmt.Sprint(err), "is cut off") {
			t.Fatal(err)
		}
	})
}

func TestAReplayOfTheFirstReleaseGivesAGuide(t *testing.T) {
	data, err := os.ReadFile("../../testkit/releasetest/testdata/0.1.0/workspace/members/maya/browser-runs/run_d08af27b6d3e1c84.html")
	if err != nil {
		t.Fatal(err)
	}
	g, err := Read(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"Write the note", `Choose "Large" in "Size"`, `Click "Account"`, resultCaption}, captions(g)); diff != "" || !g.Phone {
		t.Fatal(g.Phone, diff)
	}
	if link := g.Steps[2]; link.Address != g.Start || len(link.Picture.Marks) != 1 {
		t.Errorf("the link is not marked on its own page: %+v, %+v", link, link.Picture)
	}
}
