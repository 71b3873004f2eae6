// Package extract takes from a tab what browser_view can show besides its controls: its content as
// Markdown, its tables, a picture or PDF of all of it, and what it has logged and requested.
// The tab must run package view's scripts, which know the secret fields.
package extract

import (
	"context"
	_ "embed" // for the page scripts
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

var (
	//go:embed dom.js
	domJS string
	//go:embed grid.js
	gridJS string
	//go:embed markdown.js
	markdownJS string
	//go:embed tables.js
	tablesJS string
)

// frameWait keeps a stuck frame from holding up its page.
const frameWait = 2 * time.Second

// Markdown is the readable content of the page, or of what the CSS selector names. That of its frames follows.
func Markdown(ctx context.Context, tab *chrome.Tab, selector string) (string, error) {
	blocks, err := read(ctx, tab.Main(), markdownJS, "markdown", selector)
	return strings.Join(blocks, "\n\n"), err
}

// Tables is a JSON list of the tables and grids in the page, or in what the CSS selector names.
func Tables(ctx context.Context, tab *chrome.Tab, selector string) (string, error) {
	tables, err := read(ctx, tab.Main(), tablesJS, "tables", selector)
	return "[" + strings.Join(tables, ",\n") + "]", err
}

func read(ctx context.Context, frame *chrome.Frame, script, render, selector string) ([]string, error) {
	var found struct {
		BadSelector    bool
		Matches        int
		Blocks, Frames []string
	}
	switch err := evaluate(ctx, frame, &found, domJS+gridJS+script, "(selector) => extract("+render+", selector)", selector); {
	case err != nil:
		return nil, err
	case found.BadSelector:
		return nil, api.Errorf(api.BadInput, "match is not a CSS selector. Use one such as main, #prices or .article.")
	case found.Matches == 0:
		return nil, api.Errorf(api.NoSuchElement, "Nothing that shows on the page fits match. Use another selector, or leave it out.")
	}
	ctx, cancel := context.WithTimeout(ctx, frameWait)
	defer cancel()
	for _, id := range found.Frames {
		if child := frame.Tab().Frame(id); child != nil {
			blocks, _ := read(ctx, child, script, render, "") // a frame between documents has nothing to read
			found.Blocks = append(found.Blocks, blocks...)
		}
	}
	return found.Blocks, nil
}

// evaluate calls function on argument, in a scope of its own that has run script. The scripts travel
// with the call, so that a page that nobody asks about never loads them.
func evaluate(ctx context.Context, frame *chrome.Frame, result any, script, function string, argument any) error {
	// This loads view's script into a document that has missed it.
	if err := frame.Call(ctx, nil, "tidy", ""); err != nil {
		return err
	}
	encoded, err := json.Marshal(argument)
	if err != nil {
		return err
	}
	value, err := frame.Evaluate(ctx, fmt.Sprintf("JSON.stringify((() => {%s\nreturn %s})()(%s) ?? null)", script, function, encoded))
	if err != nil {
		return err
	}
	var text string
	if err := json.Unmarshal(value.Value, &text); err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), result)
}
