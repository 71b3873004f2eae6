package record

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"image"
	"image/jpeg"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/roombrowser/roombrowser/gifguide"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/picture"
	"github.com/roombrowser/roombrowser/internal/record/skill"
	"github.com/roombrowser/roombrowser/replay"
)

// phoneWidth is the widest guide of a phone's run.
const phoneWidth = 480

var missingReasons = map[string]string{
	journal.MissingSignIn:   "Sign-in pages are never pictured.",
	journal.MissingWithheld: "This page was off the run's sites, so it is not pictured.",
	journal.MissingDialog:   "A browser dialog was open, so there is no picture.",
	journal.MissingSecret:   "A secret on this page could not be masked for certain, so it is not pictured.",
	journal.MissingFailed:   "No picture could be taken of this step.",
}

const lostReason = "The run was interrupted before this picture was saved."

var kinds = map[string]replay.Kind{journal.Pause: replay.Pause, journal.Takeover: replay.Takeover, journal.Note: replay.Note}

// album is a run's steps with what is known of their pictures, which stay on disk.
type album struct {
	steps   []journal.Step
	photos  []photo // one for each step
	painter picture.Painter
}

// photo is a picture's file. The zero photo is none.
type photo struct {
	path string
	size image.Point
	sum  [sha256.Size]byte
}

func newAlbum(dir string, steps []journal.Step) *album {
	a := &album{steps: steps, photos: make([]photo, len(steps))}
	for i, step := range steps {
		if step.Picture.File != "" {
			a.photos[i] = inspect(filepath.Join(dir, step.Picture.File))
		}
	}
	return a
}

// inspect returns no photo for a file that a power cut left empty or short.
func inspect(path string) photo {
	const endOfImage = "\xff\xd9"
	data, err := os.ReadFile(path)
	if err != nil || !bytes.HasSuffix(data, []byte(endOfImage)) {
		return photo{}
	}
	config, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return photo{}
	}
	return photo{path, image.Pt(config.Width, config.Height), sha256.Sum256(data)}
}

func (p photo) read() ([]byte, error) { return os.ReadFile(p.path) }

// decode gives a black page for a damaged file, which must not keep the run from ever closing.
func (p photo) decode() (image.Image, error) {
	data, err := p.read()
	if err != nil {
		return nil, err
	}
	if img, err := jpeg.Decode(bytes.NewReader(data)); err == nil {
		return img, nil
	}
	return image.NewGray(image.Rectangle{Max: p.size}), nil
}

func (a *album) overlay(step journal.Step) func(*image.RGBA, float64) {
	if len(step.Picture.Marks) == 0 {
		return nil
	}
	return func(img *image.RGBA, scale float64) { a.painter.Draw(img, step.Picture.Marks, scale) }
}

// guide has a frame for each pictured step, laid out for the size that most of them have.
func (a *album) guide(setting journal.Setting) ([]gifguide.Step, gifguide.Options) {
	var frames []gifguide.Step
	options, sizes := gifguide.Options{Fonts: &a.painter.Fonts}, map[image.Point]int{}
	for i, p := range a.photos {
		if p.path == "" {
			continue
		}
		frames = append(frames, gifguide.Step{Number: i + 1, Caption: a.steps[i].Line, Picture: p.decode, Overlay: a.overlay(a.steps[i])})
		if sizes[p.size]++; sizes[p.size] > sizes[options.Page] {
			options.Page = p.size
		}
	}
	if setting.Device == "phone" {
		options.MaxWidth = phoneWidth
	}
	return frames, options
}

func (a *album) story(o Options, header journal.Header, setting journal.Setting) replay.Run {
	var run replay.Run
	var host, pageTitle string
	holders := map[[sha256.Size]byte][]int{} // the steps with a picture of their own, by how the page looked
	for i, step := range a.steps {
		line := replay.Step{
			Kind: kinds[step.Kind], Time: step.Time, Line: step.Line, By: step.By, ApprovedBy: step.ApprovedBy,
			Title: step.Title, URL: step.URL,
		}
		if step.Input != nil && step.Input.Action == api.Scroll && step.Kind == journal.Act {
			line.Kind = replay.Scroll
		}
		switch p := a.photos[i]; {
		case p.path != "":
			pageTitle = cmp.Or(pageTitle, step.Title)
			var reuse bool
			if line.SameAs, reuse = a.lookalike(step, holders[p.sum]); !reuse {
				line.JPEG, line.Overlay = p.read, a.overlay(step)
				holders[p.sum] = append(holders[p.sum], i)
			}
		case step.Kind == journal.Pause && step.Pause == api.SignIn:
			line.Missing = missingReasons[journal.MissingSignIn]
		case step.Picture.Missing != "":
			line.Missing = missingReasons[step.Picture.Missing]
		case step.Kind != journal.Note:
			line.Missing = lostReason
		}
		if address, err := url.Parse(cmp.Or(step.Address, step.URL)); err == nil {
			host = cmp.Or(host, address.Host)
		}
		run.Steps = append(run.Steps, line)
	}
	run.Title = cmp.Or(o.Purpose, skill.Title(cmp.Or(o.Procedure, o.Name)), pageTitle, host)
	run.Facts = slices.DeleteFunc([]string{host, header.Caller.Member, setting.Device}, func(fact string) bool { return fact == "" || fact == run.Title })
	return run
}

// lookalike returns the number of the step, among earlier ones with the same page, that this one
// is the same as, and whether that one's picture will do. It will not if this step has a new mark to show.
func (a *album) lookalike(step journal.Step, earlier []int) (number int, reuse bool) {
	if len(earlier) == 0 {
		return 0, false
	}
	for _, i := range earlier {
		if slices.Equal(a.steps[i].Picture.Marks, step.Picture.Marks) {
			return i + 1, true
		}
	}
	latest := earlier[len(earlier)-1]
	hidesPage := func(m picture.Mark) bool { return m.Kind == picture.Spotlight || m.Kind == picture.Annotate }
	return latest + 1, len(step.Picture.Marks) == 0 && !slices.ContainsFunc(a.steps[latest].Picture.Marks, hidesPage)
}
