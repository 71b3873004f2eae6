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

	// The rest may be left out, and makes the verdict surer.
	MainHeadings []string `json:"mainHeadings,omitempty"` // those of the first rank
	Lines        []string `json:"lines,omitempty"`        // the first few dozen of its text
	Targets      []string `json:"targets,omitempty"`      // the addresses of the first few dozen links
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

	// The rest may be left out, and makes the verdict surer.
	Before         string `json:"before,omitempty"`         // the lines of text since the control before it
	Buttons        string `json:"buttons,omitempty"`        // the names of those between it and the next field, one a line
	FormMarkup     string `json:"formMarkup,omitempty"`     // its form's action, id, name and class
	SubmitMarkup   string `json:"submitMarkup,omitempty"`   // its submit button's id, name, class and picture
	BoxMarkup      string `json:"boxMarkup,omitempty"`      // the names and ids of its form's checkboxes and radio buttons
	HiddenPassword bool   `json:"hiddenPassword,omitempty"` // its form has a password field that does not show
	WholePage      bool   `json:"wholePage,omitempty"`      // its form holds nearly all of the page's text
}

// Verdict says how sure it is that a page is a sign-in.
type Verdict int

// The verdicts.
const (
	No        Verdict = iota
	LooksLike         // a step of a sign-in, or a page that single sign-on only passes through
	Certain           // a form that asks for a password or a one-time code in order to sign in
)
