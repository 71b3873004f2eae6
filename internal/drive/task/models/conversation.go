package models

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/drive/task"
	"github.com/roombrowser/roombrowser/internal/front/tools"
)

type object = map[string]any

// A dialect is one API's route and wire format.
type dialect struct {
	path    string
	header  map[string]string
	request func(model, system string, offered []tools.Tool, history []any) object
	ours    func(task.Message) []any
	// theirs also returns the reply as it goes back to the model, with all that its server put in it.
	theirs func(body []byte) (reply task.Reply, echo []any, err error)
}

// errLateRefusal is a refusal in the body of a 200, from a gateway that had already sent its status.
var errLateRefusal = errors.New("the answer holds an error")

// model speaks the first of its dialects that its server has.
type model struct {
	access
	dialects []dialect
}

func (m *model) Begin(system string, offered []tools.Tool) task.Conversation {
	return &conversation{model: m, system: system, offered: offered}
}

type conversation struct {
	*model
	system  string
	offered []tools.Tool
	history []any
}

func (c *conversation) Send(ctx context.Context, message task.Message) (task.Reply, error) {
	reply, err := c.send(ctx, c.dialects[0], message)
	if len(c.dialects) > 1 && wrongRoute(err) {
		other, otherErr := c.send(ctx, c.dialects[1], message)
		if wrongRoute(otherErr) {
			return reply, err
		}
		c.dialects = c.dialects[1:]
		return other, otherErr
	}
	if err == nil {
		c.dialects = c.dialects[:1]
	}
	return reply, err
}

func (c *conversation) send(ctx context.Context, d dialect, message task.Message) (task.Reply, error) {
	history := slices.Concat(c.history, d.ours(message))
	request, err := json.Marshal(d.request(c.name, c.system, c.offered, history))
	if err != nil {
		return task.Reply{}, err
	}
	status, body, err := c.post(ctx, d, request)
	if err != nil {
		return task.Reply{}, fmt.Errorf("no answer from the model's API; check the network and %s: %w", c.urlVariable, err)
	}
	if status >= http.StatusBadRequest {
		return c.refusal(status, body)
	}
	reply, echo, err := d.theirs(body)
	switch {
	case errors.Is(err, errLateRefusal):
		return c.refusal(status, body)
	case err != nil:
		return task.Reply{}, fmt.Errorf("the answer is not one of a model's API; check %s: %w", c.urlVariable, err)
	case reply.Stop != task.Finished:
	case len(reply.Calls) == 0 && strings.TrimSpace(reply.Text) == "":
		reply.Stop = task.CutOff // an API would refuse it as part of the conversation
	default:
		c.history = slices.Concat(history, echo)
	}
	return reply, nil
}

// wrongRoute reports whether a server lacks the route that was asked, or sends this model to OpenAI's other one.
func wrongRoute(err error) bool {
	refusal, ok := errors.AsType[*task.ModelError](err)
	return ok && (slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}, refusal.Status) ||
		refusal.Status == http.StatusBadRequest && strings.Contains(strings.ToLower(refusal.Message), "responses"))
}

func dataURL(jpeg []byte) string {
	return "data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(jpeg)
}
