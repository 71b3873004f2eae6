package guard

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
)

// What a "Save" or an "Apply" does depends on what was chosen or edited before it.

// chosenCommand is the option, such as "Move to Trash", that the control would carry out, or "".
func (c Control) chosenCommand() string {
	if !readName(c.Name).is(generic, assent) {
		return ""
	}
	for _, edit := range c.Edits() {
		if strings.HasPrefix(edit.Type, "select") && beforeChoice(edit.To).Pause {
			return edit.To
		}
	}
	return ""
}

// Saves reports whether the step says to store what was edited: Control+S, or a button such as "Save".
func (s Step) Saves() bool {
	s = s.resolved()
	if key, modified := s.key(); s.Action == api.Press {
		return modified && key == "s"
	}
	hits := readProse(s.Control.Name).hits
	return s.Action == api.Click && s.Control.meaningOfClick().is(writes) && hits.Has(commits) && !s.Control.opens()
}

// savesDraft reports whether the step is a plain "Save" that its markup calls a draft's.
func (s Step) savesDraft() bool {
	return s.Action == api.Click && s.Saves() && s.Control.meaning().harm == "" && s.Control.hints().Has(draft)
}

// redrawsForm reports whether a choice that waits for its button only asks for its form again, with the fields
// that suit it. The form saves to its own address, and is shown at "new" or "edit" below that.
func (s Step) redrawsForm(r Request) bool {
	c := s.Control
	if s.Action != api.Select || !c.Staged || c.Form == nil || !strings.EqualFold(r.Method, "POST") {
		return false
	}
	form, errForm := url.Parse(c.Form.Action)
	to, errTo := url.Parse(r.URL)
	if errForm != nil || errTo != nil || form.Host != to.Host {
		return false
	}
	view, below := strings.CutPrefix(strings.TrimSuffix(to.Path, path.Ext(to.Path)), strings.TrimSuffix(form.Path, "/")+"/")
	return below && (view == "new" || view == "edit")
}

// savesEdits reports whether an "Edit" ends a form that was filled in, and so does not open one.
func (c Control) savesEdits() bool {
	verb, _ := readProse(c.Name).verb()
	return verb.Is(amends) && (c.Submits || c.Dialog != "") && c.isFilledIn()
}

// isFilledIn reports whether more has been edited than which rows are ticked.
func (c Control) isFilledIn() bool {
	return slices.ContainsFunc(c.Edits(), func(edit Edit) bool { return !edit.Picks })
}
