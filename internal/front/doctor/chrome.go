package doctor

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/browser/launch"
	"github.com/roombrowser/roombrowser/internal/engine/home"
)

// checkChrome starts Chrome as a run would, on a blank profile in the home, and has a page run a script.
func checkChrome(ctx context.Context, h home.Home, flags api.Browser) Check {
	const name = "chrome"
	path, err := launch.Find(flags.Path)
	switch {
	case err != nil && flags.Path != "":
		return Check{name, Failed, "There is no program " + flags.Path + ".", "correct --chrome or ROOMBROWSER_CHROME, or leave it out to use the installed one"}
	case err != nil:
		return Check{name, Failed, "No Chrome, Chromium or Edge was found.", chromePackage.install()}
	}
	profile, err := os.MkdirTemp(string(h), "doctor-")
	if err != nil {
		return Check{name, Warning, path + " was not tried, since the home has no room for a profile.", ""}
	}
	defer os.RemoveAll(profile)

	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	b, err := chrome.Launch(ctx, launch.Options{Path: path, Args: flags.Args, Headless: flags.Headless, Profile: profile})
	if err == nil {
		err = tryPage(ctx, b)
	}
	if err != nil {
		detail, _, _ := strings.Cut(err.Error(), " Run `roombrowser doctor`")
		return Check{name, Failed, detail, mendChrome(path, detail)}
	}
	shown := "in a visible window"
	if b.Headless() && flags.Headless {
		shown = "headless"
	} else if b.Headless() {
		shown = "headless, since " + b.NoWindow()
	}
	detail := fmt.Sprintf("%s (%s) runs %s.", b.Product(), path, shown)
	if os.Geteuid() == 0 {
		return Check{name, Warning, detail + " As root it has no sandbox.", "run roombrowser as an ordinary user"}
	}
	return Check{name, OK, detail, ""}
}

// tryPage also closes b.
func tryPage(ctx context.Context, b *chrome.Browser) error {
	defer b.Close()
	tab, err := b.NewTab(ctx)
	if err == nil {
		_, err = tab.Main().Evaluate(ctx, "true")
	}
	if err != nil {
		return fmt.Errorf("%s answers, but cannot show a page: %w", b.Product(), err)
	}
	return nil
}

// mendChrome reads the usual causes from Chrome's last words.
func mendChrome(path, words string) string {
	says := func(phrase string) bool { return strings.Contains(strings.ToLower(words), phrase) }
	switch {
	case says("sandbox") || says("namespace"):
		return "let Chrome's sandbox start: install Chrome as a system package (on Debian, with chromium-sandbox), and in a container allow user namespaces"
	case says("shared libraries"):
		return "a library that it needs is missing, which the system's own package brings: " + chromePackage.install()
	case strings.HasPrefix(path, "/snap/") || says("snap"):
		return "a snap cannot use a hidden folder, so: export ROOMBROWSER_HOME=~/snap/chromium/common/roombrowser"
	}
	return "check --chrome and --chrome-arg, or install it anew: " + chromePackage.install()
}

func checkEndpoint(ctx context.Context, who api.Caller) Check {
	const name = "chrome"
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	b, err := chrome.Attach(ctx, strings.ReplaceAll(who.Browser.Endpoint, api.MemberPlaceholder, who.Member))
	if err != nil {
		return Check{name, Failed, err.Error(), ""} // the error says how to start one
	}
	defer b.Close()
	return Check{name, OK, b.Product() + ", at --endpoint", ""}
}
