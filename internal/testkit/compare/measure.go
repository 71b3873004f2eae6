package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"time"
)

// The figures, in the table's order.
const (
	click = iota
	typing
	fetch
	navigate
	coldStart
	stepBytes
	bigView
	bigViewBytes
	figures
)

var titles = [figures]string{
	"Click, ms", "Type, ms", "Click that fetches for 100 ms, ms", "Navigate, ms", "Cold start to the first page, ms",
	"Bytes answered for those four steps", "View a table of 5,000 rows, ms", "Bytes of that view",
}

type samples [figures][]float64

// measure starts a tool and takes it through the steps, back to back.
func measure(ctx context.Context, t tool, origin string, rounds int) (got samples, err error) {
	s := &session{tool: t}
	if s.scratch, err = os.MkdirTemp("", "compare-"); err != nil {
		return got, err
	}
	defer os.RemoveAll(s.scratch)
	if err := wrapChrome(s.scratch); err != nil {
		return got, err
	}
	defer func() { err = cmp.Or(err, s.end()) }()

	// step does nothing once one has failed.
	step := func(r request, effect string) (ms, bytes float64) {
		if err == nil {
			ms, bytes, err = s.step(ctx, r, effect)
		}
		return ms, bytes
	}
	sheet := func(n, rows int) (request, string) {
		return t.open(fmt.Sprintf("%s/orders?sheet=%d&rows=%d", origin, n, rows)), fmt.Sprintf("Orders, sheet %d.", n)
	}
	began := time.Now()
	err = s.start(ctx)
	step(sheet(0, 50))
	got[coldStart] = []float64{since(began)}

	for round := 1; round <= rounds; round++ {
		var all float64
		take := func(figure int, r request, effect string) {
			ms, bytes := step(r, effect)
			got[figure], all = append(got[figure], ms), all+bytes
		}
		opening, title := sheet(round, 50)
		take(navigate, opening, title)
		take(click, t.click(s.referenceOf("button", "Count")), "Counted 1.")
		take(typing, t.fill(s.referenceOf("textbox", "Memo"), "fragile"), "Noted fragile.")
		take(fetch, t.click(s.referenceOf("button", "Check stock")), "Fetched 1.")
		got[stepBytes] = append(got[stepBytes], all)
	}

	if err != nil {
		return got, err
	}
	opening, title := sheet(0, 5000)
	step(opening, title)
	ms, bytes := step(t.read, title)
	if err != nil { // on a slow machine a tool may give up on so large a page, and its other figures still hold
		log.Printf("%s did not view the large table: %v", t.name, err)
		return got, ctx.Err()
	}
	got[bigView], got[bigViewBytes] = []float64{ms}, []float64{bytes}
	return got, nil
}
