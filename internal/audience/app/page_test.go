package app

import (
	"fmt"
	"strings"
	"testing"
)

func TestThePageLoadsNothingAndKeepsNothing(t *testing.T) {
	page, err := Page()
	if err != nil {
		t.Fatal(err)
	}
	for _, unwanted := range []string{"assets/", "new WebSocket", "fetch(", "localStorage", "sessionStorage", "set-view-state", "update-model-context"} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the App has %s", unwanted)
		}
	}
}

func TestWhatCannotBeLinkedIsNamed(t *testing.T) {
	for source, want := range map[string]string{
		"import { a } from './a.js';":    "cycle",
		"import { b } from './none.js';": "no none.js",
		"import * as b from './b.js';":   "import * as b",
		"export default 1;":              "export default",
		"export let a = 1;":              "export let",
		"const a = '</SCRIPT>';":         "</SCRIPT",
	} {
		_, err := link(func(name string) (string, error) {
			if name != "a.js" {
				return "", fmt.Errorf("no %s", name)
			}
			return source, nil
		}, "a.js")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", source, err)
		}
	}
}
