package run

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/jpeg"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

// echoPlaces are scripts that repeat the text s somewhere. add() appends markup, which is magenta outside <u>.
// The repeated words put s where a name, an option or a title is cut short.
var echoPlaces = map[string]string{
	"paragraph":     "add(`<p><u>Paying with</u> ${s} <u>today</u>`)",
	"heading":       "add(`<h3>${s}</h3>`)",
	"spans":         "add([...s].map((c) => `<span>${c}</span>`).join(''))",
	"boxes":         "add(`<div style=display:flex>${s.match(/.{1,5}/g).map((part) => `<div>${part}</div>`).join('')}</div>`)",
	"table":         "add(`<table><tr><th><u>Method</u><th><u>Tools</u><tr><td>${s}<td><button><u>Open</u></button></table>`)",
	"end of a name": "add(`<button><u>${'Use it. '.repeat(14)}</u>${s}</button>`)",
	"link":          "add(`<a href='/use?with=${encodeURIComponent(s)}'><u>Use</u> ${s}</a>`)",
	"path":          "add(`<a href='/use/${encodeURIComponent(s)}'><svg width=9 height=9></svg></a>`)",
	"label":         "add(`<button aria-label='Copy ${s}' title='${s}'></button>`)",
	"option":        "add(`<select aria-label=Method><option>${'Visa '.repeat(10)}${s}<option>Cash</select>`)",
	"field":         "add(`<input aria-label=Memo value='for ${s}'>`)",
	"placeholder":   "add(`<input aria-label=Again placeholder='${s}'>`)",
	"text area":     "add(`<textarea aria-label=Notes>Mine is ${s}</textarea>`)",
	"editor":        "add(`<div contenteditable aria-label=Draft>${s}</div>`)",
	"lost picture":  "add(`<img alt='${s}' src=data:,>`)",
	"drawing":       "add(`<svg height=20><text y=15 fill=#f0f>${s}</text></svg>`)",
	"style sheet":   "add(`<p data-shown='${s}'></p>`)",
	"message":       "add(`<p role=alert><u>Checked</u> ${s}`)",
	"shadow":        "add('').attachShadow({mode: 'open'}).innerHTML = `<p>${s}`",
	"frame":         "add(`<iframe height=50 srcdoc='<b style=color:#f0f>${s}</b>'></iframe>`)",
	"other site":    "add(`<iframe height=50 src='@other/echo#${encodeURIComponent(s)}'></iframe>`)",
	"title":         "document.title = `${'Paying. '.repeat(17)}${s}`",
	"address":       "history.replaceState(0, '', `/?with=${encodeURIComponent(s)}`)",
	"console":       "console.log('using', s, {s})",
	"exception":     "setTimeout(() => { throw new Error(`bad ${s}`) })",
	"request":       "fetch(`/check/${encodeURIComponent(s)}?${new URLSearchParams({with: s})}`)",
}

// planting is a secret in its field, and the places in which its page repeats it.
type planting struct {
	field, value string
	echoes       []string
}

func cardNumbers() *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		digits, sum := rapid.StringMatching(`(4[1-9]|5[1-5])[1-9]{13}`).Draw(t, "digits"), 0
		for i, digit := range digits {
			doubled := int(digit-'0') * (2 - i%2)
			sum += doubled%10 + doubled/10
		}
		return digits + fmt.Sprint((10-sum%10)%10)
	})
}

func spellings(value string) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		groups := regexp.MustCompile(fmt.Sprintf(".{1,%d}", rapid.SampledFrom([]int{4, 2, 6}).Draw(t, "group"))).FindAllString(value, -1)
		spelt := strings.Join(groups, rapid.SampledFrom([]string{" ", "", "-", "\u00a0", ".", " – ", "\u200b"}).Draw(t, "gap"))
		zero := rapid.SampledFrom([]rune("00０")).Draw(t, "zero")
		return strings.Map(func(r rune) rune {
			if '0' <= r && r <= '9' {
				return zero + r - '0'
			}
			return r
		}, spelt)
	})
}

var plantings = rapid.Custom(func(t *rapid.T) (p planting) {
	if rapid.Bool().Draw(t, "card") {
		p.value = cardNumbers().Draw(t, "number")
		p.field = rapid.SampledFrom([]string{`<label>Credit card <input`, `<input aria-label=Plastic`, `<p>رقم البطاقة</p><input`}).Draw(t, "field")
	} else {
		p.value = rapid.StringMatching(`([g-z][1-9][G-Z]){7}`).Draw(t, "key")
		p.field = rapid.SampledFrom([]string{`<label>API Key <input`, `<input aria-label="SMTP password" type=password`, `<input placeholder=访问令牌`}).Draw(t, "field")
	}
	places := rapid.Permutation(slices.Sorted(maps.Keys(echoPlaces))).Draw(t, "places")
	for _, place := range places[:len(places)*3/4] {
		p.echoes = append(p.echoes, fmt.Sprintf("{ const s = %q; %s }", spellings(p.value).Draw(t, "spelling"), echoPlaces[place]))
	}
	return p
})

func (p planting) pages() map[string]string {
	return map[string]string{
		"/": `<title>Billing settings</title><style>#out { columns: 3; font: bold 14px monospace } #out * { color: #f0f; font: inherit } #out u { color: #000 } [data-shown]::after { content: attr(data-shown) }</style>
			<h1>Billing settings</h1><p>Total $12.50</p><form action=/next>` + p.field + ` name=v value=` + p.value + `></label><button>Review</button></form>
			<button onclick=echo()>Preview</button><button onclick="alert('It is ' + document.forms[0].v.value)">Tell</button><div id=out></div>
			<script>const add = (html) => out.appendChild(Object.assign(document.createElement('div'), {innerHTML: html}))
			function echo() {` + strings.Join(p.echoes, "\n") + `}</script>`,
		"/echo": `<b id=b style=color:#f0f></b><script>b.textContent = decodeURIComponent(location.hash.slice(1))</script>`,
		"/next": `<h1>Summary</h1><b id=b style=color:#f0f></b><script>document.title = b.textContent = new URLSearchParams(location.search).get('v')</script>`,
	}
}

var notOfAValue = regexp.MustCompile(`%EF%BC%9|(%[0-9A-F]{2})|\\u[0-9a-f]{4}|&#?\w+;|[^0-9A-Za-z]`)

// leakIn finds a stretch of the value that is too long for chance, whatever stands between its characters.
func (p planting) leakIn(text string) string {
	text = strings.Map(func(r rune) rune {
		if '０' <= r && r <= '９' {
			return '0' + r - '０'
		}
		return r
	}, text)
	text = notOfAValue.ReplaceAllString(text, "")
	stretch := 5
	if strings.Trim(p.value, "0123456789") == "" {
		stretch = 8
	}
	for i := range len(p.value) - stretch + 1 {
		if at := strings.Index(text, p.value[i:i+stretch]); at >= 0 {
			return text[max(at-60, 0):min(at+30, len(text))]
		}
	}
	return ""
}

// hasMagenta reports whether a picture shows any text in that colour.
func hasMagenta(picture []byte) bool {
	decoded, err := jpeg.Decode(bytes.NewReader(picture))
	if err != nil {
		return true
	}
	for y := 0; y < decoded.Bounds().Dy(); y += 2 {
		for x := 0; x < decoded.Bounds().Dx(); x += 2 {
			if r, g, b, _ := decoded.At(x, y).RGBA(); min(r, b) > g+0x7000 {
				return true
			}
		}
	}
	return false
}

// outlets collects the words and pictures that leave a run, by the way that they took.
type outlets struct {
	mu       sync.Mutex
	words    map[string]string
	pictures map[string][]byte
}

func (o *outlets) say(way string, v any) {
	encoded, _ := json.Marshal(v)
	locked(&o.mu, func() { o.words[way] += string(encoded) })
}

func (o *outlets) show(way string, picture []byte) {
	locked(&o.mu, func() { o.pictures[fmt.Sprint(way, " ", len(o.pictures))] = picture })
}

func (o *outlets) Write(line []byte) (int, error) {
	o.say("the log", string(line))
	return len(line), nil
}

func (o *outlets) readFolder(t *testing.T, folder string) {
	t.Helper()
	inlined := regexp.MustCompile(`base64,[\w+/=]+`)
	if err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		if filepath.Ext(path) == ".jpg" {
			o.show(entry.Name(), content)
		} else {
			o.say(entry.Name(), inlined.ReplaceAllString(string(content), ""))
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
}

// tapped starts the stage's run anew, with its events, its log and its guests' frames going to outlets.
func (s *stage) tapped() *outlets {
	o := &outlets{words: map[string]string{}, pictures: map[string][]byte{}}
	config := s.run.config
	config.Notify, config.Log = func(event api.Event) { o.say("an event", event) }, slog.New(slog.NewTextHandler(o, nil))
	s.run.life.end()
	s.run = New(config)
	s.Cleanup(s.run.Frames(func(frame watch.Frame) {
		if !frame.Private {
			o.show("a guest's frame", frame.JPEG)
		}
	}))
	return o
}

func TestAPlantedSecretGetsOutNowhere(t *testing.T) {
	for i, p := range propertytest.Sample(2, plantings) {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			s := newStage(t, p.pages())
			o := s.tapped()
			hear := func(answer api.Answer) api.Answer {
				state, _ := s.run.State()
				o.say("the state", state)
				o.say("an answer", answer)
				return answer
			}
			s.ok(hear(s.open("/")), "$12.50")
			s.ok(hear(s.act(s.click("Preview"))), "•••")
			o.show("the screenshot", s.ok(hear(s.heard(s.run.View(t.Context(), s.who, api.ViewArgs{Screenshot: true}))), "$12.50").Screenshot)
			hear(s.heard(s.run.Find(t.Context(), s.who, api.FindArgs{What: "use or copy the method"})))
			for _, what := range []string{"markdown", "tables", "console", "network", "tabs", "full_page"} {
				s.ok(hear(s.show(what, "")))
			}
			s.failed(hear(s.show("pdf", "")), api.Declined)
			hear(s.act(s.click("Tell")))
			if state, _ := s.run.State(); state.Dialog != nil {
				s.ok(hear(s.act(api.Step{Action: api.Dialog, Accept: new(true)})))
			}
			review := s.click("Review")
			answer := hear(s.act(review))
			if answer.Head.Pause == api.Irreversible {
				s.owner(true)
				answer = hear(s.confirm(review))
			}
			s.ok(answer, "Summary")
			s.steps()
			o.readFolder(t, s.run.config.Journal.Dir())
			if _, err := s.run.Close(t.Context(), api.CloseArgs{Procedure: "review-billing", Purpose: "Review it"}); err != nil {
				t.Fatal(err)
			}
			o.readFolder(t, s.who.Workspace)
			o.keptOut(t, p)
		})
	}
}

func (o *outlets) keptOut(t *testing.T, p planting) {
	t.Helper()
	o.mu.Lock()
	defer o.mu.Unlock()
	for way, words := range o.words {
		if leak := p.leakIn(words); leak != "" {
			t.Errorf("%s holds %s: %s", way, p.value, leak)
		}
	}
	for way, picture := range o.pictures {
		if hasMagenta(picture) {
			file := filepath.Join(t.ArtifactDir(), way+".jpg") // kept with -artifacts
			t.Errorf("%s shows the secret (%v)", file, os.WriteFile(file, picture, 0o600))
		}
	}
	if t.Failed() {
		t.Log(p.pages()["/"])
	}
}
