package act

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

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

// breaksByEnter reports whether a line break in the text is the key Enter, which may submit or run what came before it.
func (p *Plan) breaksByEnter() bool { return p.kind == "line" || p.kind == "keys" }

func (p *Plan) typeText(ctx context.Context) error {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(p.step.Typed())
	switch p.kind {
	case "set":
		_, err := p.ask(ctx, "setField", text)
		return err
	case "slider":
		return p.slide(ctx, text)
	case "select", "file", "":
		return api.Errorf(api.NoEffect, "That control takes no text. Use select or upload, or type into a textbox. If a click opens its editor, click it and then type with no target.")
	}
	field, err := p.focus(ctx)
	if err != nil || text == "" && !field.Filled && p.kind != "code" {
		return err
	}
	if text != "" && (p.kind == "code" || p.kind == "rich" && strings.Contains(text, "\n")) {
		var taken bool
		if err := p.Control.Frame.Call(ctx, &taken, "offerPaste", text); taken || err != nil {
			return err
		}
	}
	// The page may take a moment to move the focus: to the next box after each key, or to a cell's editor after the first.
	for paced := 0; text != "" && paced < keyed && (field.Paced || p.kind == "keys" && paced == 0); paced++ {
		_, size := utf8.DecodeRuneInString(text)
		if err := p.awaitFrame(ctx, p.write(text[:size])); err != nil || size == len(text) {
			return err
		}
		text = text[size:]
	}
	return p.tab.Await(ctx, p.write(text), nil)
}

// focus gets the field ready. One that the step names has its content selected, so that the text replaces it.
func (p *Plan) focus(ctx context.Context) (target, error) {
	adding := p.step.Element == 0
	field, err := p.ask(ctx, "focusField", adding)
	if api.CodeOf(err) == api.NoEffect && !adding && p.kind != "keys" { // some fields wake only at a click
		if err = p.clickOn(ctx, p.aimed()); err == nil {
			field, err = p.ask(ctx, "focusField", adding)
		}
	}
	// An editor keeps a selection of its own, and learns of a new one a moment later. In an empty block, "all" would be every block.
	if err == nil && !adding && (p.kind == "code" || p.kind == "rich" && field.Filled) {
		err = p.awaitFrame(ctx, selectAll().strike(p.tab))
	}
	return field, err
}

// awaitFrame waits for some input to arrive, and for the page to react to it.
func (p *Plan) awaitFrame(ctx context.Context, sent *chrome.Reply) error {
	if err := p.tab.Await(ctx, sent, nil); err != nil {
		return err
	}
	return p.Control.Frame.Call(ctx, nil, "nextFrame")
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
	if p.kind == "rich" {
		for line, rest, more := strings.Cut(text, "\n"); more; line, rest, more = strings.Cut(text, "\n") {
			if text = rest; line != "" {
				insert(line)
			}
			last = p.edit("insertParagraph")
		}
	}
	runes := []rune(text)
	if bulk := len(runes) - keyed; bulk > 0 && !p.needsEveryKey() {
		last, runes = insert(string(runes[:bulk])), runes[bulk:]
	}
	for _, r := range runes {
		switch {
		case r == '\n' && p.breaksByEnter():
			last = named("enter").strike(p.tab)
		case r == '\t' && p.kind == "keys" && p.Evidence.Control.Tag == "textarea":
			last = named("tab").strike(p.tab)
		case unicode.IsControl(r) || r > 0xffff: // in a chat box Enter would send, and Tab would leave
			last = insert(string(r))
		default:
			last = strokeOf(r).strike(p.tab)
		}
	}
	return last
}

func (p *Plan) needsEveryKey() bool { return p.Evidence.Key != "" || p.kind == "keys" }

// edit gives one of Chrome's editing commands, on a key that no page takes for Enter.
func (p *Plan) edit(command string) *chrome.Reply {
	chrome.Start(p.tab.Session(), input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "rawKeyDown", Key: "Unidentified", Commands: []string{command}})
	return chrome.Start(p.tab.Session(), input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyUp", Key: "Unidentified"})
}
