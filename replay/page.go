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

// Limits on text, in characters. They keep 1,000 steps of the worst text within 5 MiB.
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
	Upright      bool
	Style        template.CSS
	Player       template.JS
	PlayerHash   string
}

type line struct {
	N, SameAs, Plays        int
	Kind, Line, Who, Offset string
	ApprovedBy, Title, URL  string
	Time                    time.Time
	Image                   template.HTMLAttr
	Missing                 string
}

var kindNames = map[Kind]string{Pause: "pause", Takeover: "takeover", Note: "note"}

func render(w io.Writer, run Run, holders []int, stills map[int]still) error {
	// A browser hashes a script after it has turned CRLF, as in a Windows checkout, into LF.
	script := strings.ReplaceAll(player, "\r\n", "\n")
	hash := sha256.Sum256([]byte(script))
	p := page{
		Title: cmp.Or(clip(run.Title, maxLine), "Browser run"),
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
	for i, step := range run.Steps {
		p.Started = run.Steps[0].Time
		l := lineOf(step, i+1, p.Started)
		l.show(step, holders[i], stills)
		p.Steps = append(p.Steps, l)
	}
	return pageTemplate().Execute(w, p)
}

func lineOf(step Step, n int, started time.Time) line {
	l := line{
		N: n, SameAs: step.SameAs, Kind: kindNames[step.Kind], Time: step.Time,
		Line: clip(step.Line, maxLine), Title: clip(step.Title, maxTitle), URL: clip(step.URL, maxURL),
		Who: clip(step.By, maxName), ApprovedBy: clip(step.ApprovedBy, maxName),
	}
	if !step.Time.IsZero() && !started.IsZero() {
		l.Offset = clock(step.Time.Sub(started))
	}
	switch step.Kind {
	case Pause:
		l.Who = "Waited for " + cmp.Or(l.Who, "a person")
	case Takeover:
		l.Who = cmp.Or(l.Who, "A person") + ", by hand"
	case Note:
		l.Who = cmp.Or(l.Who, "Note")
	default:
		l.Who = cmp.Or(l.Who, "Agent")
	}
	return l
}

// show gives the line its picture, the step whose picture it plays, or the reason why it has neither.
func (l *line) show(step Step, holder int, stills map[int]still) {
	s, kept := stills[holder]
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
		// As a URL the template would write each + in five bytes.
		l.Image = template.HTMLAttr(fmt.Sprintf(`width="%d" height="%d" src="data:image/jpeg;base64,%s"`, // safe: digits and base64
			s.size.X, s.size.Y, base64.StdEncoding.EncodeToString(s.jpeg)))
	}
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
func clip(text string, limit int) string {
	var runes []rune
	for _, r := range strings.TrimSpace(text) {
		if len(runes) == limit {
			return string(runes[:limit-1]) + "…"
		}
		runes = append(runes, r)
	}
	return string(runes)
}
