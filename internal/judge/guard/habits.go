package guard

import (
	"hash/maphash"
	"net/url"
	"slices"
	"strings"
)

// Habit says whether a page has sent the like of a request by itself, with no step or person behind it.
type Habit int

// The degrees of likeness.
const (
	New     Habit = iota
	Alike         // the same shape and the same fields
	Repeats       // the same values too, as a poll has
)

// mostHabits bounds what a page that never stops sending can make a run keep.
const mostHabits = 2000

// Habits remembers what pages have sent by themselves. The zero value is ready.
type Habits struct{ seen map[uint64]bool }

var habitSeed = maphash.MakeSeed()

// Learn notes a request that the page at that address sent by itself.
func (h *Habits) Learn(page string, r Request) {
	if r.isSafe() || r.Navigation || r.isOpaque() {
		return
	}
	if h.seen == nil || len(h.seen) >= mostHabits {
		h.seen = map[uint64]bool{}
	}
	alike, same := likenesses(page, r)
	h.seen[alike], h.seen[same] = true, true
}

// Of says how like one of those a request is.
func (h *Habits) Of(page string, r Request) Habit {
	if r.isSafe() || len(h.seen) == 0 {
		return New
	}
	switch alike, same := likenesses(page, r); {
	case h.seen[same]:
		return Repeats
	case h.seen[alike]:
		return Alike
	}
	return New
}

func likenesses(page string, r Request) (alike, same uint64) {
	var names []string
	for _, p := range bodyParameters(r.ContentType, r.Body) {
		if p.depth == 0 {
			names = append(names, p.name)
		}
	}
	slices.Sort(names)
	var host string
	if u, err := url.Parse(page); err == nil {
		host = u.Host
	}
	kind := strings.Join(append([]string{host, Shape(page, r)}, slices.Compact(names)...), "\n")
	return maphash.String(habitSeed, kind), maphash.String(habitSeed, kind+"\n"+r.URL+"\n"+r.Body)
}
