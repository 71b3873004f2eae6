package journal

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// ErrClosed is the error of a write to a journal that was closed or removed.
var ErrClosed = errors.New("the run's journal is closed")

// ErrNoOwner says that a journal's first line and its spare are both damaged, so nobody may carry the run on.
var ErrNoOwner = errors.New("its first line, which says whose run it is, is missing or damaged")

// Journal is one run's folder: a log of JSON lines that only grows, and a file for each picture.
// It holds neither steps nor pictures in memory, and is safe for concurrent use.
//
// A write that the disk refuses returns the error, but is not lost: it waits in memory, is seen
// by every read, and goes out with the next write.
type Journal struct {
	dir    string
	header Header

	mu       sync.Mutex
	log      log
	setting  Setting
	last     int // the latest step's number
	closed   bool
	lastFile string // the latest picture, which an equal one shares
	lastSum  [sha256.Size]byte
}

// Create starts a journal in dir, which must not hold one yet.
func Create(dir string, h Header) (*Journal, error) {
	h.Caller.Turn, h.Caller.Advisor = nil, nil
	if h.Started.IsZero() {
		h.Started = time.Now()
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("starting the run's journal: %w", err)
	}
	j := &Journal{dir: dir, header: h, log: log{path: filepath.Join(dir, logName)}}
	first := entry{Version: version, Header: &h}
	if err := j.log.create(first); err != nil {
		_ = os.Remove(dir) // only if it is empty
		return nil, fmt.Errorf("starting the run's journal: %w", err)
	}
	_ = spareOf(dir).create(first) // the log does without it
	return j, nil
}

// Load opens the journal in dir to read it or carry it on. It passes over damaged lines.
// With ErrNoOwner it still returns the journal, whose header then has only the run's id and start.
func Load(dir string) (*Journal, error) {
	j := &Journal{dir: dir, log: log{path: filepath.Join(dir, logName)}}
	var s story
	err := j.log.open(s.add)
	if err == nil && s.header == nil {
		j.log.damaged = max(j.log.damaged, 1)
		if err = spareOf(dir).open(s.add); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("reading the journal in %s: %w", dir, err)
	}
	j.setting, j.last = s.setting, s.last()
	if s.header != nil {
		j.header = *s.header
		return j, nil
	}
	if j.header.Run = filepath.Base(dir); len(s.steps) > 0 {
		j.header.Started = s.steps[0].Time
	}
	return j, ErrNoOwner
}

// Damaged counts the lines that Load could not read.
func (j *Journal) Damaged() int { return j.log.damaged }

// Header says whose run this is.
func (j *Journal) Header() Header { return j.header }

// Dir is the journal's folder, which holds each Picture.File.
func (j *Journal) Dir() string { return j.dir }

// Len is the number of the latest step.
func (j *Journal) Len() int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.last
}

// Setting is the latest setting.
func (j *Journal) Setting() Setting {
	j.mu.Lock()
	defer j.mu.Unlock()
	s := j.setting
	s.Sites = slices.Clone(s.Sites)
	return s
}

// Read reads every step from disk, with the pictures that have arrived.
func (j *Journal) Read() ([]Step, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	var s story
	if err := j.log.read(s.add); err != nil {
		return s.steps, fmt.Errorf("reading the run's journal: %w", err)
	}
	return s.steps, nil
}

// Steps is Read for a caller that can do with the steps that are readable.
func (j *Journal) Steps() []Step {
	steps, _ := j.Read()
	return steps
}

// Set replaces the setting.
func (j *Journal) Set(s Setting) error {
	s.Sites = slices.Clone(s.Sites)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.setting = s
	return j.write(entry{Setting: &s})
}

// Append adds a step, and returns it with its N and Time. It does not wait for the disk to sync:
// the step then outlasts a crash of the engine, though not always one of the machine.
func (j *Journal) Append(s Step) (Step, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.closed {
		return s, ErrClosed
	}
	j.last++
	s.N, s.Time = j.last, time.Now().Round(0)
	s.Picture.Marks, s.Before.Marks = picture.Drawable(s.Picture.Marks), picture.Drawable(s.Before.Marks)
	return s, j.write(entry{Step: &s})
}

// Attach gives step n its picture. One that cannot be stored is recorded as missing.
func (j *Journal) Attach(n int, jpeg []byte, marks []picture.Mark) error {
	sum := sha256.Sum256(jpeg)
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.checkStep(n); err != nil {
		return err
	}
	if err := j.store(n, jpeg, sum); err != nil {
		_ = j.write(entry{Of: n, Picture: &Picture{Missing: MissingFailed}}) // the same disk, the same error
		return err
	}
	return j.write(entry{Of: n, Picture: &Picture{File: j.lastFile, Marks: picture.Drawable(marks)}})
}

// AttachBefore gives step n a picture of the page on which it was taken. It shares the latest picture's file if it is that one.
func (j *Journal) AttachBefore(n int, jpeg []byte) error {
	sum := sha256.Sum256(jpeg)
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.checkStep(n); err != nil {
		return err
	}
	if err := j.store(n, jpeg, sum); err != nil {
		return err
	}
	return j.write(entry{Of: n, Before: j.lastFile})
}

// store makes lastFile hold the picture.
func (j *Journal) store(n int, jpeg []byte, sum [sha256.Size]byte) error {
	if sum == j.lastSum {
		return nil
	}
	name := fmt.Sprintf("%04d-%x.jpg", n, sum[:4])
	path := filepath.Join(j.dir, name)
	if err := os.WriteFile(path, jpeg, 0o600); err != nil {
		_ = os.Remove(path)
		return fmt.Errorf("saving the picture of step %d: %w", n, err)
	}
	j.lastFile, j.lastSum = name, sum
	return nil
}

// Miss says why step n has no picture.
func (j *Journal) Miss(n int, reason string) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.checkStep(n); err != nil {
		return err
	}
	return j.write(entry{Of: n, Picture: &Picture{Missing: reason}})
}

// Close syncs the journal and ends its writing. It can still be read, or loaded again.
func (j *Journal) Close() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.closed {
		return nil
	}
	j.closed = true
	return j.log.flush(true)
}

// Remove deletes the journal and its pictures.
func (j *Journal) Remove() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.closed = true
	_ = os.Remove(j.log.path) // first, so that a crash leaves no journal with half its pictures
	return os.RemoveAll(j.dir)
}

func (j *Journal) checkStep(n int) error {
	switch {
	case j.closed:
		return ErrClosed
	case n < 1 || n > j.last:
		return fmt.Errorf("the run has no step %d", n)
	}
	return nil
}

func (j *Journal) write(e entry) error {
	if j.closed {
		return ErrClosed
	}
	if err := j.log.append(e); err != nil {
		return fmt.Errorf("writing the run's journal: %w", err)
	}
	return nil
}
