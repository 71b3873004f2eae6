package act

import _ "embed" // for the page scripts

var (
	//go:embed quiet.js
	quietJS string
	//go:embed aim.js
	aimJS string
	//go:embed fields.js
	fieldsJS string
	//go:embed dropdown.js
	dropdownJS string
	//go:embed upload.js
	uploadJS string
	//go:embed filesystem.js
	filesystemJS string
	//go:embed scroll.js
	scrollJS string
	//go:embed downloads.js
	downloadsJS string
)

// Script is what a tab must run in each document to be acted on, after view's isolated script.
func Script() string {
	return quietJS + aimJS + fieldsJS + dropdownJS + uploadJS + scrollJS + downloadsJS + personJS
}

// Hooks is what a tab must run in each document's own world, after view's hooks.
func Hooks() string { return filesystemJS }
