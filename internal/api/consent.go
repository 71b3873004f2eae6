package api

import (
	"slices"
	"time"
)

// Harm names what an irreversible step would do.
type Harm string

// The kinds of harm.
const (
	HarmPay     Harm = "pay"
	HarmGrant   Harm = "grant"
	HarmSign    Harm = "sign"
	HarmSend    Harm = "send"
	HarmPublish Harm = "publish"
	HarmDelete  Harm = "delete"
	HarmStop    Harm = "stop"
	HarmRun     Harm = "run" // a command or code
	HarmSave    Harm = "save"
	HarmUnclear Harm = "unclear"
)

// Scope says how far an approval reaches.
type Scope string

// The scopes, from the narrowest.
const (
	Once   Scope = "once"
	ForRun Scope = "run"
	Always Scope = "always"
)

// AlwaysLasts is how long a permission of the scope Always holds.
const AlwaysLasts = 30 * 24 * time.Hour

// Scopes are those that an approval of this harm may have. The graver the harm, the fewer.
func (h Harm) Scopes() []Scope {
	switch h {
	case HarmSave, HarmUnclear:
		return []Scope{Once, ForRun, Always}
	case HarmSend, HarmPublish, HarmDelete, HarmStop, HarmRun:
		return []Scope{Once, ForRun}
	}
	return []Scope{Once}
}

// Graver reports whether h is a graver harm than other.
func (h Harm) Graver(other Harm) bool { return len(h.Scopes()) < len(other.Scopes()) }

// Change is a kind of change on one origin: what an approval of a wider scope covers.
type Change struct {
	Origin string `json:"origin"`
	Harm   Harm   `json:"harm"`

	// Like is what later steps must share with it: for save and unclear the request's shape, else the control's wording.
	// Without one, the change can be approved only once.
	Like string `json:"like"`
}

// Scopes are those that an approval of this change may have.
func (c Change) Scopes() []Scope {
	if c.Like == "" || c.Origin == "" {
		return []Scope{Once}
	}
	return c.Harm.Scopes()
}

// Permission is an approval that stands for later steps of its kind.
type Permission struct {
	ID     string `json:"id"`
	Member string `json:"member"`
	Change
	Scope   Scope     `json:"scope"`
	Given   time.Time `json:"given"`
	Expires time.Time `json:"expires,omitzero"` // zero for one that ends with its run
	Run     string    `json:"run,omitempty"`    // in a list, that run
}

// Covers reports whether the permission stands for that change at that time.
func (p Permission) Covers(c Change, now time.Time) bool {
	return p.Origin == c.Origin && p.Like == c.Like && slices.Contains(c.Scopes(), p.Scope) &&
		(p.Harm == c.Harm || slices.Contains(p.Harm.Scopes(), Always) && !c.Harm.Graver(p.Harm)) &&
		(p.Expires.IsZero() || now.Before(p.Expires))
}

// Outcome says how a question ended.
type Outcome string

// The outcomes.
const (
	Approved  Outcome = "approved" // or, of a sign-in, an ask or a stop: the owner is done
	Refused   Outcome = "declined"
	Withdrawn Outcome = "withdrawn"
	Permitted Outcome = "covered" // by a permission, so that nobody was asked
)
