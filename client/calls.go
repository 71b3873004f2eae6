package client

import (
	"context"
	"net/http"
)

// Args are a tool's arguments under their own names, as a model gives them: Args{"action": "click", "element": 7}.
// So whatever an engine's tools take, this package can send.
type Args map[string]any

// Answer is what a call returns. A pause is no error: its Status is needs_human.
// Beside an *Error, the Answer holds what else the engine said, such as how far a batch came.
type Answer struct {
	Run    string `json:"run"`
	Status string `json:"status"` // ok, needs_human or error
	Pause  string `json:"pause"`  // its kind
	Harm   string `json:"harm"`
	Reason string `json:"reason"`
	Note   string `json:"note"`
	Live   string `json:"live"` // the watch-only link
	Done   int    `json:"done"` // of a batch: the steps that succeeded

	Page       string `json:"page"` // the site's text, in its fence
	Diff       bool   `json:"diff"` // Page holds only the lines that changed
	Gone       []int  `json:"gone"` // controls that no longer exist
	More       bool   `json:"more"` // the page has a further part
	Loading    bool   `json:"loading"`
	HTTPStatus int    `json:"http_status"`
	Dialog     string `json:"dialog"`
	Tabs       int    `json:"tabs"`
	Screenshot []byte `json:"screenshot"` // a JPEG

	Files  []string `json:"files"` // downloads, as paths in the workspace
	Closed []Closed `json:"closed"`
}

// Closed names what a closed run left, as paths in the workspace and as links that need no token.
type Closed struct {
	Run       string `json:"run"`
	Replay    string `json:"replay"`
	GIF       string `json:"gif"`
	Video     string `json:"video"`
	Procedure string `json:"procedure"`
	ReplayURL string `json:"replay_url"`
	GIFURL    string `json:"gif_url"`
}

// Run is an open run.
type Run struct {
	ID     string `json:"run"`
	Room   string `json:"room"`
	Origin string `json:"origin"`
	Pause  string `json:"pause"`
	Live   string `json:"live"`
}

// Open is browser_open.
func (c Client) Open(ctx context.Context, args Args) (Answer, error) {
	return c.tool(ctx, "open", args)
}

// View is browser_view.
func (c Client) View(ctx context.Context, args Args) (Answer, error) {
	return c.tool(ctx, "view", args)
}

// Find is browser_find.
func (c Client) Find(ctx context.Context, args Args) (Answer, error) {
	return c.tool(ctx, "find", args)
}

// Act is browser_act.
func (c Client) Act(ctx context.Context, args Args) (Answer, error) { return c.tool(ctx, "act", args) }

// Close is browser_close.
func (c Client) Close(ctx context.Context, args Args) (Answer, error) {
	return c.tool(ctx, "close", args)
}

func (c Client) tool(ctx context.Context, verb string, args Args) (answer Answer, err error) {
	if args == nil {
		args = Args{}
	}
	err = c.call(ctx, http.MethodPost, verb, args, &answer)
	return answer, err
}

// Runs lists the member's open runs, in every room.
func (c Client) Runs(ctx context.Context) ([]Run, error) {
	var list struct{ Runs []Run }
	err := c.call(ctx, http.MethodGet, "runs", nil, &list)
	return list.Runs, err
}
