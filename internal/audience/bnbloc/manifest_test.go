package bnbloc

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/front/tools"
)

const manifestPath = "../../../package.json"

var update = flag.Bool("update", false, "write the tool list and the version into package.json")

// manifest has every field that bnbloc knows. It rejects any other.
type manifest struct {
	Kind        string `json:"kind"`
	Contract    string `json:"contract"`
	Runtime     string `json:"runtime"`
	Name        string `json:"name"`
	Version     string `json:"version"`
	Publisher   string `json:"publisher"`
	Description string `json:"description"`
	MCP         struct {
		Credentials string `json:"credentials"`
		Stdio       struct {
			Args         []string `json:"args"`
			Placement    string   `json:"placement"`
			PrivatePaths []string `json:"privatePaths"`
		} `json:"stdio"`
		Tools []manifestTool `json:"tools"`
	} `json:"mcp"`
	Settings []struct {
		Key     string   `json:"key"`
		Label   string   `json:"label"`
		Type    string   `json:"type"`
		Scope   string   `json:"scope"`
		Help    string   `json:"help,omitempty"`
		Default any      `json:"default,omitempty"`
		Options []string `json:"options,omitempty"`
		Deliver struct {
			Env string `json:"env"`
		} `json:"deliver"`
	} `json:"settings"`
}

type manifestTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

func readManifest(t *testing.T) (m manifest) {
	t.Helper()
	data, err := os.ReadFile(manifestPath)
	if err != nil {
		t.Fatal(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&m); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestManifestHasTheRealToolsAndVersion(t *testing.T) {
	got, want := readManifest(t), readManifest(t)
	want.Version, want.MCP.Tools = api.Version, nil
	for _, tool := range tools.All() {
		want.MCP.Tools = append(want.MCP.Tools, manifestTool{tool.Name(), tool.Description})
	}
	if *update {
		var data bytes.Buffer
		encoder := json.NewEncoder(&data)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(want); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(manifestPath, data.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		got = readManifest(t)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("package.json is stale. Run: go test ./internal/audience/bnbloc -run Manifest -update\n%s", diff)
	}
}

func TestManifestKeepsBnblocsRules(t *testing.T) {
	m := readManifest(t)
	stdio := m.MCP.Stdio
	rules := map[string]bool{
		"kind":         m.Kind == "bnbloc.mcp.package/v1",
		"contract":     m.Contract == "bnbloc.mcp.contract/v1",
		"runtime":      m.Runtime == "stdio",
		"name":         regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`).MatchString(m.Name),
		"version":      regexp.MustCompile(`^\d+\.\d+\.\d+(-[\w.-]+)?$`).MatchString(m.Version),
		"publisher":    strings.TrimSpace(m.Publisher) != "",
		"credentials":  m.MCP.Credentials == "room",
		"args":         slices.Equal(stdio.Args, []string{"mcp"}),
		"placement":    stdio.Placement == "host",
		"privatePaths": len(stdio.PrivatePaths) > 0 && len(stdio.PrivatePaths) <= 8,
	}
	for _, tool := range m.MCP.Tools {
		rules[tool.Name] = utf8.RuneCountInString(tool.Description) <= 1024
	}
	for _, s := range m.Settings {
		rules[s.Key] = s.Label != "" && s.Scope != "" && strings.HasPrefix(s.Deliver.Env, "ROOMBROWSER_") &&
			slices.Contains([]string{"text", "secret", "url", "number", "boolean", "choice", "path", "lines"}, s.Type) &&
			(s.Type != "path" || s.Scope == "member") && (s.Type == "choice") == (len(s.Options) > 0)
	}
	for name, kept := range rules {
		if !kept {
			t.Errorf("bnbloc would reject %s", name)
		}
	}
}
