package api

import (
	"fmt"
	"strings"
	"time"
)

// BundleSummary says what a bundle of sign-ins holds, without a value.
type BundleSummary struct {
	Name    string    `json:"name"`
	Saved   time.Time `json:"saved,omitzero"`
	Sites   []string  `json:"sites"`
	Cookies int       `json:"cookies"`
	Local   int       `json:"local_storage"`   // origins
	Session int       `json:"session_storage"` // origins

	Replaced bool     `json:"replaced,omitempty"` // it took the place of a bundle of that name
	Notes    []string `json:"notes,omitempty"`    // what went less well
}

// Holds counts the content in words.
func (s BundleSummary) Holds() string {
	parts := []string{count(s.Cookies, "cookie")}
	if s.Local > 0 {
		parts = append(parts, "local storage of "+count(s.Local, "origin"))
	}
	if s.Session > 0 {
		parts = append(parts, "session storage of "+count(s.Session, "origin"))
	}
	return strings.Join(parts, ", ")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
