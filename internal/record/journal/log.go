package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
)

const logName = "journal.jsonl"

// spareOf is the copy of a log's first line, without which the rest is nobody's.
func spareOf(dir string) *log { return &log{path: filepath.Join(dir, "header.jsonl")} }

// log is a file of JSON lines. A line counts once its newline is there.
type log struct {
	path    string
	size    int64  // of the whole lines on disk; the next write goes here, over any torn line
	waiting []byte // lines that the disk refused
	damaged int    // lines, as it was opened
}

func (l *log) create(first entry) error {
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Close(), l.append(first)); err != nil {
		_ = os.Remove(l.path)
		return err
	}
	return nil
}

// open reads an existing log, and finds where its whole lines end.
func (l *log) open(each func(entry) error) error {
	file, err := os.Open(l.path)
	if err != nil {
		return err
	}
	defer file.Close()
	l.size, l.damaged, err = readLines(file, each)
	return err
}

func (l *log) read(each func(entry) error) error {
	file, err := os.Open(l.path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, _, err = readLines(io.MultiReader(io.LimitReader(file, l.size), bytes.NewReader(l.waiting)), each)
	return err
}

func (l *log) append(e entry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	l.waiting = append(append(l.waiting, line...), '\n')
	return l.flush(false)
}

// flush opens the file anew each time, which costs microseconds and holds no descriptor for an idle run.
func (l *log) flush(sync bool) error {
	file, err := os.OpenFile(l.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if _, err = file.WriteAt(l.waiting, l.size); err == nil && sync {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	l.size += int64(len(l.waiting))
	l.waiting = nil
	return nil
}

// readLines calls each for every whole line that parses, and returns the size of all whole lines and how many do not.
func readLines(r io.Reader, each func(entry) error) (size int64, damaged int, err error) {
	lines := bufio.NewReader(r)
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return size, damaged, nil
		} else if err != nil {
			return size, damaged, err
		}
		size += int64(len(line))
		var e entry
		// A newer version's first line may fit nothing but its version.
		if json.Unmarshal(line, &e) != nil && e.Version <= version {
			damaged++
			continue
		}
		if err := each(e); err != nil {
			return size, damaged, err
		}
	}
}
