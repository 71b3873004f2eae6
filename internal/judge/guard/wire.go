package guard

import (
	"net/http"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Wire is the second net: it judges a request that the step caused, before the request leaves.
// Where a request may commit something and the evidence is thin, it pauses.
func Wire(s Step, r Request, strict bool) Verdict {
	sent := readRequest(r)
	s = s.resolved()
	said := s.meaning()
	if sent.method == http.MethodGet && (!strict || r.isSafe()) {
		return judgeGet(s, said, r, sent).about(s, &r)
	}
	verdict := judgeChange(s, said, r, sent)
	if strict && !verdict.Pause {
		return Verdict{Pause: true, Why: "the strict guard holds every request that may change something", Harm: api.HarmUnclear}
	}
	return verdict.about(s, &r)
}

// passive is the meaning of a step that presses nothing, so that its requests are the page's own.
const passive = "passive"

// meaning is what the person or agent who takes the step expects of it.
func (s Step) meaning() meaning {
	c := s.Control
	switch s.Action {
	case api.Click:
		return c.meaningOfClick()
	case api.Select:
		if hits := readProse(c.Name).hits; hits.Has(view) || readName(c.Name).is(looks) && !hits.Has(vague) {
			return meaning{class: looks} // "Sort by", "Language"
		}
		return meaning{class: unclear, harm: readName(s.Option).harm}
	case api.Press:
		return s.meaningOfKey()
	case api.Type, api.Hover, api.RightClick, api.Scroll, api.Wait, api.Back, api.Forward, api.Reload, api.Tab, api.NewTab, api.CloseTab, "open":
		return meaning{class: passive}
	}
	return meaning{class: unclear}
}

func (c Control) meaningOfClick() meaning {
	m := c.meaning()
	switch q := c.asked(); {
	case c.isItem() && c.Tag != "tr" && !c.shows() && c.startsWithCommand():
		return meaning{class: unclear, harm: m.harm} // a menu's entry with a line of explanation
	case c.shows() || c.takesText() || c.isItem(), m.is(unclear) && c.titlesRow():
		return meaning{class: topic}
	case q.aboutCookies && !m.isClear():
		return meaning{class: refusal}
	case q.harm != "" && !m.is(refusal) && !m.isClear() && (q.direct || !m.is(looks, topic, marks)) && !c.chooses():
		return meaning{class: writes, harm: q.harm}
	case c.chooses() && m.is(topic, refusal), c.Role == "switch" && m.is(looks):
		return meaning{class: unclear} // a switch is named after what it sets
	}
	return m
}

func (s Step) meaningOfKey() meaning {
	key, modified := s.key()
	c := s.Control
	switch {
	case key == "enter" && (c.Role == "searchbox" || c.takesText() && readName(c.Name).is(looks)):
		return meaning{class: looks}
	case key == "enter", modified && key == "s":
		return meaning{class: unclear}
	case c.takesText(), len(key) > 1 && key != "delete" && key != "backspace" && key != "space": // typing, Tab, Escape, the arrows
		return meaning{class: passive}
	}
	return meaning{class: unclear} // a shortcut
}

func judgeChange(s Step, said meaning, r Request, sent reading) Verdict {
	switch {
	case sent.isClear() && !isExcused(s, said, r, sent):
		return pause(sent.harm)
	case sent.isClear(), sent.source == fromProtocol && sent.is(looks, ambient), r.Beacon && !sent.is(writes):
		return Verdict{}
	case sent.harm == pay && !said.is(refusal):
		return pause(pay)
	case r.Navigation && isHarmlessForm(s, said, r, sent), !r.Navigation && (isHarmlessCall(s, said, r, sent) || isPagesOwn(s, said, r, sent)):
		return Verdict{}
	}
	return pauseFor(said, sent)
}

// pauseFor names the harm of a request that is not clear by itself.
func pauseFor(said meaning, sent reading) Verdict {
	switch {
	case said.harm != "":
		return pause(said.harm)
	case sent.harm != "":
		return pause(sent.harm)
	case said.is(writes), sent.is(writes):
		return pause(writes)
	}
	return pause(unclear)
}

// isExcused reports whether a request that names a harm does none. A form's buttons share its
// address, so its Cancel and its Preview post to /send too; and a star is taken back by DELETE.
func isExcused(s Step, said meaning, r Request, sent reading) bool {
	switch {
	case said.is(refusal):
		return r.Navigation && sent.source == fromPath && sent.harm != cut
	case sent.rehearses:
		return (said.is(looks, marks) || s.savesDraft()) && sent.is(send, publish)
	}
	return said.is(marks) && sent.source == fromMethod
}

func isHarmlessForm(s Step, said meaning, r Request, sent reading) bool {
	switch said.class {
	case marks, refusal:
		return true
	case looks:
		// "Edit" that sends a PUT saves. And a filled form does what its address says, unless the site can tell this button from the others.
		return sent.rehearses || sent.source != fromMethod && (!sent.is(writes) || !s.Control.isFilledIn() || r.tellsButton(s.Control))
	case topic:
		return sent.is(looks, marks, paging) || !sent.is(writes) && !strings.Contains(s.Control.Name, " ") // "Details"
	case generic, vague, unclear, passive:
		return sent.is(looks, marks, paging)
	}
	return false
}

// tellsButton reports whether a form's request says that this button was pressed: by its name, its words, or an operation that only looks.
func (r Request) tellsButton(c Control) bool {
	names := strings.Fields(c.Hints)
	return slices.ContainsFunc(bodyParameters(r.ContentType, r.Body), func(p parameter) bool {
		command, ok := p.command()
		return slices.Contains(names, p.name) || c.Name != "" && p.value == c.Name || ok && readIdentifier(command).is(looks)
	})
}

func isHarmlessCall(s Step, said meaning, r Request, sent reading) bool {
	c := s.Control
	commands := said.commands()
	opens := s.Action == api.Click && c.opens()
	switch {
	case said.is(marks), sent.harm == "" && s.redrawsForm(r):
		return true
	case said.is(passive):
		return !sent.is(writes) || sent.harm == "" && (s.Action == api.Type || s.Action == api.Press) // autosave
	case sent.is(looks, marks, ambient):
		// "New user" loads its form's options by POST. But a page may just post to its own address,
		// and with no body nothing shows that a request only asks.
		return !commands || r.URL != s.URL && r.Body != ""
	case sent.is(paging):
		return !commands || opens
	case sent.is(topic):
		return !commands && !said.is(generic) || opens
	case sent.is(writes):
		return false
	case sent.is(goods): // POST /orders lists them, or places one
		return said.is(looks, topic) && !readProse(c.Name).hits.Has(onward)
	case said.is(looks, topic, refusal), (opens && said.is(unclear) || said.is(vague)) && r.Body != "":
		return true
	}
	// An application's router took the link, and loads the content of its page.
	return said.is(unclear) && s.Action == api.Click && c.Href != "" && r.URL != c.Href && r.Body != ""
}
