// Package member keeps what proves who a member is: invitations, live-view keys, bearer tokens and paired chat accounts.
// A secret is shown once, when it is made; only its hash is stored.
package member

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"path/filepath"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
)

const invitationLife = 15 * time.Minute

// maxInvitations bounds the unused invitations, which a chat bot can ask for without end.
const maxInvitations = 1000

type kind string

const (
	invitation kind = "invitation"
	key        kind = "key"
	token      kind = "token"
	hostToken  kind = "host"
)

// A credential is what a secret stands for.
type credential struct {
	Kind kind      `json:"kind"`
	Name string    `json:"name"`
	Made time.Time `json:"made"`
}

func (c credential) expired() bool {
	return c.Kind == invitation && time.Since(c.Made) >= invitationLife
}

// credentials are keyed by their secret's hash. A map that has been stored is never changed.
type credentials map[string]credential

// hash needs no salt or stretching, since every secret holds 128 random bits.
func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func (c credentials) find(secret string, of kind) (name string, ok bool) {
	found := c[hash(secret)]
	if found.Kind != of || found.expired() {
		return "", false
	}
	return found.Name, true
}

// add makes a secret whose prefix tells people and secret scanners what it is.
func (c credentials) add(of kind, name string) (secret string) {
	secret = rand.Text()
	if of != invitation {
		secret = "rb_" + string(of) + "_" + secret
	}
	c[hash(secret)] = credential{Kind: of, Name: name, Made: time.Now().UTC()}
	return secret
}

func (c credentials) count(match func(credential) bool) (n int) {
	for _, each := range c {
		if match(each) && !each.expired() {
			n++
		}
	}
	return n
}

// Store holds one home's credentials. It is safe for concurrent use; only one process, the engine, may have it open.
type Store struct {
	path, pairingsPath string

	mu      sync.Mutex
	all     credentials
	revoked map[string]chan struct{} // by name; closed by Revoke

	pairings pairings
	guesses  guesses

	lent string // see Lend
}

// Identity is who a bearer token stands for.
type Identity struct {
	Name string
	Host bool // a chat bot, which names a member on each request
}

// Open reads the credentials kept in dir.
func Open(dir string) (*Store, error) {
	path := filepath.Join(dir, "members.json")
	all, err := load(path)
	if err != nil {
		return nil, err
	}
	s := &Store{path: path, pairingsPath: filepath.Join(dir, "pairings.json"), all: all, revoked: map[string]chan struct{}{}, guesses: guesses{}, lent: rand.Text()}
	if _, err := read(s.pairingsPath, &s.pairings, &s.pairings.Version, pairingsVersion); err != nil {
		return nil, err
	}
	return s, nil
}

// Invite makes a code that Redeem turns into the member's key, once.
func (s *Store) Invite(name string) (code string, err error) { return s.issue(invitation, name) }

// Token makes a member's bearer token.
func (s *Store) Token(name string) (string, error) { return s.issue(token, name) }

// HostToken makes a bearer token for a chat bot that speaks for many members.
func (s *Store) HostToken(name string) (string, error) { return s.issue(hostToken, name) }

func (s *Store) issue(of kind, name string) (secret string, err error) {
	if name, err = api.Name("member", name); err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if of == invitation && s.all.count(func(c credential) bool { return c.Kind == invitation }) >= maxInvitations {
		return "", api.Errorf(api.Limit, "%d invitations are waiting to be used. Try again when some have run out, within 15 minutes.", maxInvitations)
	}
	if err := s.change(func(next credentials) { secret = next.add(of, name) }); err != nil {
		return "", err
	}
	return secret, nil
}

// Invited says whether code can still be redeemed.
func (s *Store) Invited(code string) bool {
	_, ok := s.Invitee(code)
	return ok
}

// Invitee says whom code invites, if it can still be redeemed.
func (s *Store) Invitee(code string) (name string, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.all.find(code, invitation)
}

// Redeem spends an invitation on a live-view key. If held is a key of the same member it is
// answered again, so that a browser which is invited at every pause does not pile keys up.
func (s *Store) Redeem(code, held string) (name, secret string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	name, ok := s.all.find(code, invitation)
	if !ok {
		return "", "", api.Errorf(api.NotFound, "This invitation has been used, or is more than 15 minutes old. Ask for a new one.")
	}
	err = s.change(func(next credentials) {
		delete(next, hash(code))
		secret = held
		if holder, _ := next.find(held, key); holder != name {
			secret = next.add(key, name)
		}
	})
	if err != nil {
		return "", "", err
	}
	return name, secret, nil
}

// Key says whose live-view key this is. The channel closes when that member is revoked.
func (s *Store) Key(secret string) (name string, revoked <-chan struct{}, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if name, ok = s.all.find(secret, key); !ok {
		return "", nil, false
	}
	if s.revoked[name] == nil {
		s.revoked[name] = make(chan struct{})
	}
	return name, s.revoked[name], true
}

// Bearer says whose token this is. A live-view key is not a token.
func (s *Store) Bearer(secret string) (Identity, bool) {
	if s.IsLent(secret) {
		return Identity{Name: "chat", Host: true}, true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if name, ok := s.all.find(secret, hostToken); ok {
		return Identity{Name: name, Host: true}, true
	}
	name, ok := s.all.find(secret, token)
	return Identity{Name: name}, ok
}

// Revoke ends every invitation, key, token and pairing of that name, host tokens too, and says how many there were.
func (s *Store) Revoke(name string) (ended int, err error) {
	if name, err = api.Name("member", name); err != nil {
		return 0, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if ended, err = s.unpair(name); err != nil {
		return 0, err
	}
	ended += s.all.count(func(c credential) bool { return c.Name == name })
	err = s.change(func(next credentials) {
		maps.DeleteFunc(next, func(_ string, c credential) bool { return c.Name == name })
	})
	if err != nil {
		return 0, err
	}
	if revoked := s.revoked[name]; revoked != nil {
		close(revoked)
		delete(s.revoked, name)
	}
	return ended, nil
}

// change edits a copy, which takes effect only once it is on disk. The caller holds s.mu.
func (s *Store) change(edit func(next credentials)) error {
	next := maps.Clone(s.all)
	edit(next)
	maps.DeleteFunc(next, func(_ string, c credential) bool { return c.expired() })
	if err := save(s.path, next); err != nil {
		return err
	}
	s.all = next
	return nil
}
