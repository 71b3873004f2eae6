package act

import (
	"context"
	"strings"
	"time"
)

// listWait is how long an opened dropdown may take to show its first option.
const listWait = 2 * time.Second

func (p *Plan) choose(ctx context.Context) error {
	if p.kind == "select" {
		chosen, err := p.ask(ctx, "chooseNative", p.step.Option)
		p.remark(notes[chosen.Note])
		return err
	}
	option, err := p.openTo(ctx)
	if err == nil {
		p.remark(notes[option.Note])
		option, err = aimHandle(ctx, option.frame, option.Handle, reachable)
	}
	if err != nil {
		return err
	}
	return p.clickOn(ctx, option)
}

// noteOpenList tells of a list that takes several choices. We leave it open, since a key that closes it may also undo the choice.
func (p *Plan) noteOpenList(ctx context.Context) {
	var open bool
	if p.Control.Frame.Call(ctx, &open, "isDropdownOpen", p.Control.Handle) == nil && open {
		p.remark("The list is still open. Some pages save the choice only when it closes: click outside it.")
	}
}

// closedList reports whether the list was open without saying so, and our click has closed it.
func (p *Plan) closedList(ctx context.Context) (closed bool) {
	return p.Control.Frame.Call(ctx, &closed, "wasListClosed") == nil && closed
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
	if option.Empty && !open && p.closedList(ctx) {
		if err = p.clickOn(ctx, p.aimed()); err != nil {
			return option, err
		}
		option, err = find(false)
	}
	for end := time.Now().Add(listWait); option.Empty && !option.Searchable && time.Now().Before(end); {
		if err = NextChange(ctx, p.tab, listWait/8); err != nil {
			return option, err
		}
		option, err = find(false)
	}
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
