package guard

import (
	"regexp"
	"strings"
)

var statementKey = regexp.MustCompile(`(?i)^(query|q|sql|raw_?sql|sql_?(query|text|content)|statement|stmt|mutation)$`)

// readStatements reads the GraphQL and SQL among the parameters, and reports whether there was any.
// Of several, the gravest counts.
func (sent *reading) readStatements(parameters []parameter) bool {
	var gravest meaning
	for _, p := range parameters {
		if !statementKey.MatchString(p.name) {
			continue
		}
		m, operation := readGraphQL(p.value)
		if m.class == "" {
			m, operation = readSQL(p.value)
		}
		if m.rank() > gravest.rank() {
			gravest, sent.operation = m, operation
		}
	}
	if gravest.class == "" {
		return false
	}
	sent.meaning, sent.proven = gravest, gravest.is(looks, ambient)
	return true
}

var (
	graphQLStart = regexp.MustCompile(`^\s*(\{\s*\w|(query|mutation|subscription|fragment)\b[^{]*\{)`)
	graphQLNoise = regexp.MustCompile(`(?s)""".*?"""|"(\\.|[^"\\])*"|#[^\n]*`)
	graphQLToken = regexp.MustCompile(`[{}()]|[@$]?\w+\s*:?`)
)

// readGraphQL judges a mutation by the fields that it calls, since its own name is only a label.
func readGraphQL(document string) (m meaning, operation string) {
	document = graphQLNoise.ReplaceAllString(document, " ")
	if !graphQLStart.MatchString(document) {
		return meaning{}, ""
	}
	m = meaning{class: looks}
	braces, parentheses, inMutation := 0, 0, false
	for _, token := range graphQLToken.FindAllString(document, -1) {
		switch token = strings.TrimSpace(token); {
		case token == "(":
			parentheses++
		case token == ")":
			parentheses--
		case parentheses > 0:
		case token == "{":
			braces++
		case token == "}":
			braces--
			inMutation = inMutation && braces > 0
		case braces == 0 && token == "mutation":
			inMutation = true
		case braces == 1 && inMutation && !strings.ContainsAny(token, ":@") && token != "__typename":
			field := readIdentifier(token)
			if !field.isClear() && !field.is(marks, ambient) {
				field = meaning{class: writes, harm: field.harm}
			}
			if field.rank() > m.rank() || m.is(looks) {
				m, operation = field, token
			}
		}
	}
	return m, operation
}

var (
	sqlNoise     = regexp.MustCompile(`(?s)'([^']|'')*'|"[^"]*"|--[^\n]*|/\*.*?\*/`)
	sqlStatement = regexp.MustCompile(`(?i)^[\s(]*(select\s|show\s|explain\s|describe\s|with\s.*\bas\b|delete\s+from\s|insert\s+into\s|update\s+\S*\s+set\s|truncate\s|(drop|alter|create)\s+(table|database|schema|index|view|user|role)\b|(grant|revoke)\s.*\b(to|from)\s)`)
	sqlChange    = regexp.MustCompile(`(?i)\b(delete|drop|truncate|grant|revoke|insert|update|alter|merge|into|call|exec|execute|copy|vacuum)\b|(^|;)\s*(create|replace)\b`)
)

func readSQL(text string) (m meaning, operation string) {
	text = strings.Join(strings.Fields(sqlNoise.ReplaceAllString(text, " x ")), " ")
	if !sqlStatement.MatchString(strings.TrimLeft(text, "x ")) {
		return meaning{}, ""
	}
	m = meaning{class: looks}
	for _, keyword := range sqlChange.FindAllString(text, -1) {
		keyword = strings.ToUpper(strings.Trim(keyword, "; "))
		change := readIdentifier(keyword)
		if !change.isClear() {
			change = meaning{class: writes}
		}
		if change.rank() > m.rank() {
			m, operation = change, keyword
		}
	}
	return m, operation
}
