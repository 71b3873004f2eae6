package byhand

import (
	"math"
	"slices"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

// Transcript holds the steps that a further gesture may still change. Its methods return those that are final, in order.
type Transcript struct {
	drafts []*draft // at most two: typing, and a press or a key that may come to nothing
}

type draft struct {
	Step
	counts  bool // else it is left out, unless it turns out to have an effect
	down    bool // its button is still held
	chooses bool // it opened a chooser, and only what is chosen counts
	drawn   bool
}

// latest is never nil, so that a gesture whose beginning was not heard changes nothing.
func (t *Transcript) latest() *draft {
	if len(t.drafts) == 0 {
		return new(draft)
	}
	return t.drafts[len(t.drafts)-1]
}

func (d *draft) is(actions ...string) bool { return slices.Contains(actions, d.Input.Action) }

func (d *draft) isOn(target Target) bool {
	return target.Identity != "" && d.On.Identity == target.Identity
}

// Add takes the next gesture.
func (t *Transcript) Add(g Gesture) []Step {
	latest := t.latest()
	switch g.Kind {
	case Press:
		return t.press(g)
	case Release:
		latest.down = false
	case Drop:
		if latest.down {
			latest.drag(g)
		}
	case Effect:
		latest.counts = latest.counts || latest.On.Field != "select" && !latest.On.Secret
	case Chooser:
		latest.chooses = latest.is(api.Click, api.DoubleClick)
	case Files:
		if latest.chooses && len(g.Options) > 0 {
			latest.Input, latest.chooses, latest.counts, latest.down = upload(g.Options), false, true, false
		}
	case Hover:
		return t.begin(g, api.Step{Action: api.Hover}, true)
	case Key:
		return t.begin(g, api.Step{Action: api.Press, Key: g.Key}, g.Sure)
	case Edit:
		return t.fill(g, api.Step{Action: api.Type, Text: &g.Text})
	case More:
		if latest.is(api.Type) {
			latest.Input.Text, latest.On.Secret = &g.Text, latest.On.Secret || g.Secret
		}
	case Select:
		if g.Control != nil && len(g.Options) > 0 {
			return t.choose(g)
		}
	case Whole:
		latest.counts = latest.counts || g.Step.Dialog != nil && latest.On.Field != "select" // raising it was an effect
		return append(t.End(), g.Step)
	}
	return nil
}

func upload(names []string) api.Step {
	if len(names) == 1 {
		return api.Step{Action: api.Upload, File: names[0]}
	}
	return api.Step{Action: api.Upload, Files: names}
}

func (t *Transcript) press(g Gesture) []Step {
	if g.Control == nil && g.Text != "" && !g.Drawn {
		g.Control = &journal.Control{Role: "text", Name: g.Text, Nth: g.Nth}
	}
	if first := t.latest(); g.Second && g.Button == 0 && first.is(api.Click) && sameName(first.On.Control, g.Control) {
		first.Input.Action, first.down = api.DoubleClick, true
		return nil
	}
	input := api.Step{Action: api.Click, Key: g.Key, X: new(math.Round(g.X)), Y: new(math.Round(g.Y))}
	switch g.Button {
	case 1:
		input.Key = "Control" // as good for opening a link in a new tab
	case 2:
		input.Action = api.RightClick
	}
	pressesControl := g.Identity != "" && !g.Disabled && g.Field == "" && input.Action == api.Click
	final := t.begin(g, input, pressesControl || g.Drawn)
	t.latest().down, t.latest().drawn = true, g.Drawn
	return final
}

// sameName holds across a first click that made the page draw the control anew, or toggled it.
func sameName(a, b *journal.Control) bool {
	if a == nil || b == nil {
		return a == b
	}
	toggled := *a
	toggled.Becomes = b.Becomes
	return toggled == *b
}

// drag makes a press the start of a drag. One that changes nothing only selected some text.
func (d *draft) drag(g Gesture) {
	d.down, d.counts = false, g.Sure || d.drawn
	d.Input = api.Step{Action: api.Drag, Key: d.Input.Key}
	switch {
	case d.drawn || d.On.Control == nil:
		d.On = Target{}
		for _, coordinate := range slices.Concat(g.Path[:min(max(len(g.Path)-2, 0), 2*api.MaxPath-2)], []float64{g.X, g.Y}) {
			d.Input.Path = append(d.Input.Path, math.Round(coordinate))
		}
	case g.Control != nil:
		d.To = g.Target
	default:
		d.Input.X, d.Input.Y = new(math.Round(g.X)), new(math.Round(g.Y))
	}
}

// fill gives a field its value. The click that only went into the field is part of that, and so is an earlier value.
func (t *Transcript) fill(g Gesture, input api.Step) []Step {
	if g.Control == nil {
		return nil
	}
	if latest := t.latest(); latest.is(api.Click, api.DoubleClick, api.Drag) && latest.isOn(g.Target) && latest.On.Field != "" {
		latest.counts = false
		if latest.Before.JPEG != nil { // the field shows there with nothing over it
			g.Scene, g.Box = latest.Before, latest.On.Box
		}
	}
	t.dropIdle()
	if earlier := t.latest(); earlier.is(input.Action) && earlier.isOn(g.Target) {
		earlier.Input, earlier.On.Secret, earlier.After = input, earlier.On.Secret || g.Secret, Scene{}
		return nil
	}
	return t.begin(g, input, true)
}

// choose takes one step for each option of a list that holds several.
func (t *Transcript) choose(g Gesture) []Step {
	final := t.fill(g, api.Step{Action: api.Select, Option: g.Options[0]})
	for _, option := range g.Options[1:] {
		final = append(final, t.begin(g, api.Step{Action: api.Select, Option: option}, true)...)
	}
	return final
}

// begin starts a step. Typing stays open across one that may come to nothing.
func (t *Transcript) begin(g Gesture, input api.Step, counts bool) (final []Step) {
	t.dropIdle()
	if latest := t.latest(); latest.After.JPEG == nil {
		latest.After = g.Scene
	}
	if counts || len(t.drafts) > 1 || !t.latest().is(api.Type) {
		final = t.End()
	}
	t.drafts = append(t.drafts, &draft{Step: Step{Input: input, On: g.Target, Before: g.Scene}, counts: counts})
	return final
}

func (t *Transcript) dropIdle() {
	t.drafts = slices.DeleteFunc(t.drafts, func(d *draft) bool { return !d.counts || d.chooses })
}

// Rest says that the person has done nothing for longer than a double click takes.
func (t *Transcript) Rest() []Step {
	latest := t.latest()
	mayTypeInto := latest.On.Field != "" && latest.is(api.Click, api.DoubleClick, api.Drag)
	if !latest.counts || latest.down || latest.chooses || mayTypeInto || latest.is(api.Type) {
		return nil
	}
	return t.End()
}

// End returns all that is held.
func (t *Transcript) End() (final []Step) {
	t.dropIdle()
	for _, d := range t.drafts {
		if d.On.Control != nil && !d.is(api.Drag) { // its name finds it, wherever it is by then
			d.Input.X, d.Input.Y = nil, nil
		}
		final = append(final, d.Step)
	}
	t.drafts = nil
	return final
}
