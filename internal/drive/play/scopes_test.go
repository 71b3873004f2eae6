package play_test

import (
	"io"
	"path/filepath"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/drive/play"
	"github.com/roombrowser/roombrowser/internal/drive/procedure"
)

func TestTheTerminalTakesOnlyAScopeThatIsOffered(t *testing.T) {
	j := newJob(t, map[string]string{"/": `<button onclick="hit('deleted'); this.after(' Gone ' + ++this.value)">Delete note</button>`})
	j.write("\n  - open: SITE\n  - click: Delete note\n  - click: Delete note\n  - assert: Gone 2\n")
	p, err := procedure.Load(filepath.Join(j.Workspace, "job.yaml"), nil)
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{[]string{"always", "Run", "n"}, make(chan string, 2)}
	owner := play.Owner{Service: j.Link, Who: j.Caller(), Out: term, Lines: term.lines, Wait: time.Minute}
	e, err := play.Play(t.Context(), p, play.Options{Owner: owner, Scripter: j.Link, Out: j.Workspace, Progress: io.Discard})
	if err != nil || e.Error != nil || len(term.answers) != 1 {
		t.Fatalf("%v, %+v, with the answers %q left", err, e.Error, term.answers)
	}
	j.wantHits("deleted", "deleted")
}
