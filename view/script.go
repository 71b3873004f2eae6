// Package view reads a page into text and numbered controls, and renders it whole or as changes.
package view

import _ "embed" // for the page scripts

var (
	//go:embed dom.js
	domJS string
	//go:embed secrets.js
	secretsJS string
	//go:embed echoes.js
	echoesJS string
	//go:embed signin.js
	signInJS string
	//go:embed roles.js
	rolesJS string
	//go:embed names.js
	namesJS string
	//go:embed icons.js
	iconsJS string
	//go:embed made.js
	madeJS string
	//go:embed messages.js
	messagesJS string
	//go:embed rows.js
	rowsJS string
	//go:embed registry.js
	registryJS string
	//go:embed listing.js
	listingJS string
	//go:embed walk.js
	walkJS string
	//go:embed subject.js
	subjectJS string
	//go:embed evidence.js
	evidenceJS string
	//go:embed select.js
	selectJS string
	//go:embed masks.js
	masksJS string
	//go:embed hooks.js
	hooksJS string
)

// Scripts returns what a tab must run in each document to be read: one script for an isolated world, then one for the page's.
func Scripts() (isolated, hooks string) {
	return rulesJS() + domJS + secretsJS + echoesJS + signInJS + rolesJS + namesJS + iconsJS + rowsJS + registryJS + listingJS + madeJS + walkJS + messagesJS + subjectJS + evidenceJS + selectJS + masksJS, hooksJS
}
