package live

import (
	"cmp"
	"log/slog"
	"net/http"
	"path"
	"slices"

	"github.com/roombrowser/roombrowser/internal/api"
)

// invitationPage spends nothing, since chats fetch links for previews.
// A spent invitation gets the page too: its browser may already hold the key.
func (s *Server) invitationPage(w http.ResponseWriter, r *http.Request) {
	status := http.StatusOK
	if !s.config.Members.Invited(r.PathValue("code")) {
		status = http.StatusNotFound
	}
	servePage(w, status, "lobby.html")
}

// redeem spends an invitation, unless it would put another member's key in place of the one that the browser holds.
func (s *Server) redeem(w http.ResponseWriter, r *http.Request) {
	code, held := r.PathValue("code"), r.Header.Get(keyHeader)
	holder, _, holds := s.config.Members.Key(held)
	if invited, ok := s.config.Members.Invitee(code); ok && holds && invited != holder {
		writeJSON(w, http.StatusConflict, struct {
			api.Head
			Holder  string `json:"holder"`
			Invited string `json:"invited"`
		}{api.Failure(api.Errorf(api.NotYours, "This invitation is for %s, and this browser is %s's.", invited, holder)).Head, holder, invited})
		return
	}
	name, key, err := s.config.Members.Redeem(code, held)
	switch {
	case err == nil:
		slog.Info("invitation used", "member", name)
		writeJSON(w, http.StatusOK, map[string]string{"key": key, "member": name})
	case api.CodeOf(err) == api.NotFound:
		refuse(w, http.StatusNotFound, err)
	default:
		slog.Error("an invitation could not be used", "error", err)
		refuse(w, http.StatusInternalServerError, api.Errorf(api.Internal, "The engine could not save your key; its log says why. The invitation is still good."))
	}
}

// A listedRun is a run as its owner's list shows it, which may quote the page.
type listedRun struct {
	api.RunInfo
	Title      string `json:"title,omitempty"`
	WaitsFor   string `json:"waits_for,omitempty"`
	Latest     string `json:"latest,omitempty"` // its last step's line
	Controller string `json:"controller,omitempty"`
}

// listRuns puts those that wait first.
func (s *Server) listRuns(w http.ResponseWriter, r *http.Request) {
	name, _, ok := s.config.Members.Key(heldKey(r))
	if !ok {
		refuse(w, http.StatusUnauthorized, errUnknownKey)
		return
	}
	var waiting, others []listedRun
	for _, info := range s.config.Runs(name) {
		if listed := s.describe(info); listed.Pause != "" {
			waiting = append(waiting, listed)
		} else {
			others = append(others, listed)
		}
	}
	writeJSON(w, http.StatusOK, struct {
		Member string      `json:"member"`
		Runs   []listedRun `json:"runs,omitempty"`
	}{name, slices.Concat(waiting, others)})
}

func (s *Server) describe(info api.RunInfo) listedRun {
	listed := listedRun{RunInfo: info}
	run, ok := s.config.Run(path.Base(info.Live))
	if !ok {
		return listed
	}
	state, _ := run.State()
	listed.Title, listed.Controller = state.Title, state.Controller
	if pause := state.Pause; pause != nil {
		listed.Pause, listed.WaitsFor = pause.Kind, cmp.Or(pause.Control, pause.Reason)
	}
	if n := len(state.Steps); n > 0 {
		listed.Latest = state.Steps[n-1].Line
	}
	return listed
}

// listRecords gives a member the links of a run that ended while they were away.
func (s *Server) listRecords(w http.ResponseWriter, r *http.Request) {
	if _, _, ok := s.config.Members.Key(heldKey(r)); !ok {
		refuse(w, http.StatusUnauthorized, errUnknownKey)
		return
	}
	replay, guide := s.config.Records(r.PathValue("token"))
	if replay == "" {
		refuse(w, http.StatusNotFound, api.Errorf(api.NotFound, "No run with this link has left a replay."))
		return
	}
	writeJSON(w, http.StatusOK, map[string]string{"replay": replay, "guide": guide})
}
