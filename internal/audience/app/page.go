package app

import (
	"embed"
	"encoding/base64"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"sync"

	"github.com/roombrowser/roombrowser/internal/audience/live"
)

//go:embed page/*.js page/*.css
var ownFiles embed.FS

// Page is the App: the live view's page as one document, since a host's content policy lets it load nothing.
var Page = sync.OnceValues(func() (string, error) { return assemble(read) })

// read prefers our own files. That is how socket.js and requests.js, the live view's transport, are replaced.
func read(name string) (string, error) {
	content, err := ownFiles.ReadFile("page/" + name)
	if err != nil {
		content, err = fs.ReadFile(live.Page(), name)
	}
	return string(content), err
}

var (
	asset      = regexp.MustCompile(`<link rel="stylesheet" href="assets/([\w-]+\.css)">|<script type="module" src="assets/([\w-]+\.js)"></script>|"assets/([\w-]+\.svg)"`)
	importLine = regexp.MustCompile(`(?m)^import \{([\w\s,$]*)\} from ['"]\./([\w-]+\.js)['"];`)
	exportLine = regexp.MustCompile(`(?m)^export ((?:async )?(?:function|const|class) ([\w$]+))`)

	// beyondLinker is syntax that link does not follow, and text that would end an inline script.
	beyondLinker = regexp.MustCompile(`(?mi)^(import|export)\b.*|import\.meta|</script|<!--`)
)

func assemble(read func(string) (string, error)) (page string, failure error) {
	must := func(text string, err error) string {
		if err != nil {
			failure = err
		}
		return text
	}
	page = asset.ReplaceAllStringFunc(must(read("run.html")), func(tag string) string {
		switch m := asset.FindStringSubmatch(tag); {
		case m[1] != "":
			return "<style>\n" + must(read(m[1])) + "</style>"
		case m[2] != "":
			return "<style>\n" + must(read("app.css")) + "</style>\n<script type=\"module\">\n" + must(link(read, m[2])) + "</script>"
		default:
			return `"data:image/svg+xml;base64,` + base64.StdEncoding.EncodeToString([]byte(must(read(m[3])))) + `"`
		}
	})
	return page, failure
}

// link joins a module and all that it imports into one script. Each runs in a function of its own, after its imports.
func link(read func(string) (string, error), entry string) (string, error) {
	var script strings.Builder
	script.WriteString("const linked = {};\n")
	done := map[string]bool{}
	var add func(name string) error
	add = func(name string) error {
		if finished, begun := done[name]; finished {
			return nil
		} else if begun {
			return fmt.Errorf("%s is in a cycle of imports", name)
		}
		done[name] = false
		source, err := read(name)
		if err != nil {
			return err
		}
		for _, m := range importLine.FindAllStringSubmatch(source, -1) {
			if err := add(m[2]); err != nil {
				return err
			}
		}
		var exported []string
		for _, m := range exportLine.FindAllStringSubmatch(source, -1) {
			exported = append(exported, m[2])
		}
		source = exportLine.ReplaceAllString(importLine.ReplaceAllString(source, "const {$1} = linked['$2'];"), "$1")
		if beyond := beyondLinker.FindString(source); beyond != "" {
			return fmt.Errorf("%s cannot go into the App, which does not follow %q", name, beyond)
		}
		fmt.Fprintf(&script, "linked['%s'] = (() => {\n%s\nreturn { %s };\n})();\n", name, source, strings.Join(exported, ", "))
		done[name] = true
		return nil
	}
	err := add(entry)
	return script.String(), err
}
