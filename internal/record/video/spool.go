// Package video makes a run's video. Frames are spooled to disk while the run lasts, since encoding
// alongside would cost frames, and are paced, drawn on and encoded when it closes.
package video

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// The spool is a series of entries, each a line of JSON followed by Size bytes of JPEG.
const (
	spoolName    = "video.spool"
	spoolVersion = 1
)

const (
	// lively is how long after a step the page's own movement is kept. An agent may think for
	// minutes beside a spinner, and only the last frame of that is worth the disk.
	lively = 3 * time.Second

	// maxSpool is where movement stops being kept at all. Each step still gets its last frame.
	maxSpool = 4 << 30
)

// Cue is a step as the video shows it. Boxes are in CSS pixels of the viewport.
type Cue struct {
	Caption string         `json:"caption,omitempty"`
	Spot    *picture.Box   `json:"spot,omitempty"`  // the pointer goes here first
	Target  picture.Box    `json:"target,omitzero"` // with this framed
	Press   bool           `json:"press,omitempty"`
	To      *picture.Box   `json:"to,omitempty"`    // and drags to here
	Marks   []picture.Mark `json:"marks,omitempty"` // shown until the next cue

	// Hold is shown in full, even if nothing moves. It keeps the marks before it and, without one of its own, the caption.
	Hold time.Duration `json:"hold,omitempty"`
}

type entry struct {
	Version int       `json:"version,omitempty"`
	At      time.Time `json:"at"`
	Cue     *Cue      `json:"cue,omitempty"`
	Dwell   bool      `json:"dwell,omitempty"`
	Card    string    `json:"card,omitempty"`
	Size    int       `json:"size,omitempty"`
	Width   int       `json:"width,omitempty"` // of a frame's viewport, in CSS pixels

	jpeg []byte
}

// Recorder spools a run's frames and cues. It is safe for concurrent use.
type Recorder struct {
	mu      sync.Mutex
	file    *os.File
	size    int64
	until   time.Time // frames are kept until then
	skipped *entry    // the latest one since
	err     error
}

// Record starts a spool in dir, or carries on the one that is there.
func Record(dir string) (*Recorder, error) {
	file, err := os.OpenFile(filepath.Join(dir, spoolName), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	r := &Recorder{file: file}
	if r.size, err = readSpool(file, func(entry) error { return nil }); err == nil {
		err = file.Truncate(r.size) // a crash may have cut the last entry short
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	r.write(entry{Version: spoolVersion})
	return r, nil
}

// Recorded reports whether dir holds a spool.
func Recorded(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, spoolName))
	return err == nil
}

// Frame adds a picture of a viewport that is width CSS pixels wide. The picture may be larger.
func (r *Recorder) Frame(jpeg []byte, width int) {
	r.show(entry{Size: len(jpeg), Width: width, jpeg: jpeg})
}

// Card shows text on a neutral card in place of the page, until the next frame.
func (r *Recorder) Card(text string) { r.show(entry{Card: text}) }

func (r *Recorder) show(e entry) {
	r.mu.Lock()
	defer r.mu.Unlock()
	e.At, r.skipped = time.Now(), nil
	if e.At.After(r.until) || r.size > maxSpool {
		r.skipped = &e
		return
	}
	r.write(e)
}

// Wake says that the page's movement matters again.
func (r *Recorder) Wake() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.wake(0)
}

// Cue begins a step.
func (r *Recorder) Cue(c Cue) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.wake(c.Hold)
	r.write(entry{At: time.Now(), Cue: &c})
}

// Dwell says that the latest frame is the step's outcome.
func (r *Recorder) Dwell() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.wake(0)
	r.write(entry{At: time.Now(), Dwell: true})
}

// Close ends the spool, and reports the first write that failed.
func (r *Recorder) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.wake(0)
	return errors.Join(r.err, r.file.Close())
}

func (r *Recorder) wake(hold time.Duration) {
	if r.skipped != nil {
		r.write(*r.skipped)
	}
	r.skipped, r.until = nil, time.Now().Add(hold+lively)
}

func (r *Recorder) write(e entry) {
	if r.err != nil {
		return
	}
	line, _ := json.Marshal(e) // plain data always encodes
	n, err := r.file.WriteAt(append(append(line, '\n'), e.jpeg...), r.size)
	r.size, r.err = r.size+int64(n), err
}

// readSpool visits the whole entries, one in memory at a time, and returns where they end.
func readSpool(file io.ReaderAt, visit func(entry) error) (end int64, err error) {
	reader := bufio.NewReader(io.NewSectionReader(file, 0, 1<<62))
	for {
		var e entry
		line, err := reader.ReadBytes('\n')
		if err == nil {
			if err := json.Unmarshal(line, &e); err != nil {
				return end, fmt.Errorf("the video's frames are damaged: %w", err)
			}
			e.jpeg = make([]byte, e.Size)
			_, err = io.ReadFull(reader, e.jpeg)
		}
		switch {
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			return end, nil
		case err != nil:
			return end, err
		case e.Version > spoolVersion:
			return end, errors.New("a newer roombrowser recorded this video; upgrade to encode it")
		}
		if err := visit(e); err != nil {
			return end, err
		}
		end += int64(len(line) + e.Size)
	}
}
