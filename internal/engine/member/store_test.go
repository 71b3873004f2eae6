package member

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func keyFor(t *testing.T, s *Store, name, held string) string {
	t.Helper()
	_, key, err := s.Redeem(must(s.Invite(name)), held)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func TestInvitationWorksOnceEvenInARace(t *testing.T) {
	s := must(Open(t.TempDir()))
	code := must(s.Invite("Maya"))
	var winners atomic.Int32
	var racers sync.WaitGroup
	for range 8 {
		racers.Go(func() {
			if name, _, err := s.Redeem(code, ""); err == nil && name == "maya" {
				winners.Add(1)
			}
		})
	}
	racers.Wait()
	if winners.Load() != 1 || s.Invited(code) {
		t.Errorf("redeemed %d times; still good: %v", winners.Load(), s.Invited(code))
	}
}

func TestInvitationRunsOutAndItsKeyDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := must(Open(t.TempDir()))
		code, key := must(s.Invite("maya")), keyFor(t, s, "maya", "")
		time.Sleep(invitationLife - time.Second)
		if !s.Invited(code) {
			t.Error("the invitation ran out early")
		}
		time.Sleep(time.Second)
		if _, _, err := s.Redeem(code, ""); api.CodeOf(err) != api.NotFound {
			t.Errorf("redeeming it late: %v", err)
		}
		if _, _, ok := s.Key(key); !ok {
			t.Error("the key ran out")
		}
	})
}

func TestHeldKeyIsKeptOnlyForTheSameMember(t *testing.T) {
	s := must(Open(t.TempDir()))
	held := keyFor(t, s, "maya", "")
	if keyFor(t, s, "maya", held) != held {
		t.Error("maya got a second key")
	}
	if name, _, _ := s.Key(keyFor(t, s, "linh", held)); name != "linh" {
		t.Errorf("linh's invitation gave the key of %q", name)
	}
	if keyFor(t, s, "maya", "made-up") == "made-up" {
		t.Error("a browser chose its own key")
	}
}

func TestEachSecretOpensOneDoorAndSurvivesARestart(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	s := must(Open(dir))
	secrets := map[kind]string{invitation: must(s.Invite("maya")), key: keyFor(t, s, "maya", ""), token: must(s.Token("maya")), hostToken: must(s.HostToken("maya")), "none": ""}
	stored := string(must(os.ReadFile(s.path)))
	if mode := must(os.Stat(s.path)).Mode(); runtime.GOOS != "windows" && mode.Perm() != 0o600 {
		t.Errorf("the file's mode is %v", mode)
	}

	s = must(Open(dir))
	for of, secret := range secrets {
		_, _, isKey := s.Key(secret)
		who, isBearer := s.Bearer(secret)
		if s.Invited(secret) != (of == invitation) || isKey != (of == key) || isBearer != (of == token || of == hostToken) || who.Host != (of == hostToken) {
			t.Errorf("%s: invitation %v, key %v, bearer %v %+v", of, s.Invited(secret), isKey, isBearer, who)
		}
		if secret != "" && strings.Contains(stored, secret) {
			t.Errorf("the %s is in the file", of)
		}
	}
}

func TestRevokeEndsOneName(t *testing.T) {
	dir := t.TempDir()
	s := must(Open(dir))
	code, key, bearer, others := must(s.Invite("maya")), keyFor(t, s, "maya", ""), must(s.Token("maya")), must(s.Token("linh"))
	_, revoked, _ := s.Key(key)
	if ended := must(s.Revoke("MAYA")); ended != 3 {
		t.Errorf("ended %d, want 3", ended)
	}
	<-revoked
	for _, s := range []*Store{s, must(Open(dir))} {
		_, _, keyWorks := s.Key(key)
		_, tokenWorks := s.Bearer(bearer)
		_, othersWorks := s.Bearer(others)
		if s.Invited(code) || keyWorks || tokenWorks || !othersWorks {
			t.Errorf("invitation %v, key %v, token %v, linh's token %v", s.Invited(code), keyWorks, tokenWorks, othersWorks)
		}
	}
	_, revoked, _ = s.Key(keyFor(t, s, "maya", ""))
	select {
	case <-revoked:
		t.Error("a new key is born revoked")
	default:
	}
}

func TestRefusals(t *testing.T) {
	s := must(Open(t.TempDir()))
	if _, err := s.Token("../maya"); api.CodeOf(err) != api.BadInput {
		t.Errorf("a bad name: %v", err)
	}
	for range maxInvitations {
		s.all.add(invitation, "maya")
	}
	if _, err := s.Invite("linh"); api.CodeOf(err) != api.Limit {
		t.Errorf("one invitation too many: %v", err)
	}
}

func TestFailedSaveChangesNothing(t *testing.T) {
	s := must(Open(t.TempDir()))
	code := must(s.Invite("maya"))
	s.path = filepath.Join(s.path, "under-a-file")
	if _, _, err := s.Redeem(code, ""); err == nil || !s.Invited(code) {
		t.Errorf("error %v; still good: %v", err, s.Invited(code))
	}
}

func TestOpenSaysWhatIsWrongWithTheFile(t *testing.T) {
	for content, want := range map[string]string{
		"\uFEFF{\r\n\"version\": 1, \"credentials\": {}}\r\n": "",
		`{"version": 2, "credentials": []}`:                   "newer",
		`{"version": 1, "cred`:                                "damaged",
		`{}`:                                                  "damaged",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "members.json"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(dir); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", content, err, want)
		}
	}
}
