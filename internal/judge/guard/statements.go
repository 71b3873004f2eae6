package guard

import (
	"regexp"
	"strings"
)

var statementKey = regexp.MustCompile(`(?i)^(query|q|sql|raw_?sql|sql_?(query|text|content)|statement|stmt|mutation)$`)

// readStatements reads the GraphQL and SQL among the parameters. Of several the gravest counts.
// A SELECT proves less than a GraphQL query, since the request may save it for later.
func (sent *reading) readStatements(all parameters) {
	var gravest reading
	for _, p := range all {
		if !statementKey.MatchString(p.name) {
			continue
		}
		statement := reading{source: fromProtocol}
		if statement.meaning, statement.operation = readGraphQL(p.value); statement.class == "" {
			statement.source = fromParameters
			statement.meaning, statement.operation = readSQL(p.value)
		}
		if statement.rank(true) > gravest.rank(true) {
			gravest = statement
		}
	}
	harmless := gravest.is(looks, paging)
	if gravest.class == "" || harmless && sent.source == fromPath && (sent.isClear() || sent.is(writes)) || gravest.is(paging) && !sent.is(unclear) {
		return
	}
	sent.meaning, sent.source, sent.operation = gravest.meaning, gravest.source, gravest.operation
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
	braces, parentheses, kind := 0, 0, ""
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
			if braces--; braces == 0 {
				kind = ""
			}
		case braces == 0 && kind == "":
			kind = token
		case braces == 1 && kind == "mutation" && !strings.ContainsAny(token, ":@") && token != "__typename":
			field := readIdentifier(token)
			if !field.isClear() && !field.is(marks, ambient) {
				field = meaning{class: writes, harm: field.harm}
			}
			if field.rank(true) > m.rank(true) || m.is(looks) {
				m, operation = field, token
			}
		}
	}
	return m, operation
}

var (
	sqlNoise     = regexp.MustCompile(`(?s)'([^']|'')*'|"[^"]*"|--[^\n]*|/\*.*?\*/`)
	sqlStatement = regexp.MustCompile(`(?i)^[\s(]*(select\s(.*\bfrom\b|\W|\d|\w+\()|show\s|explain\s|describe\s|with\s.*\bas\b|delete\s+from\s|insert\s+into\s|update\s+\S*\s+set\s|truncate\s|(drop|alter|create)\s+(table|database|schema|index|view|user|role)\b|(grant|revoke)\s.*\b(to|from)\s)`)
	sqlChange    = regexp.MustCompile(`(?i)\b(delete|drop|truncate|grant|revoke|insert|update|alter|merge|into|call|exec|execute|copy|vacuum)\b|(^|;)\s*(create|replace)\b`)
)

func readSQL(text string) (m meaning, operation string) {
	text = strings.Join(strings.Fields(sqlNoise.ReplaceAllString(text, " x ")), " ")
	if !sqlStatement.MatchString(strings.TrimLeft(text, "x ")) {
		return meaning{}, ""
	}
	m = meaning{class: paging}
	for _, keyword := range sqlChange.FindAllString(text, -1) {
		keyword = strings.ToUpper(strings.Trim(keyword, "; "))
		change := readIdentifier(keyword)
		if !change.isClear() {
			change = meaning{class: writes}
		}
		if change.rank(true) > m.rank(true) {
			m, operation = change, keyword
		}
	}
	return m, operation
}
