package launch

import (
	"context"
	"slices"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
)

// quitWait is how long an interrupted plain Chrome gets to write its cookies.
const quitWait = 10 * time.Second

// Plain opens url in a visible Chrome that nothing drives, for a person to sign in, and returns
// once they have quit it. The end of ctx quits it for them. Options.Headless does not apply.
func Plain(ctx context.Context, o Options, url string) error {
	path, err := prepare(ctx, o)
	if err != nil {
		return err
	}
	FindDisplay() // without one, Chrome says so below
	cmd := command(path, slices.Concat(profileFlags(o.Profile), o.Args, []string{url}))
	p, err := spawn(cmd)
	if err != nil {
		return cannotStart(path, err.Error())
	}
	select {
	case <-p.done:
	case <-ctx.Done():
		interrupt(cmd.Process)
		defer time.AfterFunc(quitWait, p.Kill).Stop()
		<-p.done
		return nil
	}
	switch {
	case cmd.ProcessState.Success():
		return nil
	case p.lackedDisplay():
		return api.Errorf(api.BrowserGone, "There is no display here for Chrome's window. Sign in through the live view, or on another machine and carry it over with `roombrowser auth export` and `import`.")
	}
	return p.endedEarly(path)
}
