package engine

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/atomicfile"
)

const shareVersion = 1

// sandboxed gives a shared file an origin of its own and no network. Its member can replace it
// through /v1/files, and the engine's origin holds other members' keys.
const sandboxed = "sandbox allow-scripts; default-src 'none'; img-src 'self' data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'; form-action 'none'"

// shares is the folder that says where each link to a closed run's replay and guide leads.
// A link needs no token, so that it can be pasted in a chat; only its hash is stored.
type shares string

// share is what one link opens. The files keep their names in it, so the replay's own link to the guide works.
type share struct {
	Version   int      `json:"version"`
	Workspace string   `json:"workspace"`
	Files     []string `json:"files"`
}

// The places in a share's Files. It may have no guide.
const (
	replayFile = iota
	guideFile
)

func (s share) open(i int) (*os.File, error) {
	return os.OpenInRoot(s.Workspace, filepath.FromSlash(s.Files[i]))
}

// links are those of the files that it has, on the engine at base.
func (s share) links(base, secret string) (replay, guide string) {
	link := func(i int) string {
		if i >= len(s.Files) {
			return ""
		}
		return base + "/records/" + secret + "/" + url.PathEscape(path.Base(s.Files[i]))
	}
	return link(replayFile), link(guideFile)
}

func (s shares) path(secret string) string {
	return filepath.Join(string(s), fmt.Sprintf("%x.json", sha256.Sum256([]byte(secret))))
}

// add sets the links of closed, on the engine at base.
func (s shares) add(base, workspace string, closed *api.Closed) error {
	return s.addAs(rand.Text(), base, workspace, closed)
}

func (s shares) addAs(secret, base, workspace string, closed *api.Closed) error {
	shared := share{shareVersion, workspace, []string{closed.Replay}}
	if closed.GIF != "" {
		shared.Files = append(shared.Files, closed.GIF)
	}
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	text, _ := json.Marshal(shared) // plain data always encodes
	if err := atomicfile.Write(s.path(secret), text, 0o600); err != nil {
		return err
	}
	closed.ReplayURL, closed.GIFURL = shared.links(base, secret)
	return nil
}

// read gives a share without files if there is none, or if it is damaged or of a newer version.
func (s shares) read(secret string) (shared share) {
	if text, err := os.ReadFile(s.path(secret)); err != nil || json.Unmarshal(text, &shared) != nil || shared.Version > shareVersion {
		return share{Version: shared.Version}
	}
	return shared
}

var salting sync.Mutex

// secretFor derives a share's secret from its key and the home's salt, so that it need not be stored and a guest cannot work it out.
func (s shares) secretFor(key shareKey) (string, error) {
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
	mac.Write([]byte(key))
	return base32.StdEncoding.EncodeToString(mac.Sum(nil)[:20]), err
}

// ServeHTTP serves /records/{secret}/{file}.
func (s shares) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	shared := s.read(r.PathValue("secret"))
	if shared.Version > shareVersion {
		http.Error(w, "This link was made by a newer roombrowser. Upgrade the server.", http.StatusNotImplemented)
		return
	}
	i := slices.IndexFunc(shared.Files, func(file string) bool { return path.Base(file) == r.PathValue("file") })
	if i < 0 {
		http.Error(w, "There is no such replay. Check that the link is whole.", http.StatusNotFound)
		return
	}
	file, err := shared.open(i)
	if err != nil {
		http.Error(w, "This file has been deleted from its workspace.", http.StatusNotFound)
		return
	}
	defer file.Close()
	w.Header().Add("Content-Security-Policy", sandboxed)
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("Cache-Control", "private, no-cache")
	w.Header().Set("X-Robots-Tag", "noindex")
	http.ServeContent(w, r, file.Name(), time.Time{}, file)
}
