package journal

import (
	"slices"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Fates has, by the number of each pause and of each act that an answer undid, how that ended.
// A question's last answer counts: an approval may lapse.
func Fates(steps []Step) map[int]api.Outcome {
	outcomes, fates := map[string]api.Outcome{}, map[int]api.Outcome{}
	for _, s := range steps {
		if s.Kind == Answer {
			if outcomes[s.Question] = s.Outcome; s.Undoes > 0 {
				fates[s.Undoes] = s.Outcome
			}
		}
	}
	for i, s := range steps {
		outcome, answered := outcomes[s.Question]
		if s.Kind != Pause || !answered {
			continue
		}
		// A step that led to a site which the owner would not have is declined with it.
		if fates[s.N] = outcome; i > 0 && outcome == api.Refused && s.Pause == api.LeavingSite && steps[i-1].Picture.Missing == MissingWithheld && steps[i-1].Kind == Act {
			fates[steps[i-1].N] = outcome
		}
	}
	return fates
}

// Standing returns the steps that somebody who repeats the run would meet. It leaves out what was declined,
// what was withdrawn before it was done, a takeover that became a recording, the owner's stops and all answers.
func Standing(steps []Step) []Step {
	fates, replaced := Fates(steps), map[int]bool{}
	for _, s := range steps {
		if s.Kind != Answer && s.Undoes > 0 {
			replaced[s.Undoes] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(steps), func(s Step) bool {
		handsOver := s.Pause == api.SignIn || s.Pause == api.Asked // the page may move on because the person did it
		return s.Kind == Answer || replaced[s.N] || s.Pause == api.Stopped || fates[s.N] == api.Refused || fates[s.N] == api.Withdrawn && !handsOver
	})
}
