package link

import "github.com/roombrowser/roombrowser/internal/api"

// The calls about the caller's permissions, stored or of an open run.
const (
	Permissions Call[Nothing, []api.Permission] = "permissions"

	// RevokePermission takes an id, or "" for all, and answers how many it ended.
	RevokePermission Call[string, int] = "revoke-permission"
)
