package chat

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/client"
)

// fussy is a platform on which every upload ends in that way.
type fussy struct {
	Platform
	upload error
}

func (f fussy) Upload(context.Context, string, File) error          { return f.upload }
func (fussy) Send(context.Context, string, Message) (string, error) { return "m1", nil }

func TestALongCardPointsToItsFileOnlyIfThatArrived(t *testing.T) {
	engine := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(client.Question{Kind: "irreversible", Picture: []byte("JPEG"), Summary: strings.Repeat("x", 2*maxQuote)})
	}))
	defer engine.Close()
	for _, upload := range []error{nil, ErrRefused, errors.New("the connection broke")} {
		b, q := &bot{Config: Config{Platform: fussy{upload: upload}}}, new(question)
		for range 2*attachmentTries + 1 {
			if q.MessageID == "" {
				_ = b.ask(t.Context(), client.Client{Server: engine.URL}, q)
			}
		}
		foot := q.Message.Foot
		if !strings.Contains(foot, "only a part") || strings.Contains(foot, wholeName) != (upload == nil) || strings.Contains(foot, "live view") == (upload == nil) {
			t.Errorf("after uploads that ended in %v, the card says %q", upload, foot)
		}
	}
}
