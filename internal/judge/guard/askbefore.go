package guard

import (
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/judge/words"
)

// AskBefore applies the owner's own rules: it pauses a step whose control's name or address holds one of texts.
// The verdict has no Like, so no permission covers it.
func AskBefore(texts []string, s Step) Verdict {
	if len(texts) == 0 || s.Action == api.Hover || s.Action == api.Scroll {
		return Verdict{}
	}
	pressed := s.resolved()
	held := []string{s.Control.Name, pressed.Control.Name, pressed.Control.Href, unescape(pressed.Control.Href), s.Option, s.Drop.Name}
	if c := pressed.Control; pressed.Action == api.Click && c.Submits && c.Form != nil {
		held = append(held, c.Form.Action, unescape(c.Form.Action))
	}
	if !slices.ContainsFunc(texts, func(text string) bool {
		return slices.ContainsFunc(held, func(in string) bool { return holds(in, text) })
	}) {
		return Verdict{}
	}
	v := Before(s)
	if !v.Pause {
		v = pause(unclear)
	}
	v.Why, v.Like = "the owner wants to be asked before such a step", ""
	return v
}

// holds ignores case. In a text of words alone it also ignores accents and what parts them: "pay run" is in /pay-run.
func holds(in, text string) bool {
	if strings.Contains(strings.ToLower(in), strings.ToLower(text)) {
		return true
	}
	plain := words.Join(words.Split(text))
	return plain != "" && !strings.ContainsAny(text, "/?=&#.:@$*+") && strings.Contains(words.Join(words.Split(in)), plain)
}
