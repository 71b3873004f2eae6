package watch

import (
	"strings"
	"testing"
)

func TestAPickMustFitItsField(t *testing.T) {
	sizes := []Option{{Label: "Small", Value: "s"}}
	for _, c := range []struct {
		picker         Picker
		value, refusal string
	}{
		{Picker{Kind: "date"}, "2026-11-05", ""},
		{Picker{Kind: "date"}, "", ""},
		{Picker{Kind: "date"}, "11/05/2026", "such as 2027-03-04"},
		{Picker{Kind: "date"}, "2026-02-30", "such as"},
		{Picker{Kind: "date", Min: "2026-11-06"}, "2026-11-05", "nothing before 2026-11-06"},
		{Picker{Kind: "date", Max: "2026-11-04"}, "2026-11-05", "nothing after"},
		{Picker{Kind: "date", Min: "soon", Max: "2026-11-05"}, "2026-11-05", ""},
		{Picker{Kind: "date", Min: "2026-11-02", Step: "7"}, "2026-11-16", ""},
		{Picker{Kind: "date", Min: "2026-11-02", Step: "7"}, "2026-11-05", "steps of 7"},
		{Picker{Kind: "time"}, "09:30:15", ""},
		{Picker{Kind: "time"}, "9:30", "such as"},
		{Picker{Kind: "time"}, "25:00", "such as"},
		{Picker{Kind: "time", Min: "09:00", Step: "900"}, "09:20", "steps of 900"},
		{Picker{Kind: "time", Min: "22:00", Max: "06:00"}, "01:00", ""},
		{Picker{Kind: "time", Min: "22:00", Max: "06:00"}, "12:00", "from 22:00 to 06:00"},
		{Picker{Kind: "datetime-local", Max: "2026-11-05T12:00"}, "2026-11-05T12:01", "nothing after"},
		{Picker{Kind: "month", Min: "2026-11"}, "2027-01", ""},
		{Picker{Kind: "month"}, "2026-13", "such as"},
		{Picker{Kind: "week", Min: "2026-W52", Step: "2"}, "2027-W01", ""},
		{Picker{Kind: "week"}, "2027-W53", "such as"},
		{Picker{Kind: "color"}, "#FF8800", ""},
		{Picker{Kind: "color"}, "orange", "#ff8800"},
		{Picker{Kind: Dropdown, Options: sizes}, "Small", ""},
		{Picker{Kind: Dropdown, Options: sizes}, "Huge", "none of"},
		{Picker{Kind: Suggestions, Options: sizes}, "Huge", ""},
		{Picker{Kind: FilePicker}, "notes.txt", "/files"},
	} {
		if err := c.picker.Check(c.value); (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%+v given %q: %v, want %q", c.picker, c.value, err, c.refusal)
		}
	}
}
