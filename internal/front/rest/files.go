package rest

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
)

const maxFile = 100 << 20

type storedFile struct {
	File string `json:"file"` // as upload takes it
	Size int64  `json:"size"`
}

// workspaceFile checks the request's path and opens the caller's workspace, which no path or link can leave.
func workspaceFile(r *http.Request, who api.Caller) (*os.Root, string, error) {
	name := r.PathValue("path")
	if _, err := filepath.Localize(name); err != nil || strings.Contains("/"+name, "/.") {
		return nil, "", api.Errorf(api.BadInput, "Name a file inside the workspace, such as /v1/files/downloads/report.csv. No part of its path may start with a dot.")
	}
	if err := os.MkdirAll(who.Workspace, 0o700); err != nil {
		return nil, "", err
	}
	root, err := os.OpenRoot(who.Workspace)
	return root, name, err
}

func getFile(w http.ResponseWriter, r *http.Request, who api.Caller) error {
	root, name, err := workspaceFile(r, who)
	if err != nil {
		return err
	}
	defer root.Close()
	info, err := root.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return api.Errorf(api.NotFound, "Your workspace has no file %.200q. Use a path from files or closed.", name)
	}
	file, err := root.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()

	// A site wrote this file, and the live view's key is in this origin's storage: it must never run here.
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(name)}))
	w.Header().Add("Content-Security-Policy", "sandbox")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	http.ServeContent(w, r, name, info.ModTime(), file)
	return nil
}

func putFile(w http.ResponseWriter, r *http.Request, who api.Caller) error {
	if r.ContentLength > maxFile {
		return &http.MaxBytesError{Limit: maxFile}
	}
	root, name, err := workspaceFile(r, who)
	if err != nil {
		return err
	}
	defer root.Close()

	// The file arrives under a name that no route or upload can reach, and appears only when whole.
	partial := ".put-" + rand.Text()
	defer root.Remove(partial) //nolint:errcheck // after the rename it is gone
	size, err := receive(root, partial, http.MaxBytesReader(w, r.Body, maxFile))
	if err != nil {
		return err
	}
	status := http.StatusOK
	if _, err := root.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		status = http.StatusCreated
	}
	if root.MkdirAll(path.Dir(name), 0o700) != nil || root.Rename(partial, name) != nil {
		return api.Errorf(api.BadInput, "No file can be put at %.200q: a file, folder or link is in the way, or the name is too long. Choose another path.", name)
	}
	writeJSON(w, status, storedFile{File: name, Size: size})
	return nil
}

func receive(root *os.Root, name string, body io.Reader) (int64, error) {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return 0, err
	}
	size, err := io.Copy(file, body)
	return size, errors.Join(err, file.Close())
}
