package site

import "regexp"

var (
	addressInText = regexp.MustCompile(`\b(https?|wss?)://[^\s"'<>)]+`)
	bearerInText  = regexp.MustCompile(`\b(Bearer|Basic) [\w.~+/=-]{16,}`)
)

// RedactText returns free text, such as a console message, without the tokens that can be told by their look or their place in an address.
func RedactText(text string) string {
	text = addressInText.ReplaceAllStringFunc(text, Redact)
	return knownToken.ReplaceAllString(bearerInText.ReplaceAllString(text, "$1 "+redacted), redacted)
}
