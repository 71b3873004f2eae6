package record

import (
	"cmp"
	"fmt"
	"image"
	"net/url"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/guide"
	"github.com/roombrowser/roombrowser/internal/record/journal"
	"github.com/roombrowser/roombrowser/internal/record/picture"
	"github.com/roombrowser/roombrowser/internal/record/skill"
	"github.com/roombrowser/roombrowser/replay"
)

var missingReasons = map[string]string{
	journal.MissingSignIn:   "Sign-in pages are never pictured.",
	journal.MissingWithheld: "This page was off the run's sites, so it is not pictured.",
	journal.MissingDialog:   "A browser dialog was open, so there is no picture.",
	journal.MissingSecret:   "A secret on this page could not be masked for certain, so it is not pictured.",
	journal.MissingFailed:   "No picture could be taken of this step.",
}

const (
	lostReason    = "The run was interrupted before this picture was saved."
	coveredReason = "Nobody was asked, since the owner had given a permission."
)

var kinds = map[string]replay.Kind{journal.Pause: replay.Pause, journal.Answer: replay.Answer, journal.Takeover: replay.Takeover, journal.Note: replay.Note}

// tell makes the run's replay and its guide. The replay carries the guide, and every picture that it needs.
func (a *album) tell(o Options, header journal.Header, setting journal.Setting) (replay.Run, guide.Guide) {
	var host, pageTitle string
	for i, step := range a.steps {
		if address, err := url.Parse(cmp.Or(step.Address, step.URL)); err == nil {
			host = cmp.Or(host, address.Host)
		}
		if a.sights[i].after.exists() {
			pageTitle = cmp.Or(pageTitle, step.Title)
		}
	}
	run := replay.Run{Title: cmp.Or(o.Purpose, skill.Title(cmp.Or(o.Procedure, o.Name)), pageTitle, host)}
	run.Facts = slices.DeleteFunc([]string{host, header.Caller.Member, setting.Device}, func(fact string) bool { return fact == "" || fact == run.Title })
	g := guide.Make(run.Title, a.steps, a.forGuide)
	g.Phone = setting.Device == "phone"
	var result string
	if last := len(g.Steps) - 1; last >= 0 && g.Steps[last].Picture != nil {
		result = g.Steps[last].Picture.ID
	}
	run.Steps, run.Data = a.forReplay(result), g
	return run, g
}

func resultID(i int) string { return fmt.Sprint("result-", i+1) }

func (a *album) forGuide(n int) guide.Sight {
	i, _ := slices.BinarySearchFunc(a.steps, n, func(s journal.Step, n int) int { return cmp.Compare(s.N, n) })
	pictureOf := func(p photo, id string, marks []picture.Mark) *guide.Picture {
		if !p.exists() {
			return nil
		}
		return &guide.Picture{ID: id, Width: p.size.X, Height: p.size.Y, Load: p.decode, Marks: marks}
	}
	s := a.sights[i]
	seen := guide.Sight{Page: pictureOf(s.page, fmt.Sprint("picture-", s.holder+1), s.marks), URL: s.url, After: pictureOf(s.after, resultID(i), nil)}
	if s.after.sum == s.page.sum && len(s.marks) == 0 {
		seen.After = seen.Page
	}
	return seen
}

// forReplay lists the steps. One has a picture of its result if the next does not show that, or if it has the id result.
func (a *album) forReplay(result string) []replay.Step {
	lines, painter, fates := make([]replay.Step, len(a.steps)), new(picture.Painter), journal.Fates(a.steps)
	pauses := map[string]int{} // the index of each question's
	for i, step := range a.steps {
		s, line := a.sights[i], lineOf(step)
		line.Title, line.URL = s.title, s.url
		if step.Kind == journal.Act || isApproval(step.Pause) {
			line.Outcome = cmp.Or(line.Outcome, string(fates[step.N]))
		}
		switch pause, asked := pauses[step.Question]; {
		case step.Kind == journal.Answer && asked:
			line.SameAs, line.Missing, line.Title, line.URL = pause+1, lines[pause].Missing, lines[pause].Title, lines[pause].URL
		case !s.page.exists():
			line.Missing = whyMissing(step)
		case s.holder != i:
			line.SameAs = s.holder + 1
		default:
			if s.first != i {
				line.SameAs = s.first + 1
			}
			if line.JPEG = s.page.read; len(s.marks) > 0 {
				line.Overlay = func(img *image.RGBA, scale float64) { painter.Draw(img, s.marks, scale) }
			}
		}
		if step.Kind == journal.Pause && step.Question != "" {
			pauses[step.Question] = i
		}
		if s.after.exists() && s.after.sum != s.page.sum && (step.ApprovedBy != "" || s.after.sum != a.nextPage(i).sum) || resultID(i) == result {
			line.Result = s.after.readWhole
		}
		lines[i] = line
	}
	return lines
}

func (a *album) nextPage(i int) photo {
	for _, s := range a.sights[i+1:] {
		if s.page.exists() {
			return s.page
		}
	}
	return photo{}
}

func isApproval(kind api.Pause) bool {
	return kind == api.Irreversible || kind == api.LeavingSite || kind == api.Uploading
}

func lineOf(step journal.Step) replay.Step {
	line := replay.Step{Kind: kinds[step.Kind], Time: step.Time, Line: step.Line, Detail: step.Did, By: step.By, ApprovedBy: step.ApprovedBy}
	switch {
	case step.Kind == journal.Open && !strings.HasPrefix(step.Line, "Opened"):
		line.Detail = "Opened " + step.Address
	case step.Kind == journal.Answer:
		if isApproval(step.Pause) || step.Outcome != api.Approved {
			line.Outcome = string(step.Outcome)
		}
		if step.Reply != "" && (!strings.Contains(step.Line, step.Reply) || len(step.Line) > 300) {
			line.Detail = "The reply: " + step.Reply
		}
	case step.Kind != journal.Act:
	case step.Permission != "" && step.ApprovedBy == "":
		line.Outcome, line.Detail = string(api.Permitted), strings.TrimPrefix(line.Detail+" · Permission "+step.Permission, " · ")
	case step.Dialog != nil && step.Dialog.Message != "":
		line.Detail = strings.TrimPrefix(line.Detail+` · The dialog said "`+step.Dialog.Message+`"`, " · ")
	case step.Input != nil && step.Input.Action == api.Scroll:
		line.Kind = replay.Scroll
	}
	return line
}

func whyMissing(step journal.Step) string {
	switch {
	case step.Kind == journal.Pause && step.Pause == api.SignIn:
		return missingReasons[journal.MissingSignIn]
	case step.Outcome == api.Permitted:
		return coveredReason
	case step.Picture.Missing != "":
		return missingReasons[step.Picture.Missing]
	case step.Kind == journal.Note, step.Kind == journal.Answer:
		return ""
	}
	return lostReason
}
