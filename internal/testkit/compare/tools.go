package main

import "regexp"

type arguments = map[string]any

// A request is one call of an MCP tool.
type request struct {
	name string
	arguments
}

// A tool says how one MCP server is started and asked for each step. In its commands and variables,
// $CHROME is the browser and $SCRATCH an empty folder.
type tool struct {
	name    string
	command []string
	env     []string
	cleanup []string // a command that ends what outlives the server

	reference *regexp.Regexp // finds what a control is called by, in its line
	run       *regexp.Regexp // finds the id that later calls must carry as run, if they must
	open      func(url string) request
	click     func(reference string) request
	fill      func(reference, text string) request
	read      request
	close     request
}

// tools gives each the arguments with which it shows a step's effect in the fewest calls.
func tools() []tool {
	return []tool{
		{
			name:      "roombrowser",
			command:   []string{"roombrowser", "mcp", "--headless", "--chrome", "$CHROME"},
			env:       []string{"ROOMBROWSER_HOME=$SCRATCH/home", "ROOMBROWSER_WORKSPACE=$SCRATCH"},
			cleanup:   []string{"roombrowser", "stop"},
			reference: regexp.MustCompile(`^\[(\d+)\]`),
			run:       regexp.MustCompile(`"run":"(\w+)"`),
			open:      func(url string) request { return request{"browser_open", arguments{"url": url}} },
			click:     func(ref string) request { return request{"browser_act", arguments{"action": "click", "element": ref}} },
			fill: func(ref, text string) request {
				return request{"browser_act", arguments{"action": "type", "element": ref, "text": text}}
			},
			read:  request{"browser_view", arguments{}},
			close: request{"browser_close", arguments{}},
		},
		{
			name:      "agent-browser",
			command:   []string{"agent-browser", "mcp"},
			env:       []string{"AGENT_BROWSER_EXECUTABLE_PATH=$CHROME", "AGENT_BROWSER_SOCKET_DIR=$SCRATCH", "AGENT_BROWSER_SESSION=compare"},
			reference: regexp.MustCompile(`ref=(\w+)`),
			open:      func(url string) request { return request{"agent_browser_open", arguments{"url": url}} },
			click:     func(ref string) request { return request{"agent_browser_click", arguments{"selector": "@" + ref}} },
			fill: func(ref, text string) request {
				return request{"agent_browser_fill", arguments{"selector": "@" + ref, "text": text}}
			},
			read:  request{"agent_browser_snapshot", arguments{"interactive": false}}, // or it leaves out the text
			close: request{"agent_browser_close", arguments{}},
		},
		{
			name: "Chrome DevTools MCP",
			command: []string{
				"chrome-devtools-mcp", "--headless", "--isolated", "--executable-path", "$CHROME", "--viewport", "1280x800",
				"--no-usage-statistics", "--no-performance-crux",
			},
			env:       []string{"CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1"},
			reference: regexp.MustCompile(`uid=(\w+)`),
			open:      func(url string) request { return request{"navigate_page", arguments{"pageId": 1, "url": url}} },
			click: func(ref string) request {
				return request{"click", arguments{"pageId": 1, "uid": ref, "includeSnapshot": true}}
			},
			fill: func(ref, text string) request {
				return request{"fill", arguments{"pageId": 1, "uid": ref, "value": text, "includeSnapshot": true}}
			},
			read: request{"take_snapshot", arguments{"pageId": 1}},
		},
		playwright("Playwright MCP"),
		playwright("Playwright MCP, `--timeout-settle 0`", "--timeout-settle", "0"),
	}
}

func playwright(name string, flags ...string) tool {
	return tool{
		name:      name,
		command:   append([]string{"playwright-mcp", "--headless", "--isolated", "--executable-path", "$CHROME", "--viewport-size", "1280x800"}, flags...),
		reference: regexp.MustCompile(`ref=(\w+)`),
		open:      func(url string) request { return request{"browser_navigate", arguments{"url": url}} },
		click:     func(ref string) request { return request{"browser_click", arguments{"target": ref}} },
		fill:      func(ref, text string) request { return request{"browser_type", arguments{"target": ref, "text": text}} },
		read:      request{"browser_snapshot", arguments{}},
		close:     request{"browser_close", arguments{}},
	}
}
