package link

// The calls that give out and end the caller's credentials.
const (
	// Invite answers a link to the live view.
	Invite Call[Nothing, string] = "invite"

	// Token answers a bearer token, and HostToken one for a chat bot of the caller's name.
	Token     Call[Nothing, string] = "token"
	HostToken Call[Nothing, string] = "host-token"

	// Revoke answers how many invitations, keys and tokens it ended.
	Revoke Call[Nothing, int] = "revoke"
)
