package live

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

const (
	maxFileBytes = 100 << 20 // of all the files of one post
	maxFiles     = 100
	maxPostBytes = maxFileBytes + 1<<20 // with their headers
)

var (
	errNoFilePicker = api.Errorf(api.NotFound, "The page is not asking for a file. Click its button first.")
	errTooLarge     = api.Errorf(api.Limit, "The page can be given at most 100 MB, in at most %d files, at once.", maxFiles)
	errNoFile       = api.Errorf(api.BadInput, "Send the files as multipart/form-data, each with its name, in the field file.")
)

var statusOfRefusal = map[api.Code]int{
	api.NotYours: http.StatusUnauthorized, api.Declined: http.StatusForbidden, api.NotFound: http.StatusConflict,
	api.Limit: http.StatusRequestEntityTooLarge, api.BadInput: http.StatusBadRequest, api.UnknownRun: http.StatusNotFound,
}

// receiveFiles gives the page's open file picker the files that its controller posts.
func (s *Server) receiveFiles(w http.ResponseWriter, r *http.Request) {
	if err := s.giveFiles(w, r); err != nil {
		refuse(w, cmp.Or(statusOfRefusal[api.CodeOf(err)], http.StatusInternalServerError), err)
		return
	}
	writeJSON(w, http.StatusOK, api.Head{Status: api.OK})
}

func (s *Server) giveFiles(w http.ResponseWriter, r *http.Request) (err error) {
	name, _, ok := s.config.Members.Key(heldKey(r))
	if !ok {
		return errUnknownKey
	}
	token := r.PathValue("token")
	if _, ok := s.config.Run(token); !ok {
		return errNoRun
	}
	s.mu.Lock()
	a := s.audiences[token]
	s.mu.Unlock()
	if a == nil {
		return errNotDriving
	}
	var picker watch.Picker
	if err := a.withFilePicker(name, func(open watch.Picker) error { picker = open; return nil }); err != nil {
		return err
	}
	if r.ContentLength > maxPostBytes {
		return errTooLarge
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxPostBytes)
	parts, err := r.MultipartReader()
	if err != nil {
		return errNoFile
	}
	if err := os.Mkdir(picker.Folder, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return errUnsaved
	}
	dir, err := os.MkdirTemp(picker.Folder, "")
	if err != nil {
		return errUnsaved
	}
	paths, err := saveFiles(parts, dir, picker.Multiple)
	if err == nil {
		err = a.withFilePicker(name, func(open watch.Picker) error {
			if open.ID != picker.ID { // the page moved on while they were on their way
				return errNoFilePicker
			}
			a.run.Input(watch.Input{Type: "pick", Files: &paths})
			return nil
		})
	}
	if err != nil {
		_ = os.RemoveAll(dir) // else it goes with the run
	}
	return err
}

// withFilePicker calls use with the file picker that is open before that member.
func (a *audience) withFilePicker(name string, use func(watch.Picker) error) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.readState()
	switch picker := a.state.Picker; {
	case a.driver == nil || a.driver.name != name:
		return errNotDriving
	case a.hiddenFrom(a.driver):
		return errPrivate
	case picker == nil || picker.Kind != watch.FilePicker:
		return errNoFilePicker
	default:
		return use(*picker)
	}
}

var errUnsaved = api.Errorf(api.Internal, "The engine could not keep the file. Its disk may be full, or the name one that it cannot use.")

// saveFiles gives each file a folder to itself, since the page is told its name and two may share one.
func saveFiles(parts *multipart.Reader, dir string, several bool) (paths []string, err error) {
	room := int64(maxFileBytes)
	for {
		part, err := parts.NextPart()
		switch {
		case err == io.EOF && len(paths) > 0: //nolint:errorlint // a wrapped one is a post that was cut short
			return paths, nil
		case err != nil || part.FormName() != "file":
			return nil, errNoFile
		case len(paths) > 0 && !several:
			return nil, api.Errorf(api.BadInput, "This field takes one file.")
		case len(paths) == maxFiles:
			return nil, errTooLarge
		}
		name := part.FileName()
		if name = name[strings.LastIndexByte(name, '\\')+1:]; !filepath.IsLocal(name) || name == "." {
			return nil, errNoFile
		}
		path := filepath.Join(dir, strconv.Itoa(len(paths)), name)
		size, err := saveFile(path, io.LimitReader(part, room+1))
		if _, onDisk := errors.AsType[*fs.PathError](err); onDisk {
			return nil, errUnsaved
		}
		if room -= size; room < 0 {
			return nil, errTooLarge
		}
		if err != nil {
			return nil, api.Errorf(api.BadInput, "The file did not arrive whole. Choose it again.")
		}
		paths = append(paths, path)
	}
}

func saveFile(path string, content io.Reader) (size int64, err error) {
	if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return 0, err
	}
	size, err = io.Copy(file, content)
	return size, errors.Join(err, file.Close())
}
