package record

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/guide"
)

// ReadGuide reads the guide of a replay file.
func ReadGuide(replay string) (guide.Guide, error) {
	file, err := os.Open(replay)
	if err != nil {
		return guide.Guide{}, api.Errorf(api.BadInput, "The replay cannot be opened (%v). Name a run's .html file in browser-runs.", err)
	}
	defer file.Close()
	g, err := guide.Read(file)
	if err != nil {
		return g, api.Errorf(api.BadInput, "%s %v", replay, err)
	}
	return g, nil
}

var guidePicture = regexp.MustCompile(`^\d+\.jpg$`)

// SaveGuide writes a guide in the format of a file's name, in place of any such file. It writes nothing until all is made.
func SaveGuide(ctx context.Context, g guide.Guide, file string, printer guide.Printer) error {
	out, err := g.Render(ctx, file, printer)
	if err != nil {
		return err
	}
	if err := saveOutput(out, file); err != nil {
		return api.Errorf(api.Internal, "%s cannot be written: %v. Name another file, or make room.", file, err)
	}
	return nil
}

func saveOutput(out guide.Output, file string) error {
	file, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	folder, err := OpenFolder("", filepath.Dir(file))
	if err != nil {
		return err
	}
	defer folder.Close()
	if info, err := folder.root.Stat(filepath.Base(file)); err == nil && info.IsDir() {
		return errors.New("it is a folder")
	}
	if out.Folder != "" {
		if err := folder.replacePictures(out.Folder, out.Pictures); err != nil {
			return err
		}
	}
	_, err = folder.Save(filepath.Base(file), Bytes(out.Data))
	return err
}

// replacePictures also removes those of an earlier save, which may show what has since been dropped.
func (f *Folder) replacePictures(dir string, pictures map[string][]byte) error {
	if err := f.root.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for name, data := range pictures {
		if _, err := f.Save(path.Join(dir, name), Bytes(data)); err != nil {
			return err
		}
	}
	entries, err := fs.ReadDir(f.root.FS(), dir)
	for _, entry := range entries {
		if guidePicture.MatchString(entry.Name()) && pictures[entry.Name()] == nil {
			err = errors.Join(err, f.root.Remove(path.Join(dir, entry.Name())))
		}
	}
	return err
}
