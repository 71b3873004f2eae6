package engine

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"os"
	"path/filepath"
	"sync"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/atomicfile"
)

// shareWithViewers makes the links that the live view gives members once a run has closed.
func (e *Engine) shareWithViewers(h *held, closed api.Closed) {
	s, folder := shares(e.home.Shares()), h.owner.Workspace
	if replay := filepath.FromSlash(closed.Replay); filepath.IsAbs(replay) { // a procedure's --out
		folder, closed.Replay = filepath.Dir(replay), filepath.Base(replay)
		if closed.GIF != "" {
			closed.GIF = filepath.Base(closed.GIF)
		}
	}
	for _, key := range []string{h.token, ownersKey(h.owner.Member, h.id)} {
		secret, err := s.secretFor(key)
		if err == nil {
			err = s.addAs(secret, e.url, folder, &closed)
		}
		if err != nil {
			e.log.Warn("could not link a replay", "run", h.id, "error", err)
		}
	}
	h.ending.replay, h.ending.guide = closed.ReplayURL, closed.GIFURL
	close(h.ending.done)
}

// recordsOf finds those links again by the run's live token.
func (e *Engine) recordsOf(token string) (replay, guide string) {
	s := shares(e.home.Shares())
	secret, err := s.secretFor(token)
	if err != nil {
		return "", ""
	}
	var shared share
	if text, err := os.ReadFile(s.path(secret)); err != nil || json.Unmarshal(text, &shared) != nil || len(shared.Files) == 0 {
		return "", ""
	}
	if len(shared.Files) > 1 {
		guide = shareURL(e.url, secret, shared.Files[1])
	}
	return shareURL(e.url, secret, shared.Files[0]), guide
}

var salting sync.Mutex

// secretFor derives a share's secret from a live token and the home's salt, so that it need not be stored and a guest cannot work it out.
func (s shares) secretFor(token string) (string, error) {
	salting.Lock()
	defer salting.Unlock()
	path := filepath.Join(string(s), "salt.v1")
	salt, err := os.ReadFile(path)
	if os.IsNotExist(err) {
		salt = []byte(rand.Text())
		if err = os.MkdirAll(string(s), 0o700); err == nil {
			err = atomicfile.Write(path, salt, 0o600)
		}
	}
	mac := hmac.New(sha256.New, salt)
	mac.Write([]byte(token))
	return base32.StdEncoding.EncodeToString(mac.Sum(nil)[:20]), err
}
