package extract

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/judge/site"
)

// maxText is how many bytes are kept of a message or an address.
const maxText = 2000

type message struct{ level, text string }

// value is the part of a runtime.RemoteObject that a console prints. Decoding no more keeps a chatty page cheap.
type value struct {
	Type        string `json:"type"`
	Value       any    `json:"value"`
	Description string `json:"description"`
	Preview     *struct {
		Subtype    string `json:"subtype"`
		Overflow   bool   `json:"overflow"`
		Properties []struct {
			Name  string `json:"name"`
			Value string `json:"value"`
		} `json:"properties"`
	} `json:"preview"`
}

type consoleCall struct {
	Type string  `json:"type"`
	Args []value `json:"args"`
}

type thrown struct {
	Details struct {
		Text      string `json:"text"`
		Exception value  `json:"exception"`
	} `json:"exceptionDetails"`
}

func (l *Log) watchConsole(tab *chrome.Tab, session *chrome.Session) {
	add := func(level, text string) {
		at := placeOf(tab)
		l.mu.Lock()
		defer l.mu.Unlock()
		l.console.add(l.document(at), message{level, shorten(text, maxText)})
	}
	chrome.On(session, cdp.Event[consoleCall]{Method: runtime.ConsoleAPICalled.Method}, func(e consoleCall) {
		if e.Type != "endGroup" {
			add(e.Type, format(e.Args))
		}
	})
	chrome.On(session, cdp.Event[thrown]{Method: runtime.ExceptionThrown.Method}, func(e thrown) {
		add("error", e.Details.Text+" "+e.Details.Exception.String())
	})
}

// Console lists the messages that hold match, oldest first.
func (l *Log) Console(ctx context.Context, current *chrome.Tab, match string) ([]string, error) {
	here := placeOf(current)
	l.mu.Lock()
	shown := l.console.shown()
	l.mu.Unlock()
	var lines []string
	for _, one := range shown {
		text := site.RedactText(one.what.text)
		if one.of.mayHoldSecret(here) {
			text = "(left out: its page had a secret field)"
		}
		lines = append(lines, one.what.level+": "+strings.ReplaceAll(text, "\n", "\n  "))
	}
	lines, err := hideSecrets(ctx, current, lines)
	return slices.DeleteFunc(lines, func(line string) bool { return !holds(line, match) }), err
}

// holds is asked only about text that is fit to show, or match could guess at what is not.
func holds(text, match string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(match))
}

var directive = regexp.MustCompile(`%[sdifoOc]`)

// format prints a console call's arguments, the first of which may say where the others go.
func format(args []value) string {
	if len(args) == 0 {
		return ""
	}
	rest := args[1:]
	texts := []string{directive.ReplaceAllStringFunc(shorten(args[0].String(), maxText), func(found string) string {
		if len(rest) == 0 {
			return found
		}
		next := rest[0]
		if rest = rest[1:]; found == "%c" { // a style
			return ""
		}
		return next.String()
	})}
	for _, arg := range rest {
		texts = append(texts, arg.String())
	}
	return strings.Join(texts, " ")
}

func (v value) String() string {
	switch {
	case v.Preview != nil && (v.Preview.Subtype == "" || v.Preview.Subtype == "array"):
		return v.members()
	case v.Description == "" && v.Value != nil:
		return fmt.Sprint(v.Value)
	case v.Type == "object":
		return cmp.Or(v.Description, "null")
	}
	return cmp.Or(v.Description, v.Type)
}

func (v value) members() string {
	list := v.Preview.Subtype == "array"
	var members []string
	for _, p := range v.Preview.Properties {
		if list {
			members = append(members, p.Value)
		} else {
			members = append(members, p.Name+": "+p.Value)
		}
	}
	if v.Preview.Overflow {
		members = append(members, "…")
	}
	if list {
		return "[" + strings.Join(members, ", ") + "]"
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// shorten cuts between characters, and lets go of the long text's memory.
func shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
