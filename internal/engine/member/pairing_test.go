package member

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
)

func storeWithCode(t *testing.T, dir string) (*Store, string) {
	t.Helper()
	s, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	code, err := s.PairingCode("Maya")
	if err != nil {
		t.Fatal(err)
	}
	return s, code
}

func wantPair(t *testing.T, s *Store, code, account string, want api.Code) {
	t.Helper()
	if _, err := s.Pair(code, account, "chat"); (err == nil) != (want == "") || err != nil && api.CodeOf(err) != want {
		t.Fatalf("%s sent %s: %v, want %q", account, code, err, want)
	}
}

func TestCodePairsOneAccountUntilItsMemberIsRevoked(t *testing.T) {
	dir := t.TempDir()
	_, code := storeWithCode(t, dir)
	s, _ := storeWithCode(t, dir)
	wantPair(t, s, " "+strings.NewReplacer("-", " ", "0", "o", "1", "l").Replace(strings.ToLower(code))+"\r\n", "telegram:7", "")
	wantPair(t, s, code, "telegram:8", api.NotFound)
	if _, _, err := s.Redeem(plainCode(code), ""); err == nil {
		t.Error("a pairing code passed for an invitation")
	}

	s, unused := storeWithCode(t, dir)
	if got := s.Pairings(); !slices.Equal(got, []api.Pairing{{Member: "maya", Account: "telegram:7", Chat: "chat"}}) {
		t.Errorf("after a restart: %v", got)
	}
	if stored, _ := os.ReadFile(filepath.Join(dir, "pairings.json")); strings.Contains(string(stored), plainCode(unused)) {
		t.Error("a code is stored as it is")
	}
	if ended, err := s.Revoke("maya"); ended != 3 || err != nil || len(s.Pairings()) > 0 {
		t.Errorf("revoking ended %d, %v, and left %v", ended, err, s.Pairings())
	}
	wantPair(t, s, unused, "telegram:7", api.NotFound)
}

func TestGuessingIsSlowedAndThenRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, code := storeWithCode(t, t.TempDir())
		for range freeGuesses {
			wantPair(t, s, "AAAAA-AAAAA", "a", api.NotFound)
		}
		wantPair(t, s, code, "a", api.Limit)
		for range mostGuesses - freeGuesses - 1 {
			time.Sleep(2 * time.Minute)
			wantPair(t, s, "AAAAA-AAAAA", "a", api.NotFound)
		}
		time.Sleep(5 * time.Minute)
		wantPair(t, s, code, "a", api.Limit)
		wantPair(t, s, code, "b", "")

		stale, _ := s.PairingCode("maya")
		time.Sleep(refusedFor)
		wantPair(t, s, stale, "a", api.NotFound)
		fresh, _ := s.PairingCode("maya")
		wantPair(t, s, fresh, "a", "")
	})
}

func TestNewerPairingsAreRefused(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "pairings.json"), []byte(`{"version":2,"paired":7}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("got %v", err)
	}
}
