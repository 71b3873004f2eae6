package consent

import (
	"slices"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Revoked says that the owner has ended one of the run's own permissions.
type Revoked struct{ ID string }

func (e Revoked) apply(m *machine) {
	m.Permissions = slices.DeleteFunc(slices.Clone(m.Permissions), func(p api.Permission) bool { return p.ID == e.ID })
}
