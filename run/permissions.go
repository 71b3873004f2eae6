package run

import (
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/consent"
)

// Permissions lists those that end with the run.
func (r *Run) Permissions() (list []api.Permission) {
	for _, p := range r.questions.now().Permissions {
		p.Run = r.id
		list = append(list, p)
	}
	return list
}

// RevokePermissions ends those of them that are wanted, and says how many.
func (r *Run) RevokePermissions(wanted func(api.Permission) bool) (ended int) {
	for _, p := range r.Permissions() {
		if wanted(p) {
			r.questions.apply(consent.Revoked{ID: p.ID})
			ended++
		}
	}
	return ended
}
