package guard

// Content is a value that a request holds. In JSON its name is its whole path, such as meta.tags.
type Content struct{ Name, Value string }

// Contents reads a request's query and body as the guard does. A body that has no names is one content without a name.
func Contents(rawQuery string, r Request) (query, body []Content) {
	list := func(ps parameters) (contents []Content) {
		for _, p := range ps {
			if !p.holds {
				contents = append(contents, Content{p.path(), p.value})
			}
		}
		return contents
	}
	query = list(formParameters(rawQuery))
	if r.isOpaque() {
		return query, []Content{{Value: r.Body}}
	}
	return query, list(bodyParameters(r.ContentType, r.Body))
}
