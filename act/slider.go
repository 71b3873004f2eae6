package act

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

const (
	slideRounds = 40
	slideBurst  = 100 // keys in one round
)

// slide moves a script's slider to a value with the arrow keys. The first key tells how far one goes, and which way.
func (p *Plan) slide(ctx context.Context, text string) error {
	wanted, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(wanted) || math.IsInf(wanted, 0) {
		return api.Errorf(api.BadInput, "A slider takes a plain number, such as 40 or 2.5.")
	}
	if _, err := p.ask(ctx, "focusControl"); err != nil {
		return err
	}
	now, err := p.ask(ctx, "sliderValue")
	// Which key raises the value depends on how the slider lies, so each is tried until one helps.
	arrows := []string{"arrowright", "arrowup", "arrowleft", "arrowdown"}
	if wanted < now.Value {
		arrows = []string{"arrowleft", "arrowdown", "arrowright", "arrowup"}
	}
	for round, keys := 0, 1; err == nil && round < slideRounds && len(arrows) > 0 && keys > 0 && !isNear(now.Value, wanted); round++ {
		var last *chrome.Reply
		for range keys {
			last = named(arrows[0]).strike(p.tab)
		}
		if err := p.tab.Await(ctx, last, nil); err != nil {
			return err
		}
		before := now.Value
		now, err = p.ask(ctx, "sliderValue")
		switch left := (wanted - now.Value) / ((now.Value - before) / float64(keys)); {
		case now.Value == before, left < -1:
			arrows, keys = arrows[1:], 1
		default:
			keys = int(min(math.Round(left), slideBurst))
		}
	}
	if err == nil && !isNear(now.Value, wanted) {
		return api.Errorf(api.NoEffect, "The slider stopped short of that value, or has no step there. See what it holds now.")
	}
	return err
}

func isNear(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1, math.Abs(b)) }
