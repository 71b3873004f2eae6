package act

import _ "embed" // for the page scripts

var (
	//go:embed pickers.js
	pickersJS string
	//go:embed clipboard.js
	clipboardJS string
	//go:embed gestures_pointer.js
	pointerJS string
	//go:embed gestures_keys.js
	keysJS string
	//go:embed gestures.js
	gesturesJS string

	// personJS is what a person's takeover needs in each document.
	personJS = pickersJS + clipboardJS + pointerJS + keysJS + gesturesJS
)
