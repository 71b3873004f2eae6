package launch

import (
	"os"
	"slices"
	"strings"
)

// The profile holds a person's real sign-ins, so nothing here weakens it: the sandbox, site
// isolation, Safe Browsing, the popup blocker and the system's key store all stay on.

// profileFlags go to every Chrome on a profile of ours, automated or not.
func profileFlags(profile string) []string {
	flags := []string{
		"--user-data-dir=" + profile,
		"--restore-last-session", // keeps session cookies; prepareProfile sees that no tab comes back
		"--no-first-run",
		"--no-default-browser-check",
		"--disable-search-engine-choice-screen",
		"--hide-crash-restore-bubble",
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // as root, Chrome starts no other way
	}
	return flags
}

// stayingFlags keep the program that we start from handing over to a new process, which would not have our pipes,
// and whose end we would not see. On Windows an elevated Chrome does that, and so does Edge under a compatibility layer.
func stayingFlags(goos, path string) []string {
	switch {
	case goos != "windows":
		return nil
	case strings.Contains(strings.ToLower(path), "msedge"):
		return []string{"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"}
	}
	return []string{"--do-not-de-elevate"}
}

func automatedFlags(o Options) []string {
	flags := append(profileFlags(o.Profile),
		"--remote-debugging-pipe",
		"--no-startup-window", // each run makes its own, and with the pipe Chrome stays alive without one

		// Nothing that Chrome itself draws may hold a run up.
		"--deny-permission-prompts",
		"--disable-hang-monitor",
		"--disable-default-apps",
		"--disable-features=Translate,MediaRouter,GlobalMediaControls,PrivacySandboxSettings4,LensOverlay",

		// A run's window usually lies behind the person's own.
		"--disable-background-timer-throttling",
		"--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding",
		"--disable-features=CalculateNativeWinOcclusion",

		// Each window would load two web pages for the address bar's suggestions, in a process of their own.
		"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",
		// With either of these on, each page of the same site is given a new frame, at a third more work.
		"--disable-features=BackForwardCache,RenderDocument",
		// A screenshot is then of the page's very next frame, so the next step need not wait for its encoding.
		"--enable-features=CDPScreenshotNewSurface",
	)
	if o.Headless {
		flags = append(flags, "--headless", "--mute-audio")
	}
	return mergeLists(append(flags, o.Args...))
}

// mergeLists joins the flags that hold lists, because Chrome reads only the last of each name.
func mergeLists(flags []string) []string {
	for _, prefix := range []string{"--disable-features=", "--enable-features="} {
		var items []string
		flags = slices.DeleteFunc(flags, func(flag string) bool {
			list, ok := strings.CutPrefix(flag, prefix)
			if ok {
				items = append(items, list)
			}
			return ok
		})
		if items != nil {
			flags = append(flags, prefix+strings.Join(items, ","))
		}
	}
	return flags
}
