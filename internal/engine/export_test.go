package engine

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

// CountTabs asks the Chrome of who how many tabs it has, whatever the engine believes.
func (e *Engine) CountTabs(ctx context.Context, who api.Caller) (tabs int, err error) {
	err = e.browsers.with(ctx, who, func(b *chrome.Browser) error {
		found, err := cdp.Call(ctx, b.Session(), target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: "page"}}})
		tabs = len(found.TargetInfos)
		return err
	})
	return tabs, err
}
