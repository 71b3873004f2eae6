package link

// The calls of `pair` and `chat`.
const (
	// PairingCode answers a code that makes an account on a chat platform the caller.
	PairingCode Call[Nothing, string] = "pairing-code"

	// LendToken answers how a chat bot on this machine reaches the engine's routes, until that engine ends.
	LendToken Call[Nothing, Loan] = "lend-token"
)

// Loan is a host token that is stored nowhere, with the engine's address on this machine.
type Loan struct {
	Server string `json:"server"`
	Token  string `json:"token"`
}
