package link

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
)

// maxRequest is far above any call's size; the largest carries a bundle of cookies and storage.
const maxRequest = 64 << 20

// Server is the engine's end of the link. Serve it only on a Claim's listener.
type Server struct {
	admit Admit
	calls map[string]func(context.Context, *json.Decoder) (any, error)
}

// Admit decides on each call before it is read. A stranger is a front of another Build that would start
// its own engine if this one ended. If ok is false the front is told that this engine is stopping;
// otherwise done is called when the call is over.
type Admit func(call string, stranger bool) (done func(), ok bool)

// NewServer returns a Server that has no calls yet.
func NewServer(admit Admit) *Server {
	return &Server{admit, map[string]func(context.Context, *json.Decoder) (any, error){}}
}

// Handle makes answer the handler of call. It must not be called once s is serving.
func Handle[In, Out any](s *Server, call Call[In, Out], answer func(ctx context.Context, who api.Caller, args In) (Out, error)) {
	s.calls[string(call)] = func(ctx context.Context, body *json.Decoder) (any, error) {
		var r request[In]
		if err := body.Decode(&r); err != nil {
			return nil, tooOld(err.Error())
		}
		return answer(ctx, r.Who, r.Args)
	}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name, build := strings.TrimPrefix(r.URL.Path, "/"), r.Header.Get(buildHeader)
	done, ok := s.admit(name, build != "" && build != Build())
	if !ok {
		w.Header().Set("Connection", "close")
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	defer done()

	// The body is read first because only then does net/http notice a front that has gone.
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
	// The header goes out before the call begins, so a front that gets none knows that nothing was done.
	if http.NewResponseController(w).Flush() != nil {
		return
	}
	var reply reply
	if err != nil {
		err = api.Errorf(api.Limit, "The call did not arrive whole, or is larger than %d MB. Send less.", maxRequest>>20)
	} else {
		reply.Out, err = s.answer(r.Context(), name, body)
	}
	if err != nil {
		reply.Out, reply.Failure = nil, &api.Error{Code: api.CodeOf(err), Reason: err.Error()}
		if known, ok := errors.AsType[*api.Error](err); ok {
			reply.Failure.Page = known.Page
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(reply) // it fails only when the front has gone
}

func (s *Server) answer(ctx context.Context, name string, body []byte) (any, error) {
	call, ok := s.calls[name]
	if !ok {
		return nil, tooOld("it has no call " + name)
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields() // a newer front's policy must not be dropped in silence
	return call(ctx, decoder)
}

func tooOld(why string) error {
	return api.Errorf(api.Internal, "The running engine is version %s and does not understand this call (%s). Run `roombrowser stop`, which keeps its runs, and try again.", Build(), why)
}
