// Package record turns a run's journal into the files that it leaves in the workspace:
// the replay, the guide and the skill pack draft.
package record

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/atomicfile"
	"github.com/roombrowser/roombrowser/internal/drive/procedure"
	"github.com/roombrowser/roombrowser/internal/record/guide"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/skill"
	"github.com/roombrowser/roombrowser/replay"
)

const draftsFolder = "drafts"

// Options say what to write, and where.
type Options struct {
	Workspace string // absolute
	Procedure string // the name of a draft to make
	Purpose   string // what the run was for: the replay's title and the draft's description
	GIF       bool   // a run with no picture at all still gets no guide

	Out  string // an absolute folder in place of the workspace's browser-runs; the paths returned are then absolute
	Name string // the files' name in place of the run's id
}

// Check says, as a bad_input error, why Write would refuse the options.
func Check(o Options) error {
	if o.Name != "" && (!filepath.IsLocal(o.Name) || filepath.Base(o.Name) != o.Name) {
		return api.Errorf(api.BadInput, "%.80q cannot name the run's files. Use a name with no folder in it.", o.Name)
	}
	if o.Procedure == "" {
		return nil
	}
	if err := skill.CheckName(o.Procedure); err != nil {
		return err
	}
	if _, err := os.Lstat(filepath.Join(o.Workspace, draftsFolder, o.Procedure)); err == nil {
		return draftExists(o.Procedure)
	}
	return nil
}

func draftExists(name string) error {
	return api.Errorf(api.BadInput, "The draft %s/%s exists already. Close with another procedure name, or have the person remove that folder first.", draftsFolder, name)
}

// Write writes the run's files, each whole or not at all. After an error it can be called again.
func Write(j *journal.Journal, o Options) (api.Closed, error) {
	if err := Check(o); err != nil {
		return api.Closed{}, err
	}
	defer debug.FreeOSMemory() // pictures and fonts take several times what the engine otherwise holds, and it may now idle
	closed, err := write(j, o)
	if _, known := errors.AsType[*api.Error](err); err != nil && !known {
		err = api.Errorf(api.Internal, "The run's files could not be written: %v. No step is lost. Make room or mend the folder, then close again.", err)
	}
	return closed, err
}

func write(j *journal.Journal, o Options) (closed api.Closed, err error) {
	steps, err := j.Read()
	if err != nil {
		return closed, err
	}
	if o.Procedure != "" && len(steps) == 0 {
		return closed, api.Errorf(api.BadInput, "The run has no steps to make a procedure of. Close without procedure.")
	}
	folder, err := OpenFolder(o.Workspace, o.Out)
	if err != nil {
		return closed, err
	}
	defer folder.Close()

	closed.Run = j.Header().Run
	name, a := cmp.Or(o.Name, closed.Run), newAlbum(j.Dir(), steps)
	story, g := a.tell(o, j.Header(), j.Setting())
	if o.GIF && slices.ContainsFunc(g.Steps, func(s guide.Step) bool { return s.Picture != nil }) {
		story.Guide = name + ".gif"
		if closed.GIF, err = folder.Save(story.Guide, g.WriteGIF); err != nil {
			return api.Closed{}, err
		}
	}
	if closed.Replay, err = folder.Save(name+".html", func(w io.Writer) error { return replay.Write(w, story) }); err != nil {
		return api.Closed{}, err
	}
	if o.Procedure != "" { // last, or a second try after an error would find it in its way
		if closed.Procedure, err = writeDraft(o, j.Setting(), journal.Standing(steps)); err != nil {
			return api.Closed{}, err
		}
	}
	return closed, nil
}

func writeDraft(o Options, setting journal.Setting, steps []journal.Step) (string, error) {
	yaml, err := procedure.FromJournal(o.Procedure, o.Purpose, setting, steps)
	if err != nil {
		return "", api.Errorf(api.BadInput, "No procedure can be made: %v. Close without procedure.", err)
	}
	draft := skill.Draft{Name: o.Procedure, Purpose: o.Purpose, Device: setting.Device, Steps: steps}
	workspace, err := openRoot(o.Workspace)
	if err != nil {
		return "", err
	}
	defer workspace.Close()

	final := path.Join(draftsFolder, o.Procedure)
	scratch := path.Join(draftsFolder, atomicfile.ScratchName())
	defer func() { _ = workspace.RemoveAll(scratch) }()
	if err := workspace.MkdirAll(path.Join(scratch, o.Procedure), 0o755); err != nil {
		return "", err
	}
	for name, data := range map[string][]byte{
		"component.json":                draft.Component(),
		o.Procedure + "/SKILL.md":       draft.Markdown(),
		o.Procedure + "/procedure.yaml": yaml,
	} {
		if err := atomicfile.Save(workspace, path.Join(scratch, name), shared, Bytes(data)); err != nil {
			return "", err
		}
	}
	if err = workspace.Rename(scratch, final); errors.Is(err, fs.ErrExist) { // another run was quicker
		err = draftExists(o.Procedure)
	}
	return final, err
}
