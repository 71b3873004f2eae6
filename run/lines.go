package run

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/roombrowser/roombrowser/act"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/judge/site"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/view"
)

func oneLine(text string, most int) string {
	return fence.Clip(strings.Join(strings.Fields(text), " "), most)
}

func quoted(text string) string { return `"` + oneLine(text, 80) + `"` }

func quotedAll(names []string) string {
	all := make([]string, len(names))
	for i, name := range names {
		all[i] = quoted(name)
	}
	return strings.Join(all, ", ")
}

// uploadQuestion names each file in full.
func uploadQuestion(files []string) string {
	if len(files) == 1 {
		return fmt.Sprintf("May the agent give this site the file %q?", files[0])
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = strconv.Quote(file)
	}
	return fmt.Sprintf("May the agent give this site these %d files: %s?", len(files), strings.Join(names, ", "))
}

func holding(step api.Step) string {
	if step.Held() == "" {
		return ""
	}
	return " with " + step.Held() + " held"
}

// objectOf says what a step acts on and with, after its verb.
func objectOf(step api.Step, plan *act.Plan) string {
	if plan == nil {
		plan = &act.Plan{}
	}
	name := func(control view.Control) string {
		switch {
		case control.Name != "":
			return quoted(control.Name)
		case control.Frame == nil && step.HasPoint():
			return fmt.Sprintf("the page at %.0f, %.0f", *step.X, *step.Y)
		}
		return "the " + cmp.Or(control.Role, "page")
	}
	switch step.Action {
	case api.Click, api.DoubleClick, api.RightClick, api.Hover:
		return name(plan.Control) + holding(step)
	case api.Type:
		if plan.Secret {
			return "a secret into " + name(plan.Control)
		}
		return quoted(step.Typed()) + " into " + name(plan.Control)
	case api.Select:
		return quoted(step.Option) + " in " + name(plan.Control)
	case api.Press:
		key := step.Key
		if plan.Secret {
			key = "a key"
		}
		if plan.Control.Name == "" {
			return key
		}
		return key + " in " + name(plan.Control)
	case api.Scroll:
		if step.Direction == "top" || step.Direction == "bottom" {
			return "to the " + step.Direction
		}
		return step.Direction
	case api.Drag:
		if n := len(step.Path); n > 0 {
			return fmt.Sprintf("%s from %.0f, %.0f to %.0f, %.0f", name(plan.Control), step.Path[0], step.Path[1], step.Path[n-2], step.Path[n-1]) + holding(step)
		}
		return name(plan.Control) + " to " + name(plan.To) + holding(step)
	case api.Upload:
		return quotedAll(step.AllFiles()) + " to " + name(plan.Control)
	case api.Dialog:
		return map[bool]string{true: "with OK", false: "with Cancel"}[*step.Accept]
	case api.Tab:
		return fmt.Sprint("tab ", step.Tab)
	case api.NewTab:
		return shortAddress(site.Redact(step.Typed()))
	case api.Eval:
		return quoted(step.Typed())
	case api.Wait:
		var awaited []string
		if step.Typed() != "" {
			awaited = append(awaited, "for "+quoted(step.Typed()))
		}
		if step.Absent != "" {
			awaited = append(awaited, "for "+quoted(step.Absent)+" to go")
		}
		return strings.Join(awaited, " and ")
	}
	return ""
}

// intentOf says what a step would do. It is never the caption, which the model writes.
func intentOf(step api.Step, plan *act.Plan) string {
	return strings.TrimSpace(step.Verb().ToDo + " " + objectOf(step, plan))
}

// entryOf is the record of an act, less any secret.
func entryOf(step api.Step, plan *act.Plan) journal.Step {
	entry := journal.Step{Kind: journal.Act, Line: strings.TrimSpace(step.Verb().Done + " " + objectOf(step, plan)), Input: &step}
	if caption := fence.Clip(strings.TrimSpace(step.Caption), 300); caption != "" {
		entry.Line, entry.Did = caption, entry.Line
	}
	step.What = "" // the record names the control that it turned out to be
	if step.Action == api.NewTab {
		step.Text = new(site.Redact(step.Typed()))
	}
	if plan == nil {
		return entry
	}
	if entry.Secret = plan.Secret; plan.Secret {
		step.Text, step.Key = nil, ""
	}
	if step.Element > 0 {
		entry.Control = &journal.Control{Role: plan.Control.Role, Name: plan.Control.Name}
	}
	if step.To > 0 {
		entry.To = &journal.Control{Role: plan.To.Role, Name: plan.To.Name}
	}
	return entry
}
