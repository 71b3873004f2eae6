//go:build unix

package engine_test

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

// slowSite serves a download that ends when finish gets a word, and tells when Chrome has let go of one.
func slowSite(t *testing.T) (url string, finish chan<- bool, dropped <-chan bool) {
	url, mux := producttest.Site(t, map[string]string{"/": `<a href=/big.csv>Export</a>`})
	ending, dropping := make(chan bool), make(chan bool, 8)
	mux.HandleFunc("/big.csv", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		_, _ = io.WriteString(w, strings.Repeat("row\n", 1000))
		_ = http.NewResponseController(w).Flush()
		select {
		case <-ending:
		case <-r.Context().Done():
			dropping <- true
		}
	})
	return url, ending, dropping
}

func TestCloseNamesLateDownloadsAndCancelsTheRest(t *testing.T) {
	t.Parallel()
	p := producttest.Shared(t)
	me := userOf(t, p)
	url, finish, dropped := slowSite(t)
	page := me.open(url)
	for range 2 {
		shows(t, me.press(page, "Export"), "still under way")
	}
	finish <- true
	closed := producttest.WantOK(t, p.Link.Close(t.Context(), me.Caller, api.CloseArgs{}))
	shows(t, closed, "not saved (big.csv): it was still under way")
	if !slices.Equal(closed.Head.Files, []string{"downloads/big.csv"}) || len(p.File("downloads/big.csv")) != 4000 {
		t.Errorf("the close names %q", closed.Head.Files)
	}
	producttest.Eventually(t, "the end of the other download", func() bool { return len(dropped) == 1 })
}

func TestADownloadThatIsLostIsReportedOnce(t *testing.T) {
	t.Parallel()
	p := producttest.New(t)
	me := userOf(t, p)
	url, finish, _ := slowSite(t)

	me.press(me.open(url), "Export")
	finish <- true
	producttest.Eventually(t, "the file", func() bool {
		journals, _ := filepath.Glob(filepath.Join(p.Home.Journals(), "*", "journal.jsonl"))
		text, _ := os.ReadFile(journals[0])
		return bytes.Contains(text, []byte(`"downloaded"`))
	})
	kill(t, p.Status().PID)
	page := me.open(url)
	shows(t, page, "downloads/big.csv")

	for _, loss := range []struct {
		pid   func() int
		cause string
	}{
		{func() int { return p.Status().Browsers[0].PID }, "its Chrome ended"},
		{func() int { return p.Status().PID }, "the engine ended"},
	} {
		me.press(page, "Export")
		kill(t, loss.pid())
		producttest.Eventually(t, loss.cause, func() bool { return strings.Contains(me.view("").Head.Note, "not saved (big.csv): "+loss.cause) })
		if page = me.open(url); strings.Contains(page.Text(), "big.csv") {
			t.Errorf("it is told again: %s", page.Text())
		}
	}
}

func TestTheStepsOfADamagedJournalAreSaved(t *testing.T) {
	t.Parallel()
	p, site := producttest.New(t), newShop(t)
	me, other := userOf(t, p), userOf(t, p).in("other")
	folders := map[string]string{}
	for _, u := range []user{me, other} {
		page := u.open(site.url)
		u.press(page, "Step up")
		folders[u.Room] = filepath.Join(p.Home.Journals(), page.Head.Run)
	}
	p.OK("stop")
	for _, folder := range folders {
		text, _ := os.ReadFile(filepath.Join(folder, "journal.jsonl"))
		if err := os.WriteFile(filepath.Join(folder, "journal.jsonl"), append(make([]byte, 20), text[20:]...), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Remove(filepath.Join(folders["other"], "header.jsonl")); err != nil { // the first release kept no spare
		t.Fatal(err)
	}

	ownerless := filepath.Base(folders["other"])
	saved := filepath.Join(folders["other"], ownerless+".html")
	for _, command := range []string{"status", "doctor"} {
		said := p.OK(command)
		if !strings.Contains(said, saved) || !strings.Contains(said, filepath.Base(folders[me.Room])+" is damaged") {
			t.Errorf("%s says:\n%s", command, said)
		}
	}
	shows(t, other.view(ownerless), "journal is damaged")
	salvaged, _ := os.ReadFile(saved)
	for _, replay := range [][]byte{salvaged, p.File(me.close().Replay)} {
		if !bytes.Contains(replay, []byte("Step up")) {
			t.Error("a replay lacks its step")
		}
	}
}
