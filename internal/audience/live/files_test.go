package live

import (
	"io"
	"io/fs"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
)

type posted struct {
	field, name string
	content     io.Reader
}

func receipt(name string) posted { return posted{"file", name, strings.NewReader("lunch")} }

type blanks struct{}

func (blanks) Read(p []byte) (int, error) { return len(p), nil }

// post streams the files, so that their length is not known beforehand.
func (th *theatre) post(key string, files ...posted) (status int, body string) {
	pipe, sink := io.Pipe()
	defer pipe.Close()
	form := multipart.NewWriter(sink)
	go func() {
		for _, file := range files {
			if part, err := form.CreateFormFile(file.field, file.name); err == nil {
				_, _ = io.Copy(part, file.content) // a refusal cuts it short
			}
		}
		sink.CloseWithError(form.Close())
	}()
	request := must(http.NewRequestWithContext(th.t.Context(), http.MethodPost, th.link+"/files", pipe))
	request.Header.Set("Authorization", "Bearer "+key)
	request.Header.Set("Content-Type", form.FormDataContentType())
	response, err := th.web.Client().Do(request)
	if err != nil {
		th.t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

func TestOnlyTheDriverGivesAFileAndOnlyOneThatFits(t *testing.T) {
	th := newTheatre(t)
	olga, folder := th.key("olga"), filepath.Join(t.TempDir(), "given")
	th.join("olga").take()
	if status, body := th.post(olga, receipt("a.txt")); status != http.StatusConflict || !strings.Contains(body, "not asking for a file") {
		t.Errorf("with no picker: %d %s", status, body)
	}
	th.run.change(func(s *watch.State) { s.Picker = &watch.Picker{ID: 1, Kind: watch.FilePicker, Folder: folder} })
	for _, c := range []struct {
		key    string
		files  []posted
		status int
		reason string
	}{
		{"unknown", []posted{receipt("a.txt")}, http.StatusUnauthorized, "not known"},
		{th.key("maya"), []posted{receipt("a.txt")}, http.StatusForbidden, "do not have control"},
		{olga, nil, http.StatusBadRequest, "multipart/form-data"},
		{olga, []posted{{"upload", "a.txt", strings.NewReader("")}}, http.StatusBadRequest, "in the field file"},
		{olga, []posted{receipt("..")}, http.StatusBadRequest, "each with its name"},
		{olga, []posted{receipt("a.txt"), receipt("b.txt")}, http.StatusBadRequest, "takes one file"},
		{olga, []posted{{"file", "film.mp4", io.LimitReader(blanks{}, maxFileBytes+1)}}, http.StatusRequestEntityTooLarge, "at most 100 MB"},
	} {
		if status, body := th.post(c.key, c.files...); status != c.status || !strings.Contains(body, c.reason) {
			t.Errorf("got %d %s, want %d %s", status, body, c.status, c.reason)
		}
	}
	if inputs, _ := th.run.heard(); len(inputs) > 0 || len(must(os.ReadDir(folder))) > 0 {
		t.Fatalf("refused files were kept, or the run heard %+v", inputs)
	}

	for i, name := range []string{"../../reçu 1.txt", `C:\Users\olga\reçu 1.txt`} {
		if status, body := th.post(olga, receipt(name)); status != http.StatusOK {
			t.Fatalf("%s: %d %s", name, status, body)
		}
		inputs, _ := th.run.heard()
		inside := must(filepath.Rel(folder, (*inputs[i].Files)[0]))
		if content, err := fs.ReadFile(os.DirFS(folder), filepath.ToSlash(inside)); string(content) != "lunch" || filepath.Base(inside) != "reçu 1.txt" {
			t.Errorf("%s became %s, with %q, %v", name, inside, content, err)
		}
	}
}

func TestOnlyTheDriverPicksAndOnlyWhatFits(t *testing.T) {
	th := newTheatre(t)
	olga, maya := th.join("olga"), th.join("maya")
	olga.take()
	olga.refused(api.NotFound, `{"type":"pick","value":"2026-11-05"}`)
	th.run.change(func(s *watch.State) { s.Picker = &watch.Picker{ID: 1, Kind: "date", Max: "2026-12-31"} })
	olga.refused(api.BadInput, `{"type":"pick","value":"2027-01-01"}`)
	maya.refused(api.Declined, `{"type":"pick","value":"2026-11-05"}`)
	maya.refused(api.NotYours, `{"type":"take","record":true}`)
	maya.refused(api.NotYours, `{"type":"stop"}`)
	olga.send(`{"type":"pick","value":"2026-11-05","files":["notes.txt"]}`)
	olga.settle()
	if inputs, _ := th.run.heard(); len(inputs) != 1 || *inputs[0].Value != "2026-11-05" || inputs[0].Files != nil || maya.state.Picker != nil {
		t.Errorf("the run heard %+v, and maya is offered %+v", inputs, maya.state.Picker)
	}
}
