package record

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/roombrowser/roombrowser/internal/atomicfile"
)

// RunsFolder is where in the workspace runs leave their files.
const RunsFolder = "browser-runs"

const (
	private fs.FileMode = 0o600
	shared  fs.FileMode = 0o644
)

const gitignore = "# Replays and guides show private pages.\n*\n"

// Folder is where a run's files go. No link in the workspace can lead them out of it.
type Folder struct {
	root *os.Root
	path string // as answers name it
	mode fs.FileMode
}

// OpenFolder opens out, or without one the workspace's browser-runs, and makes it if need be.
// A folder of that name is private and hidden from git. Any other was chosen to publish from, and is neither.
func OpenFolder(workspace, out string) (*Folder, error) {
	f := &Folder{path: filepath.ToSlash(out), mode: shared}
	var err error
	if out == "" {
		f.path = RunsFolder
		f.root, err = openRuns(workspace)
	} else {
		f.root, err = openRoot(out)
	}
	if err != nil {
		return nil, err
	}
	if path.Base(f.path) != RunsFolder {
		return f, nil
	}
	if _, err := f.root.Lstat(".gitignore"); err != nil {
		if _, err := f.Save(".gitignore", Bytes([]byte(gitignore))); err != nil {
			f.Close()
			return nil, err
		}
	}
	f.mode = private
	return f, nil
}

// Close lets go of the folder.
func (f *Folder) Close() { _ = f.root.Close() }

// Save writes a file whole or not at all, in place of any of that name, and returns its path.
func (f *Folder) Save(name string, content func(io.Writer) error) (string, error) {
	if err := atomicfile.Save(f.root, name, f.mode, content); err != nil {
		return "", err
	}
	return path.Join(f.path, name), nil
}

// Bytes is the content for Save of a file that is in memory.
func Bytes(data []byte) func(io.Writer) error { return atomicfile.Bytes(data) }

func openRoot(dir string) (*os.Root, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	return os.OpenRoot(dir)
}

func openRuns(workspace string) (*os.Root, error) {
	root, err := openRoot(workspace)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if err := root.MkdirAll(RunsFolder, 0o755); err != nil {
		return nil, err
	}
	return root.OpenRoot(RunsFolder)
}
