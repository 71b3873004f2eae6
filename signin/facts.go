// Package signin tells a sign-in page from facts about it.
package signin

// Facts describe what a person can see on a page. If a modal is open, they describe the modal.
type Facts struct {
	URL        string   `json:"url"`
	Title      string   `json:"title"`
	Headings   []string `json:"headings"`   // the first few
	Buttons    []string `json:"buttons"`    // the first few dozen names
	Links      []string `json:"links"`      // the first few dozen names
	Fields     []Field  `json:"fields"`     // the first few dozen that take text or a choice
	TextLength int      `json:"textLength"` // in characters; a long page is only counted in part
	Modal      bool     `json:"modal"`
}

// Field is a visible field. Its value is no part of the facts.
type Field struct {
	Type         string `json:"type"`   // an input's type, "textarea" or "select"; "password" also once unmasked
	Secret       bool   `json:"secret"` // a password, one-time code or card field
	Autocomplete string `json:"autocomplete"`
	Name         string `json:"name"` // its name and id attributes
	Label        string `json:"label"`
	Form         int    `json:"form"`   // fields of one form share a number; 0 outside any form
	Submit       string `json:"submit"` // the name of its form's submit button
	Aside        bool   `json:"aside"`  // it is in a header, menu, sidebar or footer, and the page has content elsewhere
}

// Verdict says how sure it is that a page is a sign-in.
type Verdict int

// The verdicts.
const (
	No        Verdict = iota
	LooksLike         // a step of a sign-in, or a page that single sign-on only passes through
	Certain           // a form that asks for a password or a one-time code in order to sign in
)
