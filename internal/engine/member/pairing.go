package member

import (
	"crypto/rand"
	"crypto/subtle"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/roombrowser/roombrowser/internal/api"
)

const (
	// codeLetters leaves out those that people mistake for others. Ten of them hold 50 bits.
	codeLetters = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	codeLength  = 10

	maxAddress = 300 // bytes of an account's id, and of a chat's
)

// pairings is what pairings.json holds. One that has been stored is never changed.
type pairings struct {
	Version int           `json:"version"`
	Codes   credentials   `json:"codes"`
	Paired  []api.Pairing `json:"paired"`
}

// plainCode reads a code as people type it: in either case, with or without its dash, and with O for 0 or I for 1.
func plainCode(typed string) string {
	return strings.Map(func(r rune) rune {
		switch r = unicode.ToUpper(r); {
		case r == 'O':
			return '0'
		case r == 'I' || r == 'L':
			return '1'
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return r
		}
		return -1
	}, typed)
}

// PairingCode makes a code that Pair turns into a pairing of that member, once.
func (s *Store) PairingCode(name string) (string, error) {
	name, err := api.Name("member", name)
	if err != nil {
		return "", err
	}
	code := make([]byte, codeLength)
	_, _ = rand.Read(code) // it never fails
	for i, b := range code {
		code[i] = codeLetters[int(b)%len(codeLetters)]
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	err = s.changePairings(func(next *pairings) {
		next.Codes[hash(string(code))] = credential{Kind: invitation, Name: name, Made: time.Now().UTC()}
	})
	if err != nil {
		return "", err
	}
	return string(code[:codeLength/2]) + "-" + string(code[codeLength/2:]), nil
}

// Pair spends a code on the account, which is then that code's member and no other.
func (s *Store) Pair(code, account, chat string) (api.Pairing, error) {
	if account == "" || len(account) > maxAddress || len(chat) > maxAddress {
		return api.Pairing{}, api.Errorf(api.BadInput, "Give account as the platform and its own id of the sender, such as telegram:7. It and chat are at most %d bytes each.", maxAddress)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.guesses.try(account, time.Now()); err != nil {
		return api.Pairing{}, err
	}
	code = plainCode(code)
	name, ok := s.pairings.Codes.find(code, invitation)
	if !ok {
		return api.Pairing{}, api.Errorf(api.NotFound, "That code is wrong, used, or more than 15 minutes old. For a new one, run: roombrowser pair")
	}
	delete(s.guesses, account)
	pairing := api.Pairing{Member: name, Account: account, Chat: chat}
	return pairing, s.changePairings(func(next *pairings) {
		delete(next.Codes, hash(code))
		next.Paired = append(slices.DeleteFunc(next.Paired, func(p api.Pairing) bool { return p.Account == account }), pairing)
	})
}

// Pairings lists every paired account.
func (s *Store) Pairings() []api.Pairing {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]api.Pairing{}, s.pairings.Paired...)
}

// IsPaired reports whether any account is that member.
func (s *Store) IsPaired(name string) bool {
	return slices.ContainsFunc(s.Pairings(), func(p api.Pairing) bool { return p.Member == name })
}

// Lend returns a host token that is stored nowhere, and so ends with this process.
func (s *Store) Lend() string { return s.lent }

// IsLent reports whether secret is that token.
func (s *Store) IsLent(secret string) bool {
	return subtle.ConstantTimeCompare([]byte(secret), []byte(s.lent)) == 1
}

// unpair ends a member's codes and pairings, and says how many there were. The caller holds s.mu.
func (s *Store) unpair(name string) (ended int, err error) {
	others := slices.DeleteFunc(slices.Clone(s.pairings.Paired), func(p api.Pairing) bool { return p.Member == name })
	ended = len(s.pairings.Paired) - len(others) + s.pairings.Codes.count(func(c credential) bool { return c.Name == name })
	if ended == 0 {
		return 0, nil
	}
	return ended, s.changePairings(func(next *pairings) {
		next.Paired = others
		maps.DeleteFunc(next.Codes, func(_ string, c credential) bool { return c.Name == name })
	})
}

// changePairings edits a copy, which takes effect only once it is on disk. The caller holds s.mu.
func (s *Store) changePairings(edit func(next *pairings)) error {
	next := pairings{Version: pairingsVersion, Codes: credentials{}, Paired: slices.Clone(s.pairings.Paired)}
	maps.Copy(next.Codes, s.pairings.Codes)
	edit(&next)
	maps.DeleteFunc(next.Codes, func(_ string, c credential) bool { return c.expired() })
	if err := write(s.pairingsPath, next); err != nil {
		return err
	}
	s.pairings = next
	return nil
}
