package record

import (
	"bytes"
	"crypto/sha256"
	"image"
	"image/jpeg"
	"os"
	"path/filepath"
	"slices"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// album is a run's steps with what is known of their pictures, which stay on disk.
type album struct {
	steps  []journal.Step
	sights []sight // one for each step
}

// sight is what the records show of a step.
type sight struct {
	page       photo // on which it was taken; for a step that gives no input, the page after it
	marks      []picture.Mark
	title, url string // of that page
	after      photo
	holder     int // the index of the first step with this page and these marks
	first      int // and of the first with this page
}

// photo is a picture's file. The zero photo is none.
type photo struct {
	path string
	size image.Point
	sum  [sha256.Size]byte
}

func newAlbum(dir string, steps []journal.Step) *album {
	a, photos := &album{steps: steps}, map[string]photo{"": {}}
	photoOf := func(p journal.Picture) photo {
		if _, known := photos[p.File]; !known {
			photos[p.File] = inspect(filepath.Join(dir, p.File))
		}
		return photos[p.File]
	}
	var latest sight // the page as the steps so far left it
	holders := map[[sha256.Size]byte][]int{}
	for i, step := range steps {
		after := sight{page: photoOf(step.Picture), marks: step.Picture.Marks, title: step.Title, url: step.URL}
		s := sightOf(step, sight{page: photoOf(step.Before), marks: step.Before.Marks, title: step.BeforeTitle, url: step.BeforeURL}, latest, after)
		if step.Picture.File != "" || step.Picture.Missing != "" {
			latest = sight{page: after.page, title: after.title, url: after.url}
		}
		s.after, s.holder, s.first = after.page, i, i
		if earlier := holders[s.page.sum]; len(earlier) > 0 {
			s.first = earlier[0]
		}
		if at := slices.IndexFunc(holders[s.page.sum], func(h int) bool { return slices.Equal(a.sights[h].marks, s.marks) }); at >= 0 {
			s.holder = holders[s.page.sum][at]
		} else if s.page.exists() {
			holders[s.page.sum] = append(holders[s.page.sum], i)
		}
		a.sights = append(a.sights, s)
	}
	return a
}

// sightOf chooses a step's picture: its own of the page before it, the latest before that, or the one after it.
func sightOf(step journal.Step, before, latest, after sight) sight {
	marked := func(kind string) bool {
		return slices.ContainsFunc(after.marks, func(m picture.Mark) bool { return m.Kind == kind })
	}
	if step.Kind != journal.Act || step.Input == nil {
		return after
	}
	switch action := step.Input.Action; {
	case (action == api.Type || action == api.Select) && after.page.exists() && marked(picture.Frame): // the same page, with the value in it
		return after
	case before.page.exists():
		return before
	case latest.page.exists() && marked(picture.Dot):
		latest.marks = after.marks
		return latest
	case latest.page.exists() && slices.Contains([]string{api.Back, api.Forward, api.Reload, api.Tab, api.CloseTab}, action):
		return latest
	case marked(picture.Dot): // it would lie on a page that never had the control
		after.marks = nil
	}
	return after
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

func (p photo) exists() bool { return p.path != "" }

func (p photo) read() ([]byte, error) { return os.ReadFile(p.path) }

// readWhole is read for a picture that the replay would take as it is, damaged or not.
func (p photo) readWhole() ([]byte, error) {
	data, err := p.read()
	if err == nil {
		_, err = jpeg.Decode(bytes.NewReader(data))
	}
	return data, err
}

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
