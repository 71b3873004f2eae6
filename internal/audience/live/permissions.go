package live

import (
	"net/http"

	"github.com/roombrowser/roombrowser/internal/api"
)

// Permissions are those that members have given.
type Permissions interface {
	// List may return some along with an error.
	List(member string) ([]api.Permission, error)
	// Revoke takes an id, or "" for all.
	Revoke(member, id string) (int, error)
}

// servePermissions answers the permissions of the member whose key comes with the request, after a DELETE has ended one.
func (s *Server) servePermissions(w http.ResponseWriter, r *http.Request) {
	name, _, ok := s.config.Members.Key(heldKey(r))
	if !ok {
		refuse(w, http.StatusUnauthorized, errUnknownKey)
		return
	}
	if r.Method == http.MethodDelete {
		if _, err := s.config.Permissions.Revoke(name, r.URL.Query().Get("id")); api.CodeOf(err) == api.NotFound {
			refuse(w, http.StatusNotFound, err)
			return
		} else if err != nil {
			refuse(w, http.StatusInternalServerError, err)
			return
		}
	}
	list, err := s.config.Permissions.List(name)
	answer := map[string]any{"permissions": append([]api.Permission{}, list...)}
	if err != nil {
		answer["reason"] = err.Error()
	}
	writeJSON(w, http.StatusOK, answer)
}

func (s *Server) mountPermissions() {
	if s.config.Permissions != nil {
		s.mux.HandleFunc("GET /live/permissions.json", s.servePermissions)
		s.mux.HandleFunc("DELETE /live/permissions.json", s.servePermissions)
	}
}
