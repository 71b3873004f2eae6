package play

// Printable keeps the words of a site or a model from moving the terminal's cursor.
func Printable(text string) string { return printable(text) }
