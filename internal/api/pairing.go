package api

// Pairing says that an account on a chat platform is a member.
type Pairing struct {
	Member  string `json:"member"`
	Account string `json:"account"`        // the platform and its own id, such as telegram:7
	Chat    string `json:"chat,omitempty"` // where the bot reaches it in private
}
