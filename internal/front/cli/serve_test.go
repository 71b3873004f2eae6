package cli_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/roombrowser/roombrowser/internal/testkit/producttest"
)

func TestMain(m *testing.M) { producttest.Main(m) }

func TestABackgroundEngineHasOneLog(t *testing.T) {
	p := producttest.New(t)
	response, err := http.Post(strings.TrimSpace(p.OK("invite")), "", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	log, _ := os.ReadFile(p.Home.Log())
	crashes, _ := os.ReadFile(p.Home.Crashes())
	if !strings.Contains(string(log), `"msg":"invitation used"`) || len(crashes) > 0 {
		t.Errorf("the log holds:\n%s\nand the crash log:\n%s", log, crashes)
	}
}
