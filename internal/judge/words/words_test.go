package words

import (
	"fmt"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"Préférences":       "preferences",
		"Pre\u0301fe\u0301": "prefe",
		"ĐĂNG NHẬP":         "dang nhap",
		"Schlie\u00adßen":   "schliessen",
		"db-4321, v2":       "db 4321 v 2",
		"ＯＫ　１２":             "ok 12",
		"导出CSV":             "导 出 csv",
		"ﾛｸﾞｲﾝ":             "ロ グ イ ン",
		"⚙️ \xff":           "",
		"GitHub":            "github",
	} {
		if got := Join(Split(text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if got := Join(SplitCode("chat.postMessage HTMLExport DELETE_ALL")); got != "chat post message html export delete all" {
		t.Errorf("got %q", got)
	}
}

func TestScan(t *testing.T) {
	v := Parse("# A comment\r\nin: sign, thêm, xóa,\r\n  löschen\r\nout: sign out, ban\r\nlong: löschen")
	for text, want := range map[string]string{
		"Sign out, then sign": "[{0 2 [out]} {3 4 [in]}]",
		"XOÁ":                 "[{0 1 [in]}]",
		"loschen":             "[{0 1 [in long]}]",
		"them, bạn":           "[]",
	} {
		if got := fmt.Sprint(v.Scan(Split(text))); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestAnyTextSplitsIntoValidWords(t *testing.T) {
	propertytest.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		for _, w := range append(Split(text), SplitCode(text)...) {
			if w.Text == "" || !utf8.ValidString(w.Text) {
				t.Fatalf("got the word %q", w.Text)
			}
		}
	})
}
