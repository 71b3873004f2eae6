package procedure

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

const start = "name: job\nsteps:\n  - open: https://example.com\n"

var anywhere = cmpopts.IgnoreFields(Step{}, "At")

type fataler interface{ Fatal(...any) }

func write(t fataler, dir, name, content string) string {
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, content string, set map[string]string) *Procedure {
	t.Helper()
	p, err := Load(write(t, t.TempDir(), "job.yaml", content), set)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func refusal(t *testing.T, path string) string {
	t.Helper()
	_, err := Load(path, nil)
	if _, ok := errors.AsType[Problems](err); !ok {
		t.Fatalf("Load gave %v, want problems", err)
	}
	return err.Error()
}

const sample = `name: café
purpose: Export one month's invoices
device: phone
viewport: 1440x900
vars:
  année: 007
steps:
  - mask: css=#salary
  - open: https://billing.example.com
  - type: Month
    text: ${année}
  - double_click: Export
    caption: Press Export
    timeout: 1.5s
  - back:
  - annotate: Total
    text: |
      two
      lines
  - blackout: true
  - screenshot: home
    scale: 2
`

func TestLoad(t *testing.T) {
	step := func(s Step) Step { s.Timeout = DefaultTimeout; return s }
	want := &Procedure{Name: "café", Purpose: "Export one month's invoices", Device: "phone", Viewport: "1440x900", Steps: []Step{
		step(Step{Action: Mask, Value: "css=#salary"}),
		step(Step{Action: Open, Value: "https://billing.example.com"}),
		step(Step{Action: api.Type, Control: "Month", Text: new("007")}),
		{Action: api.DoubleClick, Control: "Export", Caption: "Press Export", Timeout: 1500 * time.Millisecond},
		step(Step{Action: api.Back}),
		step(Step{Action: Annotate, Control: "Total", Text: new("two\nlines\n")}),
		step(Step{Action: Blackout, On: true}),
		step(Step{Action: Screenshot, Value: "home.png", Scale: 2}),
	}}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for name, content := range map[string]string{
		"clean":       sample,
		"Windows":     "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"UTF-16":      utf16,
		"empty lines": "\n" + strings.ReplaceAll(sample, "\n  - ", "\n\n \t\n  - "),
		"document":    "%YAML 1.2\n---\n" + sample + "...\n",
		"decomposed":  strings.Replace(sample, "${année}", "${anne\u0301e}", 1),
		"pasted":      "```yaml\n" + strings.NewReplacer(": ", ":\u00a0", "  - ", "\u00a0 -\u00a0").Replace(sample) + "```\n",
		"bare action": strings.Replace(sample, "back:", "back", 1),
		"letter case": strings.NewReplacer("steps", "Steps", "double_click", "Double-Click", "phone", "Phone", "true", "TRUE",
			"css=", "CSS=", "1.5s", "1.5 S", "${année}", "${Année}", "0x9", "0 X 9").Replace(sample),
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(want, load(t, content, nil), anywhere); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestValuesAreTextAsTyped(t *testing.T) {
	for _, typed := range []string{"007", "no", "null", "~", "1e3", "0x1F", "1_000", "1.50", "+1", ".inf", "2026-11-01", "12:30", "True", "a\tb", "五月", "$5", "a#b"} {
		if got := *load(t, start+"  - type: Month\n    text: "+typed+"\n", nil).Steps[1].Text; got != typed {
			t.Errorf("%q was read as %q", typed, got)
		}
	}
}

func TestVariables(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "parts/greet.yaml", "vars: {a: unused, d: default}\nsteps:\n  - note: ${a} ${d}\n")
	p, err := Load(write(t, dir, "job.yaml", start+`  - note: ${a} ${b} $${a}
  - set:
      a: ${a}${a}
  - include: parts\greet.yaml
vars:
  a: x
  b: replaced
`), map[string]string{"B": "${a}"})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := []string{p.Steps[1].Value, p.Steps[3].Value}, []string{"x ${a} ${a}", "xx default"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, err := Load(filepath.Join(dir, "job.yaml"), map[string]string{"bb": ""}); err == nil || !strings.Contains(err.Error(), `Did you mean "b"?`) {
		t.Errorf("a misspelt --set gave %v", err)
	}
}

func TestEveryProblemIsListedWithItsLine(t *testing.T) {
	t.Setenv("SHELL_ONLY", "set")
	cases := [][2]string{
		{"  - clik: Save", `Did you mean "click"?`},
		{"  - click Save", `Write "click: "`},
		{"  - sleep: soon", "a duration"},
		{"  - sleep: 5", "with its unit"},
		{"  - press: ${SHELL_ONLY}", "no variable"},
		{"  - press: ${mnth}", `Did you mean "month"?`},
		{"  - press: ${month", "never closed"},
		{"  - type: Month", "needs text"},
		{"  - {click: Save, captoin: Hi}", `Did you mean "caption"?`},
		{"  - {click: Save, hover: Save}", "one action"},
		{"  - {click: Save, Click: Other}", "already given"},
		{"  - {click: Pay, confirmed: true}", "cannot approve"},
		{"  - click: #save", "in quotes"},
		{"  - click: [Save]", "in quotes"},
		{"  - {click: , x: 1}", "both x and y"},
		{"  - drag: Card", "either to"},
		{"  - drag:", "needs a control, or path"},
		{"  - {drag: Card, path: [1, 2, 3, 4]}", "in place of a control"},
		{"  - {drag: , path: [1, 2, 3]}", "not 3 numbers"},
		{"  - {drag: , path: [1, 2, 3, left]}", `not "left"`},
		{"  - {click: Photo, key: Enter}", "keys to hold"},
		{"  - {upload: Photo, files: []}", "needs file"},
		{"  - scroll: dwon", `Did you mean "down"?`},
		{"  - text: Hello", "no action"},
		{"  - back: twice", "no value"},
		{"  - assert:", "url or absent"},
		{"  - open: file:///etc/hosts", "http://"},
		{"  - open: https://me:hunter2@example.com", "password does not belong"},
		{"  - {sign_in: 'https://example.com', password: hunter2}", "password does not belong"},
		{"  - {sign_in: 'https://example.com', user: me, password_env: hunter2}", "_PASSWORD"},
		{"  - {sign_in: 'https://example.com', user: me}", "both user and password_env"},
		{"  - screenshot: ../up.png", "bare file name"},
		{"  - {screenshot: a.png, scale: 4}", "1 to 3"},
		{"  - include: missing.yaml", "cannot include"},
		{"  - include: job.yaml", "cycle"},
		{"devise: phone", `Did you mean "device"?`},
		{"viewport: wide", "1440x900"},
	}
	content := "vars: {month: May}\n" + start
	for _, c := range cases {
		content += c[0] + "\n"
	}
	got := refusal(t, write(t, t.TempDir(), "job.yaml", content))
	lines := strings.Split(got, "\n")
	if len(lines) != len(cases) || strings.Contains(got, "hunter2") {
		t.Fatalf("want %d problems and no password:\n%s", len(cases), got)
	}
	for i, c := range cases {
		if !strings.Contains(lines[i], fmt.Sprintf("job.yaml:%d: ", i+5)) || !strings.Contains(lines[i], c[1]) {
			t.Errorf("%s: got %s, want line %d and %s", c[0], lines[i], i+5, c[1])
		}
	}
}

func TestFilesThatAreRefusedWhole(t *testing.T) {
	var bomb, doubling, stairs strings.Builder
	bomb.WriteString(start + "vars:\n  a0: &a0 [x, x]\n")
	doubling.WriteString("vars: {a: x}\n" + start)
	for i := range 60 {
		fmt.Fprintf(&bomb, "  a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i)
		doubling.WriteString("  - set:\n      a: ${a}${a}\n")
		fmt.Fprintf(&stairs, "%*sa:\n", i, "")
	}
	for name, c := range map[string][2]string{
		"empty":         {"", `"name:" and "steps:"`},
		"no steps":      {"name: job\n", "needs steps"},
		"no page":       {"name: job\nsteps:\n  - click: Save\n", "before any page"},
		"path as name":  {strings.Replace(start, "job", "../job", 1), "cannot name its files"},
		"newer":         {"version: 2\n" + start, "Upgrade"},
		"tabs":          {start + "\t- click: Save\n", "job.yaml:4: this line is indented with a tab"},
		"Latin-1":       {start + "  - click: caf\xe9\n", "job.yaml:4: this is not UTF-8"},
		"syntax":        {start + "  - note: a: b\n", "job.yaml:4: this is not YAML"},
		"two documents": {start + "---\n" + start, "second YAML document"},
		"large":         {start + strings.Repeat("#", MaxBytes), "at most 1 MB"},
		"long":          {start + strings.Repeat("  - back:\n", MaxSteps), "at most 1000 steps"},
		"very long":     {start + strings.Repeat("  - back:\n", 50*MaxSteps), "at most 1000 steps"},
		"brackets":      {"a: " + strings.Repeat("[", 100_000), "nested"},
		"dashes":        {strings.Repeat("- ", 100_000), "nested"},
		"stairs":        {stairs.String(), "nested"},
		"alias bomb":    {bomb.String(), "takes text"},
		"variable bomb": {doubling.String(), "longer than"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := refusal(t, write(t, t.TempDir(), "job.yaml", c[0])); !strings.Contains(got, c[1]) {
				t.Errorf("got %.300s, want %s", got, c[1])
			}
		})
	}
}

func TestIncludesCountTowardTheLimits(t *testing.T) {
	dir := t.TempDir()
	for i := range 30 {
		write(t, dir, fmt.Sprint(i, ".yaml"), fmt.Sprintf("steps:\n  - include: %d.yaml\n  - include: %[1]d.yaml\n", i+1))
	}
	write(t, dir, "30.yaml", "steps: [back]\n")
	if got := refusal(t, write(t, dir, "job.yaml", start+"  - include: 0.yaml\n")); !strings.Contains(got, "includes counted") {
		t.Error(got)
	}
	if got := len(load(t, start+strings.Repeat("  - back:\n", MaxSteps-1), nil).Steps); got != MaxSteps {
		t.Errorf("a procedure at the limit has %d steps", got)
	}
}

func TestAnyFileGivesAProcedureOrProblems(t *testing.T) {
	dir := t.TempDir()
	pieces := rapid.SampledFrom([]string{"\n", "  ", "- ", ": ", ":", "click", "set", "text", "steps", "&a ", "*a", "!!str ", "!", "? ", "|", ">",
		"[", "]", "{", "}", ",", `"`, "'", `\`, "#", "${", "\t", "---", "...", "%", "<<", "é"})
	propertytest.Check(t, func(t *rapid.T) {
		at := rapid.IntRange(0, len(sample)).Draw(t, "at")
		content := sample[:at] + strings.Join(rapid.SliceOfN(pieces, 1, 12).Draw(t, "pieces"), "") + sample[at:rapid.IntRange(at, len(sample)).Draw(t, "end")]
		p, err := Load(write(t, dir, "job.yaml", content), nil)
		if problems, _ := errors.AsType[Problems](err); (p == nil) == (len(problems) == 0) {
			t.Fatalf("got %v and %v", p, err)
		}
	})
}

func TestAMissingFileIsNotAProblemOfItsLines(t *testing.T) {
	if _, err := Load(filepath.Join(t.TempDir(), "none.yaml"), nil); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
}

func TestEveryActionOfTheToolIsAStep(t *testing.T) {
	for _, name := range api.Actions() {
		if actionNamed(name) == nil {
			t.Errorf("a run that used %s could not be played", name)
		}
	}
}

var update = flag.Bool("update", false, "write the published schema anew")

func TestPublishedSchemaMatchesTheCode(t *testing.T) {
	const path = "../../../docs/procedure.schema.json"
	if *update {
		write(t, ".", path, string(Schema()))
	}
	if published, err := os.ReadFile(path); err != nil || !bytes.Equal(published, Schema()) {
		t.Errorf("%s is out of date (%v). Run this test with -update.", path, err)
	}
}

func BenchmarkLoadLongest(b *testing.B) {
	path := write(b, b.TempDir(), "job.yaml", start+strings.Repeat("  - type: Month\n    text: "+strings.Repeat("x", 1000)+"\n", MaxSteps-1))
	for b.Loop() {
		if _, err := Load(path, nil); err != nil {
			b.Fatal(err)
		}
	}
}

func TestAControlThatYAMLTakesForACommentIsNotTheFocus(t *testing.T) {
	_, err := Load(write(t, t.TempDir(), "job.yaml", start+"  - type: #month\n    text: May\n"), nil)
	if err == nil || !strings.Contains(err.Error(), "starts a comment") {
		t.Errorf("got %v", err)
	}
}
