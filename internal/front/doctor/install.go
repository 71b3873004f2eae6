package doctor

import (
	"os"
	"os/exec"
)

// software has its package's name for each package manager, and under "" where to get it without one.
type software map[string]string

var (
	chromePackage = software{
		"apt-get": "chromium", "dnf": "chromium", "pacman": "chromium", "apk": "chromium", "zypper": "chromium",
		"brew": "--cask google-chrome", "winget": "Google.Chrome",
		"": "install Chrome from https://www.google.com/chrome/",
	}
	fontsPackage = software{
		"apt-get": "fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji",
		"dnf":     "default-fonts",
		"pacman":  "noto-fonts noto-fonts-cjk noto-fonts-emoji",
		"apk":     "font-noto-all font-noto-cjk font-noto-emoji",
		"":        "install the Noto fonts for those scripts, from https://fonts.google.com/noto",
	}
	ffmpegPackage = software{
		"apt-get": "ffmpeg", "pacman": "ffmpeg", "apk": "ffmpeg", "brew": "ffmpeg", "winget": "Gyan.FFmpeg",
		"": "install it from https://ffmpeg.org/download.html",
	}
)

var managers = []struct {
	program, verb string
	asRoot        bool
}{
	{"apt-get", "install", true},
	{"dnf", "install", true},
	{"pacman", "-S", true},
	{"apk", "add", true},
	{"zypper", "install", true},
	{"brew", "install", false},
	{"winget", "install", false},
}

// install is the command that installs s on this machine.
func (s software) install() string {
	for _, m := range managers {
		if _, err := exec.LookPath(m.program); err != nil || s[m.program] == "" {
			continue
		}
		command := m.program + " " + m.verb + " " + s[m.program]
		if m.asRoot && os.Geteuid() != 0 {
			return "sudo " + command
		}
		return command
	}
	return s[""]
}
