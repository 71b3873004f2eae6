package act

import (
	"context"
	"strings"
	"unicode"

	"github.com/chromedp/cdproto/input"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

// keyed is how many of a text's last characters are typed key by key. What comes before them is inserted whole.
const keyed = 64

func (p *Plan) press(ctx context.Context) error {
	if p.step.Element > 0 {
		if _, err := p.ask(ctx, "focusControl"); err != nil {
			return err
		}
	}
	return p.tab.Await(ctx, p.key.strike(p.tab), nil)
}

func (p *Plan) typeText(ctx context.Context) error {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(p.step.Typed())
	switch p.kind {
	case "set":
		_, err := p.ask(ctx, "setField", text)
		return err
	case "select", "file", "":
		return api.Errorf(api.NoEffect, "That control takes no text. Use click, select or upload, or type into a textbox.")
	}
	field, err := p.ask(ctx, "focusField")
	if api.CodeOf(err) == api.NoEffect { // some fields wake only at a click
		if err = p.clickOn(ctx, p.aimed()); err == nil {
			field, err = p.ask(ctx, "focusField")
		}
	}
	if err != nil {
		return err
	}
	if p.kind == "rich" || p.kind == "code" { // an editor keeps a selection of its own, and learns of a new one a moment later
		if err := p.tab.Await(ctx, selectAll().strike(p.tab), nil); err != nil {
			return err
		}
		if err := p.Control.Frame.Call(ctx, nil, "nextFrame"); err != nil {
			return err
		}
	}
	if text == "" && !field.Filled && p.kind == "line" {
		return nil
	}
	if p.kind == "code" && text != "" {
		var taken bool
		if err := p.Control.Frame.Call(ctx, &taken, "offerPaste", text); taken || err != nil {
			return err
		}
	}
	return p.tab.Await(ctx, p.write(text), nil)
}

// write replaces the selection with text.
func (p *Plan) write(text string) *chrome.Reply {
	if text == "" {
		return named("backspace").strike(p.tab)
	}
	insert := func(text string) *chrome.Reply {
		return chrome.Start(p.tab.Session(), input.InsertText, input.InsertTextParams{Text: text})
	}
	if p.kind == "code" { // keys would bring closing brackets and indents along
		return insert(text)
	}
	var last *chrome.Reply
	runes := []rune(text)
	if bulk := len(runes) - keyed; bulk > 0 && p.Evidence.Key == "" {
		last, runes = insert(string(runes[:bulk])), runes[bulk:]
	}
	for _, r := range runes {
		switch {
		case r == '\n' && p.kind == "line":
			last = named("enter").strike(p.tab)
		case unicode.IsControl(r) || r > 0xffff: // in a chat box Enter would send, and Tab would leave
			last = insert(string(r))
		default:
			last = strokeOf(r).strike(p.tab)
		}
	}
	return last
}
