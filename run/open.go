package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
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
		c.head.Live = r.config.Live
		r.locked(func() {
			if len(r.story) == 0 { // also if it is refused: the engine then tells of its closing
				r.notify(api.RunOpened, "")
			}
		})
		if err := r.open(ctx, c, args); err != nil {
			return err
		}
		c.show(r.reader.Whole(c.page, 1))
		return nil
	})
}

func (r *Run) open(ctx context.Context, c *call, args api.OpenArgs) error {
	if err := cmp.Or(CheckOpen(args), r.mayStep()); err != nil {
		return err
	}
	address := site.Parse(args.URL)
	if err := r.admit(c, address, true); err != nil {
		return err
	}
	var device chrome.Device
	var err error
	r.update(func() {
		r.dropQuestion()
		if args.Device != "" || args.Viewport != "" {
			r.setting.Device, r.setting.Viewport = strings.ToLower(args.Device), args.Viewport
		}
		device, _ = deviceOf(r.setting.Device, r.setting.Viewport)
		err = r.config.Journal.Set(r.setting)
	})
	r.awaitPicture(ctx)
	if err == nil {
		err = r.readyTab(ctx, device)
	}
	if err == nil {
		err = r.setStage(ctx, args)
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	shown := site.Redact(address.String())
	entry := journal.Step{Kind: journal.Open, Line: cmp.Or(fence.Clip(args.Caption, 300), "Opened "+shortAddress(shown)), Address: shown}
	return r.perform(ctx, c, deed{entry: entry, watch: &stepWatch{unjudged: true}, do: func(ctx context.Context) error { return r.navigate(ctx, address.String()) }})
}
