package producttest

import (
	"strings"
	"testing"
)

func TestCommandsGetNoModelOfTheDevelopers(t *testing.T) {
	for _, name := range []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY"} {
		t.Setenv(name, "inherited-dummy")
	}
	forgetModels()
	for _, entry := range newProduct(t, sharedHome).Command("task").Env {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "ANTHROPIC_") || strings.HasPrefix(name, "OPENAI_") {
			t.Errorf("%s is passed on", name)
		}
	}
}
