package engine_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"path"
	"testing"

	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

// A run's id is no secret: it is in logs, in file names and in what the agent says in its room.
func TestOnlyTheLiveLinkLeadsAMemberToAnothersReplay(t *testing.T) {
	t.Parallel()
	p, site := producttest.New(t), newShop(t)
	_, base := p.Serve()
	maya := clientFor(t, p, base, "--member", "maya")
	head := producttest.WantOK(t, maya.open(site.url+"/who")).Head
	producttest.WantOK(t, maya.call("close", `{}`))

	var redeemed struct{ Key string }
	if body := (client{t: t}).do("POST", p.OK("invite", "--member", "linh"), "").body; json.Unmarshal([]byte(body), &redeemed) != nil {
		t.Fatalf("the invitation gave %s", body)
	}
	linh := client{t, base, []string{"Authorization: Bearer " + redeemed.Key}}
	for token, want := range map[string]int{
		path.Base(head.Live): http.StatusOK,
		head.Run:             http.StatusNotFound,
		"maya/" + head.Run:   http.StatusNotFound,
	} {
		if got := linh.do("GET", "/live/"+url.PathEscape(token)+"/records.json", ""); got.status != want {
			t.Errorf("%s gave %d, not %d: %s", token, got.status, want, got.body)
		}
	}
	if got := clientFor(t, p, base, "--host", "bot").with("Roombrowser-Member: maya").do("GET", "/v1/runs/"+head.Run+"/replay", ""); got.status != http.StatusOK {
		t.Errorf("the owner's bot got %d", got.status)
	}
}
