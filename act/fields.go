package act

import (
	"context"
	"strings"
	"unicode"

	"github.com/chromedp/cdproto/input"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/chrome"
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

// Verify checks, once the page has settled, that a click reached its control and that typed text stayed.
func (p *Plan) Verify(ctx context.Context) error {
	if p.step.Action != api.Type || p.Evidence.Key != "" || p.tab.Navigating() {
		return p.checkPress(ctx)
	}
	if _, err := p.ask(ctx, "holdsText", p.step.Typed()); !cutShort(err) {
		return err
	}
	return nil
}

func (p *Plan) choose(ctx context.Context) error {
	if p.kind == "select" {
		_, err := p.ask(ctx, "chooseNative", p.step.Option)
		return err
	}
	option, err := p.openTo(ctx)
	if err == nil {
		option, err = aimHandle(ctx, option.frame, option.Handle, reachable)
	}
	if err != nil {
		return err
	}
	return p.clickOn(ctx, option)
}

// openTo opens a script-made dropdown and finds the option: in view, else by its search box, else by scrolling.
func (p *Plan) openTo(ctx context.Context) (target, error) {
	var open bool
	err := p.Control.Frame.Call(ctx, &open, "isDropdownOpen", p.Control.Handle)
	if err == nil && !open {
		err = p.clickOn(ctx, p.aimed())
	}
	if err != nil {
		return target{}, err
	}
	find := func(further bool) (target, error) {
		if _, err := Settle(ctx, p.tab, p); err != nil {
			return target{}, err
		}
		return p.ask(ctx, "findOption", p.step.Option, further)
	}
	option, err := find(false)
	if option.Problem != "option" {
		return option, err
	}
	if option.Searchable {
		selectAll().strike(p.tab)
		if err := p.tab.Await(ctx, p.write(strings.Join(strings.Fields(p.step.Option), " ")), nil); err != nil {
			return option, err
		}
		if found, err := find(true); found.Problem != "option" {
			return found, err
		}
		selectAll().strike(p.tab) // it may search by something other than the label
		if err := p.tab.Await(ctx, p.write(""), nil); err != nil {
			return option, err
		}
	}
	return find(true)
}
