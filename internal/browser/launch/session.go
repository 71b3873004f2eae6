package launch

import (
	"context"
	"runtime"

	"github.com/chromedp/cdproto"
)

// Chrome drops session cookies at two moments, and a sign-in must outlast both.
//
// At its start, unless --restore-last-session is given.
//
// When its last window closes, as it does after every run, unless the setting "Continue where you
// left off" is on. On macOS that never happens. On Windows Chrome undoes that setting if another
// program makes it, so there we keep a window open.
var (
	continuesSession = runtime.GOOS != "darwin" && runtime.GOOS != "windows"
	keepsWindow      = runtime.GOOS == "windows"
)

// continueSession is the value of session.restore_on_startup for that setting.
const continueSession = 1

// keepWindow opens a minimised window that no run uses.
func (p *Process) keepWindow(ctx context.Context) error {
	_, err := p.call(ctx, cdproto.Message{
		Method: "Target.createTarget",
		Params: []byte(`{"url":"about:blank","newWindow":true,"background":true,"windowState":"minimized"}`),
	})
	return err
}
