package rest

import (
	"net/http"
	"slices"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Accounts knows which accounts on chat platforms are members.
type Accounts interface {
	// Pair spends a code. A wrong one is not_found, and one of too many guesses is limit.
	Pair(code, account, chat string) (api.Pairing, error)
	Pairings() []api.Pairing
}

type pairingRequest struct {
	Code    string `json:"code"`
	Account string `json:"account"`
	Chat    string `json:"chat,omitempty"`
}

type pairingList struct {
	Pairings []api.Pairing `json:"pairings"`
}

func (c Config) pair(w http.ResponseWriter, r *http.Request, _ api.Caller) error {
	var asked pairingRequest
	if err := readJSON(w, r, &asked, `{"code", "account"}, and optionally chat`); err != nil {
		return err
	}
	pairing, err := c.Accounts.Pair(asked.Code, asked.Account, asked.Chat)
	if err == nil {
		writeJSON(w, http.StatusOK, pairing)
	}
	return err
}

func (c Config) pairings(w http.ResponseWriter, _ *http.Request, who api.Caller) error {
	others := func(p api.Pairing) bool { return who.Member != "" && p.Member != who.Member }
	writeJSON(w, http.StatusOK, pairingList{slices.DeleteFunc(c.Accounts.Pairings(), others)})
	return nil
}
