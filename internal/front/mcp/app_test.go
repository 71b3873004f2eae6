package mcp

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/roombrowser/roombrowser/internal/testkit/toolstest"
)

func asJSON(value any, err error) string {
	if err != nil {
		return err.Error()
	}
	text, _ := json.Marshal(value)
	return string(text)
}

var poll = map[string]any{"run": "r", "key": toolstest.AppKey}

func TestAClientWithoutAppsMeetsNothingOfOne(t *testing.T) {
	everyWay(t, func(t *testing.T, w way) {
		service := toolstest.InTurn(paused("q", nil))
		c := w.connect(t, service)
		met := asJSON(c.ListTools(t.Context(), mcp.ListToolsRequest{})) + asJSON(c.ListResources(t.Context(), mcp.ListResourcesRequest{})) +
			asJSON(callTool(t, c, "browser_act", pay), nil)
		for _, word := range []string{appTool, appURI, toolstest.AppKey} {
			if strings.Contains(met, word) {
				t.Errorf("it met %s", word)
			}
		}
		if _, err := c.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: appTool, Arguments: poll}}); err == nil || len(service.Args()) != 1 {
			t.Errorf("its call of %s was served: %v", appTool, service.Args())
		}
	})
}

func TestTheAppsKeyAndFramesAreInMetaAlone(t *testing.T) {
	everyWay(t, func(t *testing.T, w way) {
		w.declares.Extensions = map[string]any{appExtension: map[string]any{"mimeTypes": []string{appType}}}
		c := w.connect(t, toolstest.InTurn(ok, paused("q", nil), ok))
		if listed := asJSON(c.ListTools(t.Context(), mcp.ListToolsRequest{})); !strings.Contains(listed, `"resourceUri":"`+appURI) || !strings.Contains(listed, `"visibility":["app"]`) {
			t.Errorf("listed %s", listed)
		}
		const frame = "YSBmcmFtZQ=="
		for _, call := range []struct {
			tool      string
			arguments map[string]any
			secret    string
		}{{"browser_open", map[string]any{"url": "http://a.test"}, toolstest.AppKey}, {"browser_act", pay, toolstest.AppKey}, {appTool, poll, frame}} {
			got := callTool(t, c, call.tool, call.arguments)
			inMeta := strings.Contains(asJSON(got.Meta, nil), call.secret)
			if got.Meta = nil; !inMeta || strings.Contains(asJSON(got, nil), call.secret) {
				t.Errorf("%s: in _meta %v, and beside it %s", call.tool, inMeta, asJSON(got, nil))
			}
		}
	})
}
