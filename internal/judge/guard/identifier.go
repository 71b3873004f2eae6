package guard

import (
	"regexp"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/judge/words"
)

const (
	maxIdentifier = 200 // bytes that are read
	titleWords    = 5   // a name this long is a title, such as how-to-delete-a-branch
)

var (
	scriptEnding = regexp.MustCompile(`\.(php|json|js|aspx|ashx|do|action|jsp|cgi|html)$`)
	idOrVersion  = regexp.MustCompile(`^([\d\W_]*|v\d+(\.\d+)?|[\da-f]{8}[\da-f-]*)$`)
)

func splitIdentifier(name string) wording {
	ws := words.SplitCode(name[:min(len(name), maxIdentifier)])
	return wording{ws, code().Scan(ws)}
}

// readPath goes by the last segment that is no id. An earlier one counts if it is a single word:
// /delete/user/ann, /cart/remove.
func readPath(path string, isGet bool) meaning {
	segments := slices.DeleteFunc(strings.Split(scriptEnding.ReplaceAllString(path, ""), "/"), idOrVersion.MatchString)
	if len(segments) == 0 {
		return meaning{class: unclear}
	}
	last := segments[len(segments)-1]
	m := readIdentifier(last)
	if isGet && splitIdentifier(last).hits.Has(noun, ends) {
		m = meaning{class: unclear} // /mail/trash is a place
	}
	for _, segment := range segments[:len(segments)-1] {
		w := splitIdentifier(segment)
		if len(w.words) != 1 || len(w.hits) != 1 {
			continue
		}
		switch hit := w.hits[0]; {
		case m.is(unclear, goods) && harmOf(hit) != "" && !hit.Is(noun):
			m = harmful(harmOf(hit))
		case m.is(unclear, writes, destroy) && hit.Is(marks):
			m = meaning{class: marks}
		case m.is(unclear) && hit.Is(ambient):
			m = meaning{class: ambient}
		}
	}
	return m
}

// readIdentifier says what a name such as deleteUser, user_list or chat.postMessage does.
func readIdentifier(name string) meaning {
	w := splitIdentifier(name)
	verb, hasVerb := w.identifierVerb()
	harm := harmOf(verb)
	if verb.Is(ends) {
		harm = cut
	}
	switch {
	case w.hits.Has(marks) && (harm == "" || harm == destroy) && !w.hits.Has(goods, access):
		return meaning{class: marks}
	case w.hits.Has(draft) && harm == "":
		return meaning{class: ambient}
	case w.hits.Has(ambient) && !w.hits.Has(draft) && (!hasVerb || verb.Is(send, looks)):
		return meaning{class: ambient} // sendBeacon, but not createTrack
	case harm != "" && (len(w.words) >= titleWords || verb.Is(noun) && verb.Start > 0 && verb.End < len(w.words)):
		return meaning{class: writes, harm: harm}
	case harm != "":
		return harmful(harm)
	case verb.Is(writes):
		return meaning{class: writes}
	case verb.Is(looks):
		return meaning{class: looks}
	case len(w.hits) > 0 && w.hits[len(w.hits)-1].Is(topic) && w.isLast(w.hits[len(w.hits)-1]):
		return meaning{class: topic}
	case w.hits.Has(goods):
		return meaning{class: goods}
	}
	return meaning{class: unclear}
}

// identifierVerb is the first verb, unless the name is built the other way round (listDelete,
// transferList) or has two (findAndRemove).
func (w wording) identifierVerb() (verb words.Hit, found bool) {
	for _, hit := range w.hits {
		if !hit.Is(writes, ends, looks, topic) && harmOf(hit) == "" {
			continue
		}
		joined := hit.Start > 0 && slices.Contains([]string{"and", "or"}, w.words[hit.Start-1].Text)
		switch {
		case !found && !hit.Is(topic):
			verb, found = hit, true
		case gravity(hit) > gravity(verb) && (joined || w.isLast(hit) && !hit.Is(noun) && w.words[0].Text != "get"):
			verb = hit
		case verb.Is(noun) && w.isLast(hit) && hit.Is(looks, topic):
			verb = hit
		}
	}
	return verb, found
}
