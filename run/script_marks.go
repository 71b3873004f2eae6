package run

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/png"
	"slices"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/picture"
	"github.com/roombrowser/roombrowser/internal/record/video"
	"github.com/roombrowser/roombrowser/view"
)

func (c *call) mark(ctx context.Context, args api.ScriptArgs) error {
	control, err := c.reveal(ctx, args)
	if err != nil {
		return err
	}
	c.stage.pin(pin{control, picture.Mark{Kind: args.Mark, Text: c.masks.hide(args.Text)}})
	line := "Look at the marked part" // a selector may name anything, masked parts too
	if _, bySelector := api.Selector(args.Control); !bySelector {
		line = "Look at " + quoted(control.Name)
	}
	return c.recordSight(ctx, cmp.Or(args.Caption, args.Text, line), args.Caption)
}

// reveal locates a control, and scrolls it to where a picture shows it.
func (c *call) reveal(ctx context.Context, args api.ScriptArgs) (view.Control, error) {
	control, err := c.named(ctx, args)
	if err != nil {
		return control, err
	}
	c.pictures.awaitFixed(ctx)
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	return control, control.Frame.Call(ctx, nil, "reveal", control.Handle)
}

// recordSight records a step that sends no input, with the page and its marks as they are now.
func (c *call) recordSight(ctx context.Context, line, caption string) error {
	tab, err := c.tabs.Need()
	if err != nil {
		return err
	}
	c.pictures.awaitFixed(ctx)
	marks, _, err := c.pinned(ctx, tab)
	if err != nil && !movedOn(err) {
		return err
	}
	if caption != "" || len(marks) > 0 {
		c.film.still(false)
		c.film.cue(video.Cue{Caption: caption, Marks: marks})
	}
	shot := c.pictures.shootStep(tab, nil)
	shot.pinned = marks
	return c.record(&attempt{entry: journal.Step{Kind: journal.Note, Line: fence.Clip(line, 300)}}, shot)
}

// pinned says where the marks are now, and where these further controls are.
func (c *call) pinned(ctx context.Context, tab *chrome.Tab, controls ...view.Control) (marks []picture.Mark, boxes []picture.Box, err error) {
	pins := c.stage.pinned()
	if len(pins)+len(controls) == 0 {
		return nil, nil, nil
	}
	further := len(controls)
	for _, p := range pins {
		controls = append(slices.Clip(controls), p.control)
	}
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	glance, err := c.reader.Glance(ctx, tab, controls...)
	for i, p := range pins {
		if p.mark.Box = glance.Boxes[further+i]; p.mark.Box.Width > 0 {
			marks = append(marks, p.mark)
		}
	}
	return marks, glance.Boxes[:further], err
}

// sharpPNG pictures the page for documentation, with its marks and masks.
func (c *call) sharpPNG(ctx context.Context, args api.ScriptArgs) ([]byte, error) {
	var of []view.Control
	var err error
	if args.Control == "" {
		_, err = c.look(ctx, glimpse)
	} else {
		of = make([]view.Control, 1)
		of[0], err = c.reveal(ctx, args)
	}
	if err != nil {
		return nil, err
	}
	c.pictures.awaitFixed(ctx)
	tab, err := c.tabs.Need()
	if err != nil {
		return nil, err
	}
	if !c.pages.isCleared(tab) {
		return nil, api.Errorf(api.Declined, "A sign-in page is never pictured.")
	}
	marks, boxes, err := c.pinned(ctx, tab, of...)
	if err != nil {
		return nil, err
	}
	scale := min(max(args.Scale, 1), 3)
	data, hidden, err := c.masks.enlarge(ctx, tab, "png", scale)
	if err != nil {
		return nil, err
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	img := picture.Resize(decoded, decoded.Bounds().Size())
	picture.Cover(img, hidden, scale)
	new(picture.Painter).Draw(img, marks, scale)
	area := img.Rect
	for _, b := range boxes {
		area = area.Intersect(image.Rect(int(b.X*scale+.5), int(b.Y*scale+.5), int((b.X+b.Width)*scale+.5), int((b.Y+b.Height)*scale+.5)))
	}
	if area.Empty() {
		return nil, api.Errorf(api.NoEffect, "That control takes no room on the screen.")
	}
	var file bytes.Buffer
	err = png.Encode(&file, img.SubImage(area))
	return file.Bytes(), err
}
