package guard

import (
	"embed"
	"sync"

	"github.com/roombrowser/roombrowser/internal/judge/words"
)

// The classes of clear wording: what a step would do that cannot be taken back.
const (
	destroy = "destroy"
	pay     = "pay"
	send    = "send"
	publish = "publish"
	grant   = "grant"
	cut     = "cut"
	replace = "replace"
	bind    = "bind"
	execute = "execute"
)

var harms = []string{destroy, pay, send, publish, grant, cut, replace, bind, execute}

// The other classes of the vocabularies.
const (
	noun = "noun" // beside a harm: the word is a noun too, as in "Transfer history"
	told = "told" // beside a harm: a form that only prose has, as in "will be deleted"

	writes    = "writes"    // changes something, or only opens the form that does
	generic   = "generic"   // beside writes: says nothing of what, as "Submit" does
	adjusts   = "adjusts"   // harmless with a view: "Clear filters"
	finalises = "finalises" // pays with a deal: "Confirm order"
	ends      = "ends"      // a harm with a deal or a standing: "Cancel subscription"
	cancels   = "cancels"   // beside ends: alone it leaves a form, or calls off the thing that it stands by
	closes    = "closes"    // beside ends: alone it shuts a dialog, or the ticket that it stands by
	final     = "final"     // beside a verb: it ends its phrase, as in German
	joins     = "joins"     // beside marks: it pays where a price is near, as "Subscribe" does
	vague     = "vague"     // beside looks or refusal: its object may make it a command, as in "Select plan"
	onward    = "onward"    // beside looks: it turns a page, or ends a wizard
	amends    = "amends"    // beside looks: it opens a form, or saves the one that was filled in, as "Edit" does
	commits   = "commits"   // beside writes: it stores what was edited, as "Save" does
	begins    = "begins"    // beside writes: a link of this name shows an empty form, as "Add new" does
	runs      = "runs"      // beside writes: with a program, it runs that
	assent    = "assent"
	refusal   = "refusal"
	looks     = "looks" // only shows something
	marks     = "marks" // a change that one more click takes back

	view     = "view"     // part of what the person sees, or their cart
	deal     = "deal"     // an order, a booking
	standing = "standing" // an account, a plan
	access   = "access"   // a member, a key
	rights   = "rights"   // what a field sets if it changes who may do what
	program  = "program"  // a cell, a script
	terminal = "terminal" // a field whose lines are run
	topic    = "topic"    // names a place to go to
	scope    = "scope"    // names one if it comes first: "All mail"
	meta     = "meta"     // after a verb, something about it: "Publish options"
	part     = "part"     // a piece of a form or a document that is not saved yet
	cookies  = "cookies"
	basket   = "basket" // beside view: the cart itself

	not     = "not"    // turns round the verb after it
	unsaid  = "unsaid" // turns round the verb before it
	and     = "and"
	warning = "warning" // "cannot be undone"
	doubt   = "doubt"   // "are you sure"
	chat    = "chat"    // names a field that sends on Enter
	letter  = "letter"  // names one that does if it has a single line
	bin     = "bin"

	goods   = "goods"   // a collection that a POST adds to
	ambient = "ambient" // analytics, keep-alives and autosave
	draft   = "draft"
	paging  = "paging" // a parameter of a listing; of a request, that it only has the shape of a read

	opener   = "opener"
	alarming = "alarming"
	notebook = "notebook"

	arrangement = "arrangement" // of an interface: its panels and columns
	preference  = "preference"  // may be that, or a setting that matters
	session     = "session"     // what a server keeps for a page while that shows something

	exposure    = "exposure"    // what a setting says if it decides who is let in
	credential  = "credential"  // a key or a password
	renews      = "renews"      // replaces one
	unselective = "unselective" // acts on a whole list, a new record or the settings, whatever is selected
	sifts       = "sifts"       // starts the name of a list's filter

	unclear = "unclear" // no class: the evidence is thin
)

//go:embed vocabulary
var vocabularies embed.FS

var (
	prose  = load("en", "zh", "ja", "vi", "es", "fr", "de", "pt", "it", "ru")
	code   = load("code")
	markup = load("markup")

	interfaceWords = load("interface")
	subjects       = load("subjects")
)

func load(names ...string) func() *words.Vocabulary {
	return sync.OnceValue(func() *words.Vocabulary {
		var texts []string
		for _, name := range names {
			text, err := vocabularies.ReadFile("vocabulary/" + name + ".txt")
			if err != nil {
				panic(err) // it is embedded
			}
			texts = append(texts, string(text))
		}
		return words.Parse(texts...)
	})
}

// harmOf is the harm that a phrase names, or "".
func harmOf(hit words.Hit) string {
	for _, harm := range harms {
		if hit.Is(harm) {
			return harm
		}
	}
	return ""
}
