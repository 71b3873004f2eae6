package secret

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// issued matches the prefixes and lengths that card networks issue. Visa's old 13 digits are left out: today such a number is a barcode.
const issued = `^(?:4\d{15}(?:\d{3})?` + // Visa
	`|(?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}` + // Mastercard
	`|3[47]\d{13}` + // American Express
	`|3(?:0[0-5]|[689]\d)\d{11}(?:\d\d)?` + // Diners Club
	`|(?:352[89]|35[3-8]\d|220[0-4]|9704|9792)\d{12}(?:\d{3})?` + // JCB, Mir, Napas, Troy
	`|(?:5[06-8]|6[02-57])\d{14}(?:\d{3})?)$` // Maestro, Discover, UnionPay, RuPay, Elo, Verve

var (
	issuedCard = regexp.MustCompile(issued)

	// Issuers give their keys a prefix so that scanners find them.
	issuedKey = regexp.MustCompile(`^(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|xapp-|[sr]k_(?:live|test)_|whsec_|sk-(?:ant|proj|svcacct|or)-|npm_|pypi-|hf_|shpat_|dop_v1_)[\w-]{20,}$`)

	// Names that only a program gives. A form's "Signature" is no secret, and a request's is.
	parameterName = regexp.MustCompile(`token$|^token|secret$|passw|passphrase|passcode|credential|signature|assertion|verifier|sess(ion)?(id|key)|` +
		`(secret|api|access|auth|private|license|subscription|account|reset|activation|login)key|(auth|access|reset|verification|confirmation|invite|login)code|` +
		`loginhint|csrf|xsrf|nonce|saml(request|response|art)|^(pass|pw|jwt|sig|hmac|bearer|authorization|oobcode|sectok)$`)
)

// Parameter reports whether a parameter of an address or a request's body is secret by its name, whatever it holds.
func Parameter(name string) bool {
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	return parameterName.MatchString(letters) || Name(name)
}

var personParameter = regexp.MustCompile(`(?i)^[^=]*(user|login|mail|account|hint|phone|upn)[^=]*=|=.*(@|%40)`)

// NamesPerson reports whether a query's name=value may tell a sign-in who is coming.
func NamesPerson(pair string) bool { return personParameter.MatchString(pair) }

// Value reports whether text holds what is secret by its look alone: a card number, or a key with its issuer's prefix.
func Value(text string) bool { return len(Values(text)) > 0 }

// Values lists the card numbers and issued keys in text, as they are written there.
func Values(text string) []string { return append(Cards(text), keys(text)...) }

// Cards lists the card numbers in text, as they are written there.
func Cards(text string) (found []string) {
	for _, number := range numbers(text) {
		if isCard(text[number.from:number.to]) {
			found = append(found, text[number.from:number.to])
		}
	}
	return found
}

// Printed is Values for a page's own text. There a long number is mostly an order's, and one in ten has a card's checksum,
// so it counts only if it is grouped as on a card, or follows a card's name.
func Printed(text string) []string {
	var found []string
	for _, number := range numbers(text) {
		written := text[number.from:number.to]
		if isCard(written) && (cardGroups.MatchString(written) || Name(text[max(number.from-40, 0):number.from])) {
			found = append(found, written)
		}
	}
	return append(found, keys(text)...)
}

var cardGroups = regexp.MustCompile(`^\p{Nd}{4}(?:\P{Nd}+\p{Nd}{3,6}){2,4}$`)

type span struct{ from, to int }

const shortestCard = 14

// numbers finds the runs of digits, in groups or not, that are long enough for a card and no part of a word.
func numbers(text string) (found []span) {
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if digitOf(r) < 0 {
			i += size
			continue
		}
		number, count := numberAt(text, i)
		if count >= shortestCard && !isASCIILetter(text, number.from-1) && !isASCIILetter(text, number.to) {
			found = append(found, number)
		}
		i = number.to
	}
	return found
}

// numberAt reads the number that starts at from. An expiry date after it, such as 12/28, is no part of it.
func numberAt(text string, from int) (number span, count int) {
	const widestGap = 3
	number = span{from, from}
	before, gap := number, 0
	for i, r := range text[from:] {
		switch {
		case digitOf(r) >= 0:
			if gap > 0 {
				before = number
			}
			number.to, count, gap = from+i+utf8.RuneLen(r), count+1, 0
		case r == '/' && gap == 0 && before.to > from:
			return before, count
		case gap < widestGap && (r == '.' && gap == 0 && !strings.HasPrefix(text[from+i:], ". ") || unicode.In(r, unicode.Zs, unicode.Pd, unicode.Cf)):
			gap++
		default:
			return number, count
		}
	}
	return number, count
}

func isASCIILetter(text string, i int) bool {
	return i >= 0 && i < len(text) && 'a' <= text[i]|0x20 && text[i]|0x20 <= 'z'
}

// zeros are those of the scripts whose digits pages and keyboards use: ASCII, full width, Arabic, Persian and Devanagari.
var zeros = []rune{'0', '０', '٠', '۰', '०'}

// digitOf is -1 for what is no digit.
func digitOf(r rune) int {
	if r > '9' && r < '٠' {
		return -1
	}
	for _, zero := range zeros {
		if zero <= r && r <= zero+9 {
			return int(r - zero)
		}
	}
	return -1
}

func isCard(written string) bool {
	if strings.Count(written, ".") == 1 { // a fraction
		return false
	}
	var digits []byte
	for _, r := range written {
		if d := digitOf(r); d >= 0 {
			digits = append(digits, byte('0'+d))
		}
	}
	sum := 0
	for i, digit := range digits {
		d := int(digit - '0')
		if (len(digits)-i)%2 == 0 {
			d = d*2%10 + d/5
		}
		sum += d
	}
	return sum%10 == 0 && issuedCard.Match(digits)
}

func keys(text string) (found []string) {
	const shortestKey = 23
	start := 0
	for i := 0; i <= len(text); i++ {
		if isASCIILetter(text, i) || i < len(text) && (text[i] == '_' || text[i] == '-' || '0' <= text[i] && text[i] <= '9') {
			continue
		}
		// A placeholder, such as ghp_xxxx…, and a variable, such as npm_config_…, have no digit.
		if word := text[start:i]; len(word) >= shortestKey && issuedKey.MatchString(word) && strings.ContainsAny(word, "0123456789") {
			found = append(found, word)
		}
		start = i + 1
	}
	return found
}
