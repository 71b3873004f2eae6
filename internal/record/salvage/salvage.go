// Package salvage finds the damaged journals of a home, and saves what can be read of those that no run can carry on.
package salvage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/roombrowser/roombrowser/internal/record"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

// Damage is what is wrong with one run's journal, in words for its person.
type Damage struct {
	Run    string `json:"run"`
	Detail string `json:"detail"`
	Mend   string `json:"mend,omitempty"`
	Replay string `json:"replay,omitempty"` // of the steps that were saved
}

// Write makes the replay of a journal that has lost its owner, once. With no workspace known, it stays in the journal's private folder.
func Write(j *journal.Journal) error {
	if _, err := os.Stat(replayOf(j)); err == nil || j.Len() == 0 {
		return nil
	}
	_, err := record.Write(j, record.Options{Out: j.Dir(), Purpose: "Steps saved from a damaged journal"})
	return err
}

func replayOf(j *journal.Journal) string { return filepath.Join(j.Dir(), j.Header().Run+".html") }

// Survey describes each damaged journal among the folders of dir, and salvages those that need it.
func Survey(dir string) []Damage {
	var found []Damage
	folders, _ := os.ReadDir(dir) // a new home has none
	for _, folder := range folders {
		if !folder.IsDir() {
			continue
		}
		if damage, is := examine(filepath.Join(dir, folder.Name())); is {
			found = append(found, damage)
		}
	}
	return found
}

func examine(dir string) (d Damage, damaged bool) {
	d.Run = filepath.Base(dir)
	j, err := journal.Load(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist): // its run is being opened or closed
		return d, false
	case err == nil:
		d.Detail = fmt.Sprintf("The journal of %s is damaged: %d of its lines cannot be read. The run carries on with its other steps.", d.Run, j.Damaged())
		d.Mend = "close the run, which writes its replay: roombrowser close --run " + d.Run
		return d, j.Damaged() > 0
	case !errors.Is(err, journal.ErrNoOwner):
		d.Detail = fmt.Sprintf("The journal of %s is left as it is, after an error %v.", d.Run, err)
		return d, true
	}
	d.Detail = fmt.Sprintf("The journal of %s is damaged, and the run cannot carry on: %v. ", d.Run, err)
	switch err := Write(j); {
	case err != nil:
		d.Detail += err.Error()
	case j.Len() == 0:
		d.Detail, d.Mend = d.Detail+"No step of it can be read.", "delete the folder "+dir
	default:
		d.Replay = replayOf(j)
		d.Detail, d.Mend = d.Detail+"The steps that can be read are saved in "+d.Replay+".", "move that file elsewhere, then delete its folder"
	}
	return d, true
}
