package engine

import (
	"os"
	"path/filepath"

	"github.com/roombrowser/roombrowser/internal/api"
)

// A shareKey is what finds a closed run's share again. Requests supply the parts, so each kind has a start
// of its own: nothing that is given as a live token can spell an owner's key.
type shareKey string

// viewersKey is for members who have the run's live link.
func viewersKey(token string) shareKey { return shareKey("live " + token) }

// ownersKey is for a chat bot that speaks for the run's owner.
func ownersKey(member, run string) shareKey { return shareKey("owner " + member + "/" + run) }

// shareWithViewers makes the links that the live view gives members once a run has closed.
func (e *Engine) shareWithViewers(h *held, closed api.Closed) {
	s, folder := shares(e.home.Shares()), h.owner.Workspace
	if replay := filepath.FromSlash(closed.Replay); filepath.IsAbs(replay) { // a procedure's --out
		folder, closed.Replay = filepath.Dir(replay), filepath.Base(replay)
		if closed.GIF != "" {
			closed.GIF = filepath.Base(closed.GIF)
		}
	}
	for _, key := range []shareKey{viewersKey(h.token), ownersKey(h.owner.Member, h.id)} {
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
	secret, err := s.secretFor(viewersKey(token))
	if err != nil {
		return "", ""
	}
	return s.read(secret).links(e.url, secret)
}

func (o owners) Record(who api.Caller, run string, guide bool) (*os.File, error) {
	s := shares(o.home.Shares())
	secret, err := s.secretFor(ownersKey(who.Member, run))
	if err != nil {
		return nil, err
	}
	shared, wanted := s.read(secret), replayFile
	if guide {
		wanted = guideFile
	}
	switch {
	case len(shared.Files) == 0:
		return nil, api.Errorf(api.NotFound, "This member has no closed run of that id. A run has its records once it is closed.")
	case len(shared.Files) <= wanted:
		return nil, api.Errorf(api.NotFound, "That run left no guide. It was closed without gif, or has no picture.")
	}
	file, err := shared.open(wanted)
	if err != nil {
		return nil, api.Errorf(api.NotFound, "That file has been deleted from its workspace.")
	}
	return file, nil
}
