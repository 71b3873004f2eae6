// Package atomicfile writes a file whole or not at all, on every system: a reader, or the next start
// after a crash, finds the old content or the new.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write is os.WriteFile, whole or not at all. The folder must exist.
func Write(path string, data []byte, mode fs.FileMode) error {
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer root.Close()
	return Save(root, filepath.Base(path), mode, Bytes(data))
}

// Save puts what content writes at name in root, in place of any file there. If content fails, nothing changes.
// The error is an *os.LinkError if the content was written but could not take that name.
func Save(root *os.Root, name string, mode fs.FileMode, content func(io.Writer) error) error {
	scratch := filepath.Join(filepath.Dir(name), ScratchName())
	file, err := root.OpenFile(scratch, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	if err = content(buffered); err == nil {
		err = errors.Join(buffered.Flush(), file.Sync())
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = root.Rename(scratch, name) // on Windows too it replaces in one move
	}
	if err != nil {
		_ = root.Remove(scratch)
	}
	return err
}

// Bytes is the content for Save of a file that is in memory.
func Bytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// ScratchName is a new name for something unfinished. No route, upload or room's host reaches a name that starts with a dot.
func ScratchName() string { return "." + rand.Text() + ".tmp" }
