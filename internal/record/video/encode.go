package video

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
)

const (
	encoder = "libx264" // a build without GPL parts lacks it

	probeWait = 20 * time.Second // a first start may be scanned for viruses
)

// FindFFmpeg returns the path of an ffmpeg that can encode our videos, or an error that says how to get one.
func FindFFmpeg() (string, error) {
	path, err := exec.LookPath("ffmpeg")
	if err != nil {
		return "", api.Errorf(api.NotFound, "A video needs ffmpeg, which is not on the PATH. Install it (apt install ffmpeg, brew install ffmpeg or winget install ffmpeg), or go without the video.")
	}
	ctx, cancel := context.WithTimeout(context.Background(), probeWait)
	defer cancel()
	cmd := command(ctx, path, "-encoders")
	encoders, err := cmd.Output()
	if err != nil {
		return "", api.Errorf(api.NotFound, "A video needs ffmpeg, and %s does not run: %v. Install it anew, or go without the video.", path, explain(cmd, err))
	}
	if !bytes.Contains(encoders, []byte(" "+encoder+" ")) {
		return "", api.Errorf(api.NotFound, "A video needs ffmpeg with %s, which %s lacks. Install a full build, from https://ffmpeg.org/download.html, or go without the video.", encoder, path)
	}
	return path, nil
}

// Format is a video's size in pixels.
type Format image.Point

// The formats.
var (
	Wide    = Format{1920, 1080}
	Upright = Format{1080, 1920}
)

// Scale is how many of the video's pixels a CSS pixel of such a viewport gets.
func (f Format) Scale(width, height int) float64 {
	return min(float64(f.X)/float64(width), float64(f.Y)/float64(height))
}

// Encode makes the spool in dir into an MP4 at path, and checks the file. With no ffmpeg named, it finds one.
func Encode(ctx context.Context, ffmpeg, dir, path string, format Format) (checks []api.Check, err error) {
	if ffmpeg == "" {
		if ffmpeg, err = FindFFmpeg(); err != nil {
			return nil, err
		}
	}
	spool, err := os.Open(filepath.Join(dir, spoolName))
	if err != nil {
		return nil, err
	}
	defer spool.Close()

	cmd := command(ctx, ffmpeg, "-y",
		"-f", "rawvideo", "-pixel_format", "yuv420p", "-video_size", fmt.Sprintf("%dx%d", format.X, format.Y), "-framerate", strconv.Itoa(Rate), "-i", "-",
		// Newer versions take the colours from the frames, and would convert ours as if they were BT.601.
		"-vf", "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709",
		"-c:v", encoder, "-preset", "veryfast", "-crf", "18",
		"-color_range", "tv", "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709",
		"-movflags", "+faststart", "-f", "mp4", "file:"+path)
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	canvas, sent := newCanvas(format), 0
	pages, err := pace(spool, func(s scene) error {
		sent++
		return canvas.write(input, s)
	})
	_ = input.Close() // Wait reports what went wrong with ffmpeg
	if failure := explain(cmd, cmd.Wait()); pages > 0 && failure != nil {
		return nil, cmp.Or(context.Cause(ctx), failure) // it is not ffmpeg's fault if we killed it
	}
	if err != nil {
		return nil, err
	}
	if pages == 0 {
		return nil, errors.New("no frames arrived")
	}
	return check(ctx, ffmpeg, path, format, pages, sent)
}

func command(ctx context.Context, ffmpeg string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, ffmpeg, append([]string{"-hide_banner", "-loglevel", "error"}, args...)...)
	cmd.Stderr = new(bytes.Buffer)
	return cmd
}

// explain adds ffmpeg's own words to its failure.
func explain(cmd *exec.Cmd, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("ffmpeg failed (%w): %.300s", err, cmd.Stderr)
}

// readBack has ffmpeg read the video at path, and streams what it prints to read.
func readBack(ctx context.Context, ffmpeg, path string, args []string, read func(io.Reader)) error {
	cmd := command(ctx, ffmpeg, append([]string{"-nostdin", "-f", "mp4", "-i", "file:" + path}, args...)...)
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	read(output)
	return explain(cmd, cmd.Wait())
}
