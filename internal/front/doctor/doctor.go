// Package doctor tries what roombrowser needs of a machine, and names the command that mends each lack.
package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/roombrowser/roombrowser/fonts"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/engine/home"
	"github.com/roombrowser/roombrowser/internal/engine/link"
	"github.com/roombrowser/roombrowser/internal/record/salvage"
	"github.com/roombrowser/roombrowser/internal/record/video"
)

// patience bounds each trial of another program.
const patience = 30 * time.Second

// Status says how much a finding matters.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Warning Status = "warning" // runs work, but something that may be wanted does not
	Failed  Status = "failed"  // no run works
)

// Check is one finding.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Mend   string `json:"mend,omitempty"`
}

// Report is every finding.
type Report struct {
	Ready  bool    `json:"ready"`
	Checks []Check `json:"checks"`
}

// Examine checks the machine for runs with the settings of who. It starts no engine and touches no profile.
func Examine(ctx context.Context, h home.Home, who api.Caller, engine *link.Client) Report {
	checks := []Check{checkHome(h)}
	if who.Browser.Endpoint != "" {
		checks = append(checks, checkEndpoint(ctx, who))
	} else {
		checks = append(checks, checkChrome(ctx, h, who.Browser))
	}
	checks = append(checks, checkFonts(), checkFFmpeg(), checkPermissions(h), checkEngine(ctx, engine))
	for _, damage := range salvage.Survey(h.Journals()) {
		checks = append(checks, Check{"journal", Warning, damage.Detail, damage.Mend})
	}
	return Report{Ready: !slices.ContainsFunc(checks, func(c Check) bool { return c.Status == Failed }), Checks: checks}
}

// String is the report for a person.
func (r Report) String() string {
	var text strings.Builder
	for _, c := range r.Checks {
		fmt.Fprintf(&text, "%-8s %-7s %s\n", c.Status, c.Name, c.Detail)
		if c.Mend != "" {
			fmt.Fprintf(&text, "%16s To mend: %s\n", "", c.Mend)
		}
	}
	if r.Ready {
		return text.String() + "\nReady. To see it work, run: roombrowser demo\n"
	}
	return text.String() + "\nNot ready. Mend what failed, then run this again.\n"
}

func checkHome(h home.Home) Check {
	const name = "home"
	dir := string(h)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return Check{name, Failed, fmt.Sprintf("%s cannot be made: %v.", dir, cause(err)), "name another folder with --home or ROOMBROWSER_HOME"}
	}
	probe, err := os.CreateTemp(dir, "doctor-")
	if err == nil {
		_, err = probe.Write(make([]byte, 1<<20)) // a full disk still takes an empty file
		err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
	}
	if err != nil {
		return Check{name, Failed, fmt.Sprintf("%s cannot be written: %v.", dir, cause(err)), "free some space or make it yours, or name another folder with --home"}
	}
	if info, err := os.Stat(dir); err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o022 != 0 {
		return Check{name, Warning, "Other users can write to " + dir + ", which holds your sign-ins.", "chmod 700 " + quote(dir)}
	}
	return Check{name, OK, dir, ""}
}

// cause drops the path that a file's error would repeat.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

// quote makes path one word of a shell command.
func quote(path string) string { return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'" }

// scripts has two letters of each. Without a font, both are drawn as the same box.
var scripts = []struct{ name, one, other string }{
	{"Chinese", "这", "们"}, {"Japanese", "あ", "の"}, {"Korean", "한", "글"},
	{"Arabic", "ع", "ش"}, {"Hebrew", "א", "ש"}, {"Hindi", "क", "ह"}, {"Thai", "ก", "ษ"},
}

func checkFonts() Check {
	const name, size = "fonts", 24
	var set fonts.Set
	draw := func(letter string) []byte {
		canvas := image.NewGray(image.Rect(0, 0, 2*size, 2*size))
		set.Layout(letter, fonts.Style{Size: size}).Draw(canvas, image.Point{}, color.White)
		return canvas.Pix
	}
	var missing []string
	for _, script := range scripts {
		if bytes.Equal(draw(script.one), draw(script.other)) {
			missing = append(missing, script.name)
		}
	}
	if missing != nil {
		return Check{name, Warning, "Pictures and captions show boxes for " + strings.Join(missing, ", ") + ".", fontsPackage.install()}
	}
	return Check{name, OK, "The major scripts have one.", ""}
}

func checkFFmpeg() Check {
	const name = "ffmpeg"
	path, err := exec.LookPath("ffmpeg")
	if err != nil {
		return Check{name, Warning, "Not found. Only videos need it; replays and GIF guides do not.", ffmpegPackage.install()}
	}
	if _, err := video.FindFFmpeg(); err != nil {
		return Check{name, Warning, path + " does not run or has no libx264, which only videos need.", "install a full build, from https://ffmpeg.org/download.html"}
	}
	return Check{name, OK, path, ""}
}

func checkEngine(ctx context.Context, engine *link.Client) Check {
	const name, restart = "engine", "roombrowser stop (runs and sign-ins are kept)"
	switch status, err := engine.Status(ctx); {
	case err != nil:
		return Check{name, Failed, err.Error(), restart}
	case !status.Running:
		return Check{name, OK, "Not running. The first call starts it.", ""}
	case status.Version != link.Build():
		return Check{name, Warning, fmt.Sprintf("It is version %s, and this command is %s.", status.Version, link.Build()), restart}
	default:
		return Check{name, OK, fmt.Sprintf("Running at %s (process %d).", status.URL, status.PID), ""}
	}
}
