package video

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/internal/api"
)

// check reads the file back, so that it judges what a viewer will get.
func check(ctx context.Context, ffmpeg, path string, format Format, pages, sent int) ([]api.Check, error) {
	var got stream
	var black, sampled int
	if err := errors.Join(
		readBack(ctx, ffmpeg, path, []string{"-c", "copy", "-f", "framecrc", "-"}, got.read),
		readBack(ctx, ffmpeg, path, []string{"-vf", fmt.Sprintf("fps=2,scale=%d:%[1]d", thumbnail), "-pix_fmt", "gray", "-f", "rawvideo", "-"},
			func(r io.Reader) { black, sampled = countBlack(r) }),
	); err != nil {
		return nil, err
	}
	rate := float64(got.frames) / got.seconds
	return []api.Check{
		{Name: "frames arrived", OK: pages > 0, Detail: fmt.Sprintf("%d from the page", pages)},
		{Name: "size", OK: got.size == format, Detail: fmt.Sprintf("%d×%d", got.size.X, got.size.Y)},
		{Name: "rate", OK: math.Abs(rate-Rate) < 0.1, Detail: fmt.Sprintf("%.2f frames a second", rate)},
		{Name: "length", OK: got.frames == sent && got.seconds >= 1, Detail: fmt.Sprintf("%.1f s", got.seconds)},
		{Name: "not mostly black", OK: 2*black < sampled, Detail: fmt.Sprintf("%d of %d samples are black", black, sampled)},
	}, nil
}

type stream struct {
	size    Format
	frames  int
	seconds float64
}

// read takes ffmpeg's framecrc listing: comments about the stream, then a line for each frame.
func (s *stream) read(r io.Reader) {
	var tick float64
	for lines := bufio.NewScanner(r); lines.Scan(); {
		line := strings.Join(strings.Fields(lines.Text()), "")
		var a, b, duration int
		if _, err := fmt.Sscanf(line, "#tb0:%d/%d", &a, &b); err == nil {
			tick = float64(a) / float64(b)
		} else if _, err := fmt.Sscanf(line, "#dimensions0:%dx%d", &a, &b); err == nil {
			s.size = Format{a, b}
		} else if _, err := fmt.Sscanf(line, "0,%d,%d,%d", &a, &b, &duration); err == nil {
			s.frames++
			s.seconds += float64(duration) * tick
		}
	}
}

const (
	thumbnail = 32 // pixels a side
	darkest   = 8  // of 255: below any dark theme's background
)

// countBlack counts the thumbnails whose middle, where the page is and no caption, is all black.
func countBlack(r io.Reader) (black, all int) {
	for pixels := make([]byte, thumbnail*thumbnail); ; all++ {
		if _, err := io.ReadFull(r, pixels); err != nil {
			return black, all
		}
		var brightest byte
		for y := thumbnail / 4; y < thumbnail*3/4; y++ {
			brightest = max(brightest, slices.Max(pixels[y*thumbnail+thumbnail/4:][:thumbnail/2]))
		}
		if brightest < darkest {
			black++
		}
	}
}
