package replay

import (
	"cmp"
	"crypto/sha256"
	_ "embed" // the page, its style and its player
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	style string
	//go:embed player.js
	player string
)

// pageTemplate is parsed on first use, so that a program that writes no replay starts no slower.
var pageTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("replay").Parse(pageSource)) })

// textShares are the parts of the limits on text to try. The last keeps 1,000 steps of the worst text within 5 MiB.
var textShares = []float64{1, 0.5, 0.25}

// Limits on text, in characters.
const (
	maxLine  = 300
	maxTitle = 100
	maxURL   = 160
	maxName  = 64
)

const (
	droppedReason = "The picture was left out to keep this file small."
	lostReason    = "The picture could not be read."
	unknownReason = "No picture was taken."
)

type page struct {
	Title, Guide string
	Facts        []string
	Started      time.Time
	Steps        []line
	Decisions    int // how many steps are about an approval
	Data         any
	Upright      bool
	Style        template.CSS
	Player       template.JS
	PlayerHash   string
}

type line struct {
	N, SameAs, Plays                int
	Kind, Line, Detail, Who, Offset string
	ApprovedBy, Outcome             string
	Time                            time.Time
	Page                            *place // if the step is the first of those on its page
	Image, Result                   template.HTMLAttr
	Missing                         string
}

type place struct{ Title, URL string }

var kindNames = map[Kind]string{Pause: "pause", Takeover: "takeover", Note: "note", Answer: "answer"}

func render(w io.Writer, run Run, share float64, holders []int, stills map[slot]still) error {
	// A browser hashes a script after it has turned CRLF, as in a Windows checkout, into LF.
	script := strings.ReplaceAll(player, "\r\n", "\n")
	hash := sha256.Sum256([]byte(script))
	p := page{
		Title: cmp.Or(clip(run.Title, maxLine), "Browser run"), Data: run.Data,
		Style: template.CSS(style), Player: template.JS(script), // safe: our own files
		PlayerHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	if run.Guide != "" {
		p.Guide = strings.ReplaceAll(url.PathEscape(run.Guide), ":", "%3A") // so that no name passes for a scheme
	}
	for _, fact := range append(slices.Clip(run.Facts), extent(run.Steps)) {
		p.Facts = append(p.Facts, clip(fact, maxTitle))
	}
	upright := 0
	for _, s := range stills {
		upright += cmp.Compare(s.size.Y, s.size.X)
	}
	p.Upright = upright > 0
	var at place
	for i, step := range run.Steps {
		p.Started = run.Steps[0].Time
		l := lineOf(step, i+1, p.Started, share)
		l.show(step, holders[i], stills)
		if here := (place{clip(step.Title, maxTitle*share), clip(step.URL, maxURL*share)}); here != at {
			l.Page, at = &here, here
		}
		if l.Outcome != "" || l.ApprovedBy != "" {
			p.Decisions++
		}
		p.Steps = append(p.Steps, l)
	}
	return pageTemplate().Execute(w, p)
}

func lineOf(step Step, n int, started time.Time, share float64) line {
	l := line{
		N: n, SameAs: step.SameAs, Kind: kindNames[step.Kind], Time: step.Time,
		Line: clip(step.Line, maxLine*share), Detail: clip(step.Detail, maxLine*share),
		Who: clip(step.By, maxName), ApprovedBy: clip(step.ApprovedBy, maxName), Outcome: clip(step.Outcome, maxName),
	}
	if !step.Time.IsZero() && !started.IsZero() {
		l.Offset = clock(step.Time.Sub(started))
	}
	switch step.Kind {
	case Pause:
		l.Who = "Waited for " + cmp.Or(l.Who, "a person")
	case Takeover:
		l.Who = cmp.Or(l.Who, "A person") + ", by hand"
	case Answer:
		l.SameAs = 0 // it shows its question's picture, which needs no remark
	case Note:
		l.Who = cmp.Or(l.Who, "Note")
	default:
		l.Who = cmp.Or(l.Who, "Agent")
	}
	return l
}

// show gives the line its picture, the step whose picture it plays, or the reason why it has neither.
func (l *line) show(step Step, holder int, stills map[slot]still) {
	if result := stills[slot{l.N - 1, true}]; result.jpeg != nil {
		l.Result = result.attributes()
	}
	s, kept := stills[slot{step: holder}]
	switch {
	case holder == none:
		l.Missing = cmp.Or(clip(step.Missing, maxURL), unknownReason)
	case !kept:
		l.Missing = droppedReason
	case s.jpeg == nil:
		l.Missing = lostReason
	case holder+1 != l.N:
		l.Plays = holder + 1
	default:
		l.Image = s.attributes()
	}
}

// attributes are written whole, since in a URL the template would write each + in five bytes.
func (s still) attributes() template.HTMLAttr {
	return template.HTMLAttr(fmt.Sprintf(`width="%d" height="%d" src="data:image/jpeg;base64,%s"`, // safe: digits and base64
		s.size.X, s.size.Y, base64.StdEncoding.EncodeToString(s.jpeg)))
}

// extent is such as "12 steps in 1:05".
func extent(steps []Step) string {
	switch {
	case len(steps) == 1:
		return "1 step"
	case len(steps) == 0 || steps[0].Time.IsZero():
		return fmt.Sprintf("%d steps", len(steps))
	}
	return fmt.Sprintf("%d steps in %s", len(steps), clock(steps[len(steps)-1].Time.Sub(steps[0].Time)))
}

func clock(d time.Duration) string {
	seconds := int(max(d, 0).Round(time.Second).Seconds())
	if seconds >= 3600 {
		return fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	}
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

// clip returns text as valid Unicode of at most limit characters.
func clip(text string, limit float64) string {
	var runes []rune
	for _, r := range strings.TrimSpace(text) {
		if len(runes) == int(limit) {
			return string(runes[:len(runes)-1]) + "…"
		}
		runes = append(runes, r)
	}
	return string(runes)
}
