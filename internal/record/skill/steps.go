package skill

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

// maxQuote is the most characters of one recorded text. procedure.yaml has all of it.
const maxQuote = 500

var approvals = map[api.Pause]string{
	api.Irreversible: "This cannot be undone",
	api.LeavingSite:  "This leaves the site",
	api.Uploading:    "This gives the site a file",
}

// instructions has a line of Markdown for each step that another run would repeat.
func instructions(steps []journal.Step, device string) []string {
	var lines []string
	handedOver := false // the person has the page, so their takeover and the wait for them need no line
	for _, step := range steps {
		action := ""
		if step.Input != nil {
			action = step.Input.Action
		}
		if handedOver && (step.Kind == journal.Takeover || step.Pause == api.Asked && action == "" || action == api.Wait && step.Input.Typed()+step.Input.Absent == "") {
			continue
		}
		handedOver = step.Kind == journal.Pause || step.Kind == journal.Takeover || action == api.Ask
		lines = append(lines, instruction(step, device))
	}
	return lines
}

func instruction(step journal.Step, device string) string {
	switch {
	case step.Kind == journal.Open:
		line := "Open " + quote(cmp.Or(step.Address, step.URL))
		if device != "" && device != "desktop" {
			line += " with the device " + quote(device)
		}
		return line + "."
	case step.Input != nil && step.Input.Action == api.Ask:
		return "**Pause** (`asked`). Use the `ask` action with " + quote(step.Input.Typed()) + ", and wait for the person."
	case step.Kind == journal.Pause && step.Control == nil:
		return pause(step)
	case step.Kind == journal.Takeover:
		return "**Pause** (`asked`). A person did this part by hand. Hand them the page with the `ask` action."
	case step.Secret:
		return "**Pause** (`sign_in`). The person fills in " + cmp.Or(control(step.Control), "the secret field") + " themselves."
	case step.Kind != journal.Act || step.Input == nil:
		return "Note: " + quote(step.Line)
	}
	line := act(step) + "."
	if step.Input.Caption != "" {
		line += " Caption: " + quote(step.Input.Caption) + "."
	}
	if step.ApprovedBy != "" {
		line += " This needs the person's approval; once they give it, repeat the step with `confirmed: true`."
	}
	return line
}

func pause(step journal.Step) string {
	head := "**Pause** (" + quote(string(step.Pause)) + "). "
	if step.Pause == api.SignIn {
		return head + "Only the person may do this: " + quote(step.Line) + ". If the site does not ask, go on."
	}
	if why, ok := approvals[step.Pause]; ok {
		return head + why + ", so the run waits for approval: " + quote(step.Line) + ". If the person declines, stop."
	}
	return head + "The run waits for the person: " + quote(step.Line) + "."
}

func act(step journal.Step) string {
	in, named := step.Input, control(step.Control)
	target := cmp.Or(named, point(in), "the control")
	switch in.Action {
	case api.Click, api.DoubleClick, api.RightClick:
		return in.Verb().ToDo + " " + target + phrase(" with the key ", quote(in.Held()))
	case api.Hover:
		return "Hover over " + target
	case api.Back, api.Forward, api.Reload, api.CloseTab:
		return in.Verb().ToDo
	case api.Type:
		if in.Typed() == "" {
			return "Clear " + target
		}
		return "Type " + exact(in.Typed()) + cmp.Or(phrase(" into ", named), " at the focus")
	case api.Select:
		return "Select " + quote(in.Option) + " in " + target
	case api.Press:
		return "Press " + quote(in.Key) + phrase(" on ", named)
	case api.Scroll:
		return "Scroll " + in.Direction + phrase(" in the box that holds ", named)
	case api.Drag:
		if len(in.Path) > 0 {
			return "Drag along the path " + quote(strings.ReplaceAll(fmt.Sprint(in.Path), " ", ", ")) + phrase(" with the key ", quote(in.Held()))
		}
		return "Drag " + target + phrase(" to ", cmp.Or(control(step.To), point(in))) + phrase(" with the key ", quote(in.Held()))
	case api.Upload:
		var files []string
		for _, file := range in.AllFiles() {
			files = append(files, quote(file))
		}
		return "Upload " + strings.Join(files, ", ") + " with " + target
	case api.Wait:
		switch {
		case in.Absent != "":
			return "Wait until " + quote(in.Absent) + " has gone" + phrase(", and for ", quote(in.Typed()))
		case in.Typed() == "":
			return "Wait for the page to change"
		}
		return "Wait until " + quote(in.Typed()) + " shows"
	case api.Dialog:
		if in.Accept == nil || !*in.Accept {
			return "Dismiss the dialog"
		}
		return "Accept the dialog" + phrase(" with ", exact(in.Typed()))
	case api.Tab:
		return fmt.Sprintf("Switch to tab %d", in.Tab)
	case api.NewTab:
		return "Open " + quote(in.Typed()) + " in a new tab"
	case api.Eval:
		return "Evaluate " + exact(in.Typed())
	}
	return "Do " + quote(step.Line)
}

func phrase(lead, object string) string {
	if object == "" {
		return ""
	}
	return lead + object
}

// control quotes the role too, since a page can make one up.
func control(c *journal.Control) string {
	if c == nil {
		return ""
	}
	named := quote(c.Listed()) + phrase(" under ", quote(c.Under)) + phrase(" that leads to ", quote(c.Href))
	if c.Nth > 0 {
		named += fmt.Sprintf(" (number %d of that name)", c.Nth)
	}
	return named
}

func point(in *api.Step) string {
	if !in.HasPoint() {
		return ""
	}
	return fmt.Sprintf("the point x %.0f, y %.0f", *in.X, *in.Y)
}

// exact quotes text that must be repeated to the letter. Text that one line would change becomes a JSON string.
func exact(text string) string {
	letters, rest := []rune(text), ""
	if len(letters) > maxQuote {
		text, rest = string(letters[:maxQuote]), " (only its start: procedure.yaml has all of it)"
	}
	if oneLine(text, maxQuote) == text {
		return codeSpan(text) + rest
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return "the JSON string " + codeSpan(strings.TrimSpace(encoded.String())) + rest
}

func quote(text string) string { return codeSpan(oneLine(text, maxQuote)) }

// codeSpan makes a code span that nothing in one line of text can end.
func codeSpan(text string) string {
	if text == "" {
		return ""
	}
	fence, pad := "`", ""
	for strings.Contains(text, fence) {
		fence, pad = fence+"`", " "
	}
	return fence + pad + text + pad + fence
}
