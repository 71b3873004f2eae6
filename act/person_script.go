package act

import _ "embed" // for the page scripts

var (
	//go:embed pickers.js
	pickersJS string
	//go:embed clipboard.js
	clipboardJS string

	// personJS is what a person's takeover needs in each document.
	personJS = pickersJS + clipboardJS
)
