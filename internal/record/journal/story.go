package journal

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
)

// version is the format of the log. Fields may be added without raising it.
const version = 1

// maxGap is more steps than damage can have taken. A number further on is itself damaged.
const maxGap = 10_000

// entry is one line of the log: the header, a step, a setting, or the picture of an earlier step.
type entry struct {
	Version int      `json:"version,omitempty"`
	Header  *Header  `json:"header,omitempty"`
	Step    *Step    `json:"step,omitempty"`
	Setting *Setting `json:"setting,omitempty"`
	Of      int      `json:"of,omitempty"`
	Picture *Picture `json:"picture,omitempty"`
	Before  string   `json:"before,omitempty"` // the file of the page on which step Of was taken
}

// story is what a log's entries add up to.
type story struct {
	header  *Header
	setting Setting
	steps   []Step // by rising N, with gaps where lines were damaged
}

func (s *story) add(e entry) error {
	switch {
	case s.header == nil && e.Version > version:
		return fmt.Errorf("it has version %d, and this roombrowser reads up to %d; update roombrowser", e.Version, version)
	case s.header == nil && e.Version > 0 && e.Header != nil:
		s.header = e.Header
	case e.Setting != nil:
		s.setting = *e.Setting
	case e.Step != nil && e.Step.N > s.last() && e.Step.N-s.last() <= maxGap && e.Step.Picture.inFolder() && e.Step.Before.inFolder():
		s.steps = append(s.steps, *e.Step)
	case e.Picture != nil && e.Picture.inFolder():
		s.step(e.Of).Picture = *e.Picture
	case filepath.IsLocal(e.Before):
		s.step(e.Of).Before.File = e.Before
	}
	return nil
}

// step is step n, or one to throw away if its line was damaged.
func (s *story) step(n int) *Step {
	if i, ok := slices.BinarySearchFunc(s.steps, n, func(s Step, n int) int { return cmp.Compare(s.N, n) }); ok {
		return &s.steps[i]
	}
	return new(Step)
}

func (s *story) last() int {
	if len(s.steps) == 0 {
		return 0
	}
	return s.steps[len(s.steps)-1].N
}

// inFolder keeps a damaged journal from putting another file of the machine in a replay.
func (p Picture) inFolder() bool { return p.File == "" || filepath.IsLocal(p.File) }
