package rest

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestManualHasEveryRouteAndStatus(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/http.md")
	if err != nil {
		t.Fatal(err)
	}
	for path, methods := range describeRoutes()["paths"].(object) {
		for method := range methods.(object) {
			if route := "`" + strings.ToUpper(method) + " " + path + "`"; method != "parameters" && !strings.Contains(string(manual), route) {
				t.Errorf("the manual lacks %s", route)
			}
		}
	}
	for code, status := range statuses {
		if !regexp.MustCompile(fmt.Sprintf("\\| %d \\|.*`%s`", status, code)).Match(manual) {
			t.Errorf("the manual does not say that %s is %d", code, status)
		}
	}
}
