package run

import (
	"cmp"
	"context"

	"github.com/chromedp/cdproto/runtime"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

// maxValue is how many characters of an expression's value an answer holds, beside the page's changes.
const maxValue = 6000

// eval evaluates an expression in the page's own world.
func (c *call) eval(ctx context.Context, tab *chrome.Tab, a *attempt) error {
	if !c.owner.Policy.AllowEval {
		return api.Errorf(api.Declined, "eval is off. Use the other actions, or ask the person to start roombrowser with --allow-eval.")
	}
	value := "undefined"
	a.do = func(ctx context.Context) error {
		result, err := chrome.Do(ctx, tab, runtime.Evaluate, runtime.EvaluateParams{
			Expression: a.step.Typed(), ReturnByValue: new(true), AwaitPromise: new(true), UserGesture: new(true),
		})
		switch thrown := result.ExceptionDetails; {
		case err != nil:
			if chrome.Refused(err) { // it navigated, or its value is no JSON
				return nil
			}
			return err
		case thrown != nil && thrown.Exception != nil:
			return &api.Error{Code: api.BadInput, Reason: "The expression threw the error below.", Page: cmp.Or(thrown.Exception.Description, string(thrown.Exception.Value))}
		}
		value = cmp.Or(string(result.Result.Value), string(result.Result.UnserializableValue), value)
		return nil
	}
	if err := c.perform(ctx, a); err != nil {
		return err
	}
	c.lines = append(c.lines, fence.Line("Value: "+fence.Clip(c.secrets.inPageText(value)[0], maxValue)))
	return nil
}
