// Package desktop keeps a visible Chrome from taking the keyboard from the person's own work.
//
// It speaks to X11, whose window managers mostly give the focus to any program that asks. Wayland and Windows refuse by themselves.
package desktop

import (
	"encoding/binary"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// keepFor covers what a page does in answer to a command. After it the person can click into Chrome again.
const keepFor = time.Second

// Focus watches the windows of one Chrome.
type Focus struct {
	x    *xgb.Conn
	root xproto.Window
	pid  uint32
	ours bool

	activeWindow, clientList, windowPID xproto.Atom

	mu     sync.Mutex
	work   xproto.Window   // the window that is to keep the focus; 0 between commands
	barred []xproto.Window // Chrome's that take no focus meanwhile
	until  time.Time
	timer  *time.Timer
}

var quiet sync.Once

// Watch returns nil where there is no X11 desktop. Only the windows of a Chrome of ours are barred from the focus,
// since after our crash another's would stay so. From those it is taken back.
func Watch(pid int, ours bool) *Focus {
	if os.Getenv("DISPLAY") == "" {
		return nil
	}
	quiet.Do(func() { xgb.Logger.SetOutput(io.Discard) })
	x, err := xgb.NewConn()
	if err != nil {
		return nil
	}
	f := &Focus{x: x, root: xproto.Setup(x).DefaultScreen(x).Root, pid: uint32(pid), ours: ours}
	for name, atom := range map[string]*xproto.Atom{"_NET_ACTIVE_WINDOW": &f.activeWindow, "_NET_CLIENT_LIST": &f.clientList, "_NET_WM_PID": &f.windowPID} {
		if reply, _ := xproto.InternAtom(x, false, uint16(len(name)), name).Reply(); reply != nil {
			*atom = reply.Atom
		}
	}
	xproto.ChangeWindowAttributes(x, f.root, xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange})
	go f.listen()
	return f
}

// Keep leaves the focus where it is for a moment. It returns once the desktop knows.
func (f *Focus) Keep() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.until = time.Now().Add(keepFor)
	if f.work = f.active(); f.work == 0 {
		return
	}
	if f.timer == nil {
		f.timer = time.AfterFunc(keepFor, f.release)
	}
	if !f.ours {
		return
	}
	for _, id := range f.numbers(f.root, f.clientList) {
		if window := xproto.Window(id); window != f.work && !slices.Contains(f.barred, window) && f.isChromes(window) {
			f.barred = append(f.barred, window)
			_ = f.setTakesFocus(window, 0).Check() // it may have closed
		}
	}
}

func (f *Focus) release() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if left := time.Until(f.until); left > 0 {
		f.timer.Reset(left)
		return
	}
	for _, window := range f.barred {
		_ = f.setTakesFocus(window, 1).Check()
	}
	f.work, f.barred, f.timer = 0, nil, nil
}

// setTakesFocus sets the input field of the window's WM_HINTS, which Chrome itself leaves unset.
func (f *Focus) setTakesFocus(window xproto.Window, takes uint32) xproto.ChangePropertyCookie {
	const inputHint = 1
	hints, _ := binary.Append(nil, binary.LittleEndian, [9]uint32{inputHint, takes})
	return xproto.ChangePropertyChecked(f.x, xproto.PropModeReplace, window, xproto.AtomWmHints, xproto.AtomWmHints, 32, 9, hints)
}

// listen gives the focus back when a window that was not barred, such as a new popup, has taken it.
func (f *Focus) listen() {
	for {
		event, err := f.x.WaitForEvent()
		if event == nil && err == nil {
			return
		}
		if changed, ok := event.(xproto.PropertyNotifyEvent); ok && changed.Atom == f.activeWindow {
			f.giveBack()
		}
	}
}

func (f *Focus) giveBack() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.work == 0 {
		return
	}
	switch now := f.active(); {
	case now == 0 || now == f.work:
	case !f.isChromes(now):
		f.work = now // the person has moved on
	case !f.ours || !f.isChromes(f.work): // whoever works in our Chrome wants its popups too
		const fromPager = 2
		ask := xproto.ClientMessageEvent{Format: 32, Window: f.work, Type: f.activeWindow, Data: xproto.ClientMessageDataUnionData32New([]uint32{fromPager, 0, 0, 0, 0})}
		xproto.SendEvent(f.x, false, f.root, xproto.EventMaskSubstructureRedirect|xproto.EventMaskSubstructureNotify, string(ask.Bytes()))
	}
}

func (f *Focus) active() xproto.Window {
	if ids := f.numbers(f.root, f.activeWindow); len(ids) > 0 {
		return xproto.Window(ids[0])
	}
	return 0
}

func (f *Focus) isChromes(window xproto.Window) bool {
	return slices.Equal(f.numbers(window, f.windowPID), []uint32{f.pid})
}

// numbers reads a property that is a list of them. A window that has gone has none.
func (f *Focus) numbers(window xproto.Window, property xproto.Atom) []uint32 {
	const most = 4096
	reply, _ := xproto.GetProperty(f.x, false, window, property, xproto.AtomAny, 0, most).Reply()
	if reply == nil {
		return nil
	}
	numbers := make([]uint32, len(reply.Value)/4)
	_, _ = binary.Decode(reply.Value, binary.LittleEndian, numbers)
	return numbers
}

// Close ends the watch.
func (f *Focus) Close() { f.x.Close() }
