package byhand

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

func control(name, field string) Target {
	return Target{Identity: name, Control: &journal.Control{Name: name}, Field: field}
}

var town, notes, save = control("Town", "line"), control("Notes", "area"), control("Save", "")

const rests = "rests"

func click(on Target) []Gesture             { return []Gesture{{Kind: Press, Target: on}, {Kind: Release}} }
func edit(on Target, text string) []Gesture { return []Gesture{{Kind: Edit, Target: on, Text: text}} }
func just(kind string) []Gesture            { return []Gesture{{Kind: kind}} }
func script(parts ...[]Gesture) []Gesture   { return slices.Concat(parts...) }

func transcribe(gestures []Gesture) (lines []string) {
	var transcript Transcript
	var steps []Step
	for _, g := range gestures {
		if g.Kind == rests {
			steps = append(steps, transcript.Rest()...)
		} else {
			steps = append(steps, transcript.Add(g)...)
		}
	}
	for _, step := range append(steps, transcript.End()...) {
		words := []string{step.Input.Action, "", step.Input.Typed() + step.Input.Key + step.Input.File}
		if step.On.Control != nil {
			words[1] = step.On.Control.Name
		}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return lines
}

func TestGesturesBecomeSteps(t *testing.T) {
	for want, gestures := range map[string][]Gesture{
		"":                              script(click(Target{}), click(town), just(Release), []Gesture{{Kind: Key, Key: "Escape"}}),
		"type Town Deal":                script(click(town), edit(town, "De"), just(rests), click(Target{}), click(town), edit(town, "Deal")),
		"type Town Deal; click Save":    script(edit(town, "D"), []Gesture{{Kind: More, Text: "Deal"}}, click(save)),
		"click Town":                    script(click(town), just(Effect)),
		"press Escape":                  {{Kind: Key, Key: "Escape"}, {Kind: Effect}},
		"double_click Save":             script(click(save), []Gesture{{Kind: Press, Target: save, Second: true}}),
		"click Save; click Save":        script(click(save), just(rests), click(save)),
		"upload Save a.txt":             script(click(save), just(Chooser), just(rests), []Gesture{{Kind: Files, Options: []string{"a.txt"}}}),
		"type Notes x":                  script(click(save), just(Chooser), edit(notes, "x")),
		"type Town a; type Notes b":     script(edit(town, "a"), []Gesture{{Kind: Press, Target: notes}, {Kind: Drop}}, edit(notes, "b")),
		"click Save Control; back":      {{Kind: Press, Target: save, Button: 1}, {Kind: Whole, Step: Step{Input: api.Step{Action: api.Back}}}},
		"type Town a; press Town Enter": script(edit(town, "a"), []Gesture{{Kind: Key, Target: town, Key: "Enter", Sure: true}}),
	} {
		if got := strings.Join(transcribe(gestures), "; "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestHesitationChangesNoStep(t *testing.T) {
	propertytest.Check(t, func(t *rapid.T) {
		var plain, hesitant []Gesture
		for i := range rapid.IntRange(1, 12).Draw(t, "deeds") {
			on := rapid.SampledFrom([]Target{town, notes, save}).Draw(t, "on")
			deed := click(on)
			if on.Field != "" {
				deed = script(deed, edit(on, fmt.Sprint(i)))
			}
			idle := rapid.SliceOfN(rapid.SampledFrom([][]Gesture{just(rests), click(Target{}), click(town), {{Kind: Key, Key: "F9"}}}), 0, 3).Draw(t, "idle")
			plain, hesitant = script(plain, deed), script(hesitant, script(idle...), deed)
		}
		if got, want := transcribe(hesitant), transcribe(plain); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
