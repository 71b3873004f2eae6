package api

import (
	"context"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Caller says who makes a call, and with which settings. A front vouches for it.
type Caller struct {
	Member    string  `json:"member"`
	Room      string  `json:"room"`
	Workspace string  `json:"workspace"` // absolute
	Profile   string  `json:"profile,omitempty"`
	Ephemeral bool    `json:"ephemeral,omitempty"`
	Auth      string  `json:"auth,omitempty"` // a bundle to load before the run opens
	Browser   Browser `json:"browser,omitzero"`
	Policy    Policy  `json:"policy,omitzero"`

	// CanAsk says that the front puts questions to the owner itself, so the engine need not open the live view.
	CanAsk bool `json:"can_ask,omitempty"`

	// SignsIn says that the front fills in the sign-in that this call may meet, so nobody is called to it.
	SignsIn bool `json:"signs_in,omitempty"`

	// Turn is set in a bnbloc room.
	Turn *Turn `json:"turn,omitempty"`

	// Remote is set by the engine for a call over HTTP, whose member may be anywhere.
	Remote bool `json:"-"`

	// Advisor is set by the engine when the room has a model.
	Advisor Advisor `json:"-"`
}

// Browser says which Chrome to use.
type Browser struct {
	Path     string   `json:"path,omitempty"`
	Args     []string `json:"args,omitempty"`
	Headless bool     `json:"headless,omitempty"`
	Endpoint string   `json:"endpoint,omitempty"` // a running Chrome; may hold {member}
}

// MemberPlaceholder stands for the member's name in an endpoint.
const MemberPlaceholder = "{member}"

// Policy holds the policy flags. Its zero value is the default.
type Policy struct {
	ChatApproval bool     `json:"chat_approval,omitempty"`
	Strict       bool     `json:"strict,omitempty"`
	AllowEval    bool     `json:"allow_eval,omitempty"`
	TrustSites   []string `json:"trust_sites,omitempty"`
	AllowSites   []string `json:"allow_sites,omitempty"`
	BlockSites   []string `json:"block_sites,omitempty"`
	AskBefore    []string `json:"ask_before,omitempty"`
}

// Turn is the agent turn that a call belongs to in a bnbloc room. A confirmed repeat is an
// approval when the owner asked for the turn themselves, in a message later than the question.
type Turn struct {
	Job        string `json:"job"`
	Room       string `json:"room"` // bnbloc's id, within which MessageSeq rises
	MessageSeq int64  `json:"message_seq"`
	ByOwner    bool   `json:"by_owner"`
	RelayURL   string `json:"relay_url"`
	RelayToken string `json:"relay_token"` // a secret: never stored or logged
}

// Answers reports whether the owner has spoken since earlier, in the same room. Either may be nil.
func (t *Turn) Answers(earlier *Turn) bool {
	return t != nil && earlier != nil && t.ByOwner && t.Room == earlier.Room && t.MessageSeq > earlier.MessageSeq
}

// Advisor is a second opinion. It can add a pause and reorder matches, and never lifts a pause.
// When it cannot answer, it says false or nil and the local rules stand.
type Advisor interface {
	// Irreversible judges a step from a description that holds no secret.
	Irreversible(ctx context.Context, step string) bool
	// Rank returns the indexes of controls, best fit for what first.
	Rank(ctx context.Context, what string, controls []string) []int
}

var namePattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,62}$`)

// Name checks the name of a member, profile or bundle, and returns it in lower case.
func Name(kind, name string) (string, error) {
	if !namePattern.MatchString(name) {
		return "", Errorf(BadInput, "%.80q is not a %s name. Use up to 63 letters, digits, '.', '_' and '-', starting with a letter or digit.", name, kind)
	}
	return strings.ToLower(name), nil
}

const maxRoom = 200

// CheckRoom checks the name of a room. Chat platforms choose those, so any short line of text will do.
func CheckRoom(room string) error {
	if room == "" || len(room) > maxRoom || !utf8.ValidString(room) || strings.ContainsFunc(room, unicode.IsControl) {
		return Errorf(BadInput, "%.80q is not a room's name. Use one line of text, of at most %d bytes.", room, maxRoom)
	}
	return nil
}
