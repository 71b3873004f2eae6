package act

import (
	"context"
	"math"
	"slices"

	"github.com/chromedp/cdproto/input"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/view"
)

const (
	dragMoves = 8 // of a straight drag: libraries follow the pointer, and begin only after it has travelled
	dragStart = 6 // pixels of the first move
	dragRest  = 4 // frames before the drop: a sortable list looks where the pointer is on a timer
)

func (p *Plan) aimDrop(ctx context.Context, reader *view.Reader) (err error) {
	var drop target
	switch path := p.step.Path; {
	case len(path) > 0:
		for at := range slices.Chunk(path, 2) {
			if err := inViewport(p.tab, "Every point of path", at[0], at[len(at)-1]); err != nil {
				return err
			}
		}
		drop, err = aimPixel(ctx, p.tab, reader, path[len(path)-2], path[len(path)-1])
	case p.step.To > 0:
		drop, err = aimNumber(ctx, p.tab, reader, p.step.To, needs{})
	default:
		drop, err = aimPixel(ctx, p.tab, reader, *p.step.X, *p.step.Y)
	}
	p.To, p.end, p.Evidence.Drop = drop.control(p.step.To), drop.Point, drop.Evidence
	return err
}

// carry sends an event of HTML drag and drop, which the operating system would.
func (m mouse) carry(kind input.DispatchDragEventType, at point, load *input.DragData) *chrome.Reply {
	return chrome.Start(m.tab.Session(), input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: at.X, Y: at.Y, Data: load, Modifiers: m.modifiers})
}

// dragging is a drag under way.
type dragging struct {
	mouse
	at    point
	begun chan *input.DragData
	load  *input.DragData // once the page has made it HTML drag and drop
}

func (p *Plan) drag(ctx context.Context) error {
	s := p.tab.Session()
	d := &dragging{mouse: p.mouse(), at: p.at, begun: make(chan *input.DragData, 1)}
	defer chrome.On(s, input.DragIntercepted, func(e input.EventDragIntercepted) { offer(d.begun, e.Data) })()
	chrome.Send(s, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	defer chrome.Send(s, input.SetInterceptDrags, input.SetInterceptDragsParams{})
	defer hold(p.tab, d.modifiers)()

	d.moveTo(d.at, "none")
	d.setButton(d.at, "left", true, 1)
	err := p.travel(ctx, d)
	if d.load != nil {
		d.carry(map[bool]input.DispatchDragEventType{true: "drop", false: "dragCancel"}[err == nil], d.at, d.load)
	}
	released := d.setButton(d.at, "left", false, 1)
	if err != nil {
		return err
	}
	return p.tab.Await(ctx, released, nil)
}

// travel takes the pressed pointer to where the drag ends.
func (p *Plan) travel(ctx context.Context, d *dragging) error {
	corners := []point{p.end}
	if path := p.step.Path; len(path) > 0 {
		corners = nil
		for at := range slices.Chunk(path[2:], 2) {
			corners = append(corners, point{at[0] / p.scale, at[1] / p.scale})
		}
	} else if p.step.To > 0 {
		if err := d.move(ctx, point{d.at.X + dragStart, d.at.Y + dragStart}); err != nil {
			return err
		}
		end, err := ask(ctx, p.To.Frame, "dropPoint", p.To.Handle, p.Control.Handle) // only now, since it may have to be scrolled to
		if err == nil {
			corners[0], err = outOfFrames(ctx, p.To.Frame, end.Point)
		}
		if err != nil {
			return err
		}
	}
	for _, at := range route(d.at, corners) {
		if err := d.move(ctx, at); err != nil {
			return err
		}
	}
	for range dragRest {
		if err := p.tab.Main().Call(ctx, nil, "nextFrame"); err != nil {
			return err
		}
		if err := d.move(ctx, d.at); err != nil {
			return err
		}
	}
	return nil
}

// route lists the points of the straight lines from one corner to the next, the corners among them.
func route(from point, corners []point) (points []point) {
	along := func(to point, part float64) point {
		return point{from.X + (to.X-from.X)*part, from.Y + (to.Y-from.Y)*part}
	}
	moves := max(dragMoves/len(corners), 1)
	if far := math.Hypot(corners[0].X-from.X, corners[0].Y-from.Y); far > dragStart*float64(moves) {
		points = append(points, along(corners[0], dragStart/far))
	}
	for _, corner := range corners {
		for n := 1; n < moves; n++ {
			points = append(points, along(corner, float64(n)/float64(moves)))
		}
		points, from = append(points, corner), corner
	}
	return points
}

func (d *dragging) move(ctx context.Context, to point) error {
	if d.load == nil && len(d.begun) > 0 {
		d.load = <-d.begun
		d.carry("dragEnter", d.at, d.load)
	}
	if d.at = to; d.load == nil {
		return d.tab.Await(ctx, d.moveTo(to, "left"), nil)
	}
	if err := d.tab.Await(ctx, d.carry("dragOver", to, d.load), nil); err != nil {
		return err
	}
	return d.tab.Main().Call(ctx, nil, "nextFrame") // Chrome paces the mouse by frames, but not these
}
