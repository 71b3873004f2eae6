package rest

import (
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
	"github.com/roombrowser/roombrowser/internal/atomicfile"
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
	asAttachment(w, path.Base(name))
	http.ServeContent(w, r, name, info.ModTime(), file)
	return nil
}

// asAttachment keeps a file that a site wrote from ever running here: the live view's key is in this origin's storage.
func asAttachment(w http.ResponseWriter, name string) {
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	w.Header().Add("Content-Security-Policy", "sandbox")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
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

	status := http.StatusOK
	if _, err := root.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		status = http.StatusCreated
	}
	inTheWay := api.Errorf(api.BadInput, "No file can be put at %.200q: a file, folder or link is in the way, or the name is too long. Choose another path.", name)
	if root.MkdirAll(path.Dir(name), 0o700) != nil {
		return inTheWay
	}
	stored := storedFile{File: name}
	err = atomicfile.Save(root, name, 0o600, func(file io.Writer) (err error) {
		stored.Size, err = io.Copy(file, http.MaxBytesReader(w, r.Body, maxFile))
		return err
	})
	if _, unnamed := errors.AsType[*os.LinkError](err); unnamed {
		return inTheWay
	} else if err != nil {
		return err
	}
	writeJSON(w, status, stored)
	return nil
}
