package guard

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/roombrowser/roombrowser/internal/judge/words"
)

// Commands and code mostly leave by websocket, where nothing can be held. So what runs them is judged before the input.

// marked scans what the markup calls the control and what holds it.
func (c Control) marked() words.Hits {
	return markup().Scan(words.SplitCode(c.Hints[:min(len(c.Hints), maxProse)] + " " + c.Around[:min(len(c.Around), maxProse)]))
}

// isTerminal reports whether a line that is entered here is run.
func (c Control) isTerminal() bool {
	name := readProse(c.Name).hits
	if c.Role == "searchbox" || name.Has(looks) && !name.Has(terminal) || c.Form != nil && len(c.Form.Fields) > 1 {
		return false
	}
	return c.takesText() && name.Has(terminal) || (c.takesText() || c.Role == "" || c.Tag == "canvas") && c.marked().Has(terminal)
}

// isQueryEditor matches the fields that run a query, which the wire can read.
var isQueryEditor = regexp.MustCompile(`(?i)sql|query|search|filter`)

// runsCode reports whether a key runs what a terminal or a notebook's cell holds.
func (s Step) runsCode() bool {
	c := s.Control
	key, modified := s.key()
	if c.isTerminal() {
		return key == "enter" || modified && (key == "m" || key == "j" || key == "o") // a terminal's other ways to end a line
	}
	held := modified || strings.Contains(strings.ToLower(s.Key), "shift")
	inEditor := isEditor.MatchString(c.Hints) && !isQueryEditor.MatchString(c.Name+" "+c.Hints)
	return key == "enter" && held && (c.marked().Has(notebook) && (c.Code || inEditor) || inEditor && modified && s.Socket)
}

// runsOnClick reports whether the control's name says to run code: it names the code, or the page has an editor and a socket.
func (s Step) runsOnClick() bool {
	c := s.Control
	w := readProse(c.Name)
	verb, ok := w.hits.First(runs)
	if !ok || c.Href != "" || c.opens() || c.chooses() || c.Submits || w.endsWith(verb, meta) || w.endsWith(verb, topic) || verb.Start > 0 && !w.isLast(verb) && !w.hits.Has(and) {
		return false
	}
	return w.hits.Has(program) || c.Code && s.Socket
}

// savesBySocket reports whether a "Save" would pass the wire by: its page has so far spoken only by websocket.
func (s Step) savesBySocket() bool {
	c := s.Control
	posts := s.Posts || c.Href != "" || c.Submits && c.Form != nil && c.Form.Method == http.MethodPost
	if !s.Socket || posts || c.opens() || c.chooses() || !c.meaning().is(writes, generic) {
		return false
	}
	hits := readProse(c.Name).hits
	return len(c.Edits()) > 0 && (c.Submits || c.Dialog != "") || hits.Has(commits) && !hits.Has(begins)
}
