// Package editor is a local page on which a person drops, rewords and blurs the steps of a guide, and saves it.
package editor

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/guide"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

//go:embed page
var files embed.FS

const (
	maxRequest = 16 << 20
	policy     = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

// Config says what is edited, and how it is saved.
type Config struct {
	Guide guide.Guide
	File  string // where it is saved; the person chooses the extension
	Save  func(ctx context.Context, g guide.Guide, file string) error
}

// Editor serves the page, at an address that nobody can guess.
type Editor struct {
	config   Config
	listener net.Listener
	secret   string
	saving   sync.Mutex
}

// New makes an editor that will serve on listener.
func New(config Config, listener net.Listener) *Editor {
	return &Editor{config: config, listener: listener, secret: rand.Text()}
}

// URL is the page's.
func (e *Editor) URL() string { return "http://" + e.listener.Addr().String() + "/" + e.secret + "/" }

// Serve serves until ctx ends.
func (e *Editor) Serve(ctx context.Context) error {
	page, _ := fs.Sub(files, "page") // it is embedded
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.HandleFunc("GET /guide.json", e.describe)
	mux.HandleFunc("GET /pictures/{step}", e.preview)
	mux.HandleFunc("POST /save", e.save)
	routes := http.StripPrefix("/"+e.secret, new(http.CrossOriginProtection).Handler(mux))
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		routes.ServeHTTP(w, r)
	})}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	err := server.Serve(e.listener)
	e.saving.Lock() // a save under way must get to clear up
	defer e.saving.Unlock()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

func (e *Editor) stem() string { return strings.TrimSuffix(e.config.File, filepath.Ext(e.config.File)) }

func (e *Editor) describe(w http.ResponseWriter, _ *http.Request) {
	headings := make([]string, len(e.config.Guide.Steps))
	for i, step := range e.config.Guide.Steps {
		headings[i] = step.Card.Heading()
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"guide": e.config.Guide, "headings": headings, "stem": e.stem()}) // it fails only when the page has gone
}

// preview draws blurs with the code that saving uses, so that the person sees what readers will.
func (e *Editor) preview(w http.ResponseWriter, r *http.Request) {
	steps := e.config.Guide.Steps
	n, _ := strconv.Atoi(r.PathValue("step"))
	var blurs []picture.Box
	if n < 1 || n > len(steps) || steps[n-1].Picture == nil || json.Unmarshal([]byte(r.FormValue("blurs")), &blurs) != nil {
		http.NotFound(w, r)
		return
	}
	jpeg, err := steps[n-1].Preview(blurs)
	if err != nil {
		refuse(w, err)
		return
	}
	w.Header().Set("Content-Type", "image/jpeg")
	_, _ = w.Write(jpeg)
}

func (e *Editor) save(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Format, Title, Start string
		Steps                []guide.Edit
	}
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&request); err != nil || filepath.Ext(request.Format) != request.Format {
		refuse(w, api.Errorf(api.BadInput, "The edits cannot be read. Reload the page."))
		return
	}
	g, file := e.config.Guide, e.stem()+request.Format
	g.Title, g.Start = request.Title, request.Start
	g, err := g.Edited(request.Steps)
	if err == nil {
		e.saving.Lock()
		defer e.saving.Unlock()
		err = e.config.Save(r.Context(), g, file)
	}
	if err != nil {
		refuse(w, err)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

func refuse(w http.ResponseWriter, err error) {
	status := http.StatusInternalServerError
	if api.CodeOf(err) == api.BadInput {
		status = http.StatusBadRequest
	}
	http.Error(w, err.Error(), status)
}
