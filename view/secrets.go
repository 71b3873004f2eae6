package view

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"sync"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/judge/secret"
)

// rulesJS gives the page script the judgement of names and card numbers.
var rulesJS = sync.OnceValue(func() string {
	rules, _ := json.Marshal(secret.PageRules()) // plain data always encodes
	return "const secretRules = " + string(rules) + ";\n"
})

// Secrets are those that the reader's pages have held. No reading shows them, and every glance says where they are.
func (r *Reader) Secrets() *secret.Known { return &r.secrets }

// HearSecret takes a page script's signal, and reports whether it told of a secret. It never waits for Chrome.
func (r *Reader) HearSecret(signal string) bool {
	encoded, ok := strings.CutPrefix(signal, "secret ")
	var heard struct {
		secret.Seen
		Origin string
	}
	if ok && json.Unmarshal([]byte(encoded), &heard) == nil {
		heard.Site = siteOf(heard.Origin)
		r.secrets.Learn(heard.Seen)
	}
	return ok
}

func (r *Reader) patternsFor(frame *chrome.Frame) []secret.Pattern {
	return r.secrets.Patterns(siteOf(frame.Origin()))
}

// tellSecrets lets a document hide the secrets in a text before it cuts it short, which would leave their start.
func (r *Reader) tellSecrets(ctx context.Context, frame *chrome.Frame) {
	if patterns := r.patternsFor(frame); len(patterns) > 0 {
		_ = frame.Call(ctx, nil, "knowSecrets", patterns) // the reading that follows fails in the same way
	}
}

// FindSecrets reads all of a page for its secrets, and tells its frames of them, before a picture or a print of all of it.
func (r *Reader) FindSecrets(ctx context.Context, tab *chrome.Tab) error {
	if _, err := r.Read(ctx, tab, Extent{Unseen: true}); err != nil {
		return err
	}
	_, err := r.Glance(ctx, tab)
	return err
}

// eachReading visits a reading and those of its frames.
func eachReading(read *reading, visit func(read *reading, site string)) {
	visit(read, siteOf(read.frame.Origin()))
	for _, inner := range read.inside {
		eachReading(inner, visit)
	}
}

// readWithoutSecrets reads a page again if that taught a new secret, since a text that was cut short may end in its start.
func (r *Reader) readWithoutSecrets(ctx context.Context, tab *chrome.Tab, extent Extent) (*reading, error) {
	version := r.secrets.Version()
	first, err := r.readFrame(ctx, tab.Main(), extent, 0)
	if err != nil {
		return nil, err
	}
	if r.hideSecrets(first); r.secrets.Version() == version {
		return first, nil
	}
	again, err := r.readFrame(ctx, tab.Main(), extent, 0)
	if err != nil {
		return nil, err
	}
	r.hideSecrets(again)
	eachReading(first, func(earlier *reading, _ string) { // a page tells these only once
		eachReading(again, func(read *reading, _ string) {
			if read.frame == earlier.frame && read.Doc == earlier.Doc {
				read.Messages, read.Swept = append(earlier.Messages, read.Messages...), cmp.Or(read.Swept, earlier.Swept)
			}
		})
	})
	return again, nil
}

// hideSecrets learns the secrets that a page shows by their look alone, and then takes all that are known out of its reading.
func (r *Reader) hideSecrets(top *reading) {
	eachReading(top, func(read *reading, site string) {
		learn := func(values []string) {
			for _, value := range values {
				r.secrets.Learn(secret.Seen{Value: value, Site: site})
			}
		}
		for i := range read.Items {
			it := &read.Items[i]
			learn(secret.Printed(it.Text))
			learn(secret.Printed(it.Name))
			learn(secret.Values(it.Value))
		}
	})
	if r.secrets.Version() == 0 {
		return
	}
	eachReading(top, func(read *reading, site string) {
		texts, rest := []*string{}, []*string{&read.Title}
		for i := range read.Messages {
			rest = append(rest, &read.Messages[i])
		}
		for i := range read.Items {
			it := &read.Items[i]
			if it.ID == 0 {
				texts = append(texts, &it.Text) // these go together, since a preview puts each group of digits in a box of its own
				continue
			}
			rest = append(rest, &it.Text, &it.Name, &it.Value, &it.Shows, &it.Place, &it.Refusal)
			for j := range it.Options {
				rest = append(rest, &it.Options[j])
			}
		}
		r.secrets.HideAt(site, append(texts, rest...))
	})
}
