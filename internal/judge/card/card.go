// Package card words what a run's owner is shown of a step that waits for them, from the guard's evidence.
package card

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/judge/guard"
)

// Values are what a step's form holds, less its secrets.
func Values(s guard.Step) (values []watch.Value) {
	if form := s.Control.Form; form != nil {
		for _, field := range form.Fields {
			if !field.Secret && field.Value != "" {
				values = append(values, watch.Value{Name: field.Name, Value: field.Value})
			}
		}
	}
	return values
}

// Edits are the fields that have changed since the page loaded. The ticks that pick its items are none, nor is a list's filter.
func Edits(s guard.Step) (edits []watch.Edit) {
	for _, edit := range s.Control.Edits() {
		shown := watch.Edit{Name: cmp.Or(edit.Name, edit.Key, "A field"), From: edit.From, To: edit.To, Secret: edit.Secret}
		if !edit.Picks && !s.Sifts(edit) && !slices.Contains(edits, shown) { // a list's tools often stand both above and below it
			edits = append(edits, shown)
		}
	}
	return edits
}

// deeds word each harm without an object, and with one.
var deeds = map[api.Harm]struct{ alone, with string }{
	api.HarmPay:     {"pay or move money", "pay or move money for"},
	api.HarmGrant:   {"change who has access", "change access for"},
	api.HarmSign:    {"approve or sign something", "approve or sign"},
	api.HarmSend:    {"send something to other people", "send something about"},
	api.HarmPublish: {"publish something", "publish"},
	api.HarmDelete:  {"delete or overwrite something", "delete or overwrite"},
	api.HarmStop:    {"stop, cancel or revoke something", "stop, cancel or revoke"},
	api.HarmRun:     {"run a command or code", "run"},
	api.HarmSave:    {"save a change", "save a change to"},
	api.HarmUnclear: {"do something that may be a change", "do something that may change"},
}

const (
	mostNamed   = 3  // items or edits in a sentence
	longestName = 80 // of each
)

// Summary says in a sentence what approving an irreversible pause would do. page is the title of the step's page.
func Summary(p watch.Pause, page string) string {
	deed := deeds[p.Harm].alone
	if len(p.Items) > 0 {
		deed = deeds[p.Harm].with + " " + listed(p.Items, quote)
	}
	sentence := "This would " + deed + " on " + p.Site
	if len(p.Items) == 0 && page != "" {
		sentence += ", on the page " + quote(page)
	}
	if len(p.Edits) > 0 {
		sentence += ", with " + listed(p.Edits, Change)
	}
	return sentence + "."
}

// Change words an edit briefly.
func Change(e watch.Edit) string {
	switch name := quote(e.Name); {
	case e.Secret:
		return name + " replaced"
	case e.To == "":
		return name + " emptied"
	case e.From == "" || len(e.From) > longestName:
		return name + " set to " + quote(e.To)
	default:
		return name + " changed from " + quote(e.From) + " to " + quote(e.To)
	}
}

func listed[T any](all []T, word func(T) string) string {
	var named []string
	for _, each := range all[:min(len(all), mostNamed)] {
		named = append(named, word(each))
	}
	if len(all) > mostNamed {
		named = append(named, fmt.Sprintf("%d more", len(all)-mostNamed))
	}
	last := len(named) - 1
	return strings.TrimPrefix(strings.Join(named[:last], ", ")+" and ", " and ") + named[last]
}

// quote keeps a site's words from passing for ours.
func quote(text string) string {
	return fence.Quote(fence.Clip(strings.Join(strings.Fields(text), " "), longestName))
}
