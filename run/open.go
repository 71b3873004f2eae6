package run

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/consent"
	"github.com/roombrowser/roombrowser/internal/judge/site"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/video"
)

var errBadAddress = api.Errorf(api.BadInput, "Give a whole http or https address, such as https://example.com. No other kind can be opened.")

// CheckOpen says what is wrong with the arguments of browser_open, if anything.
func CheckOpen(args api.OpenArgs) error {
	if site.Parse(args.URL) == nil {
		return errBadAddress
	}
	_, err := deviceOf(args.Device, args.Viewport)
	if err == nil && args.Video && args.Stage == nil { // a player has looked for itself
		_, err = video.FindFFmpeg()
	}
	return err
}

func deviceOf(name, viewport string) (chrome.Device, error) {
	i := slices.IndexFunc(chrome.Devices, func(d chrome.Device) bool { return strings.EqualFold(d.Name, cmp.Or(name, chrome.Desktop.Name)) })
	if i < 0 {
		return chrome.Device{}, api.Errorf(api.BadInput, "Unknown device %.40q. Use desktop, phone or tablet.", name)
	}
	device := chrome.Devices[i]
	if viewport == "" {
		return device, nil
	}
	const smallest, largest = 100, 4096
	_, err := fmt.Sscanf(viewport, "%dx%d", &device.Width, &device.Height)
	if err != nil || min(device.Width, device.Height) < smallest || max(device.Width, device.Height) > largest {
		return chrome.Device{}, api.Errorf(api.BadInput, "A viewport is written 1440x900, with each side from %d to %d.", smallest, largest)
	}
	return device, nil
}

// Open sends the run to an address, and gives it a tab if it has none.
func (r *Run) Open(ctx context.Context, who api.Caller, args api.OpenArgs) api.Answer {
	return r.serve(ctx, who, func(ctx context.Context, c *call) error {
		c.head.Live, c.confirmed = r.config.Live, true // it has no such argument, so the call's own repeat must do
		if r.steps.count() == 0 {                      // also if it is refused: the engine then tells of its closing
			r.steps.notify(api.Event{Type: api.RunOpened})
		}
		if err := c.open(ctx, args); err != nil {
			return err
		}
		c.show(r.reader.Arrival(c.page))
		return nil
	})
}

func (c *call) open(ctx context.Context, args api.OpenArgs) error {
	if err := cmp.Or(CheckOpen(args), c.mayStep()); err != nil {
		return err
	}
	address := site.Parse(args.URL)
	if err := c.admit(address); err != nil {
		return err
	}
	c.questions.apply(consent.Moved{Away: true})
	var err error
	if args.Device != "" || args.Viewport != "" {
		err = c.settings.change(func(s *journal.Setting) { s.Device, s.Viewport = strings.ToLower(args.Device), args.Viewport })
	}
	c.pictures.awaitFixed(ctx)
	if err == nil {
		err = c.tabs.Ready(ctx, c.settings.device())
	}
	if err == nil {
		err = c.setStage(ctx, args)
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	shown := site.Redact(address.String())
	entry := journal.Step{Kind: journal.Open, Line: cmp.Or(fence.Clip(args.Caption, 300), "Opened "+shortAddress(shown)), Address: shown}
	return c.perform(ctx, loading(entry, func(ctx context.Context) error { return c.tabs.Navigate(ctx, address.String()) }))
}

// admit adds the site of an address that the agent names itself. Under the strict guard a further one needs the owner.
func (c *call) admit(address *url.URL) error {
	switch {
	case address == nil:
		return errBadAddress
	case c.sites.isBlocked(address):
		return errBlockedSite
	}
	name := c.sites.foreign(address.String())
	if name != "" && c.owner.Policy.Strict && len(c.settings.now().Sites) > 0 {
		k := leavingCard(name)
		k.Control = "Open " + shortAddress(site.Redact(address.String()))
		return c.questions.judged(k, c.word()).err
	}
	c.sites.add(name)
	return nil
}
