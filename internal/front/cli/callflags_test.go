package cli

import (
	"bytes"
	"image"
	"image/jpeg"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func argumentsOf(t *testing.T, line string) (map[string]string, error) {
	var commands root
	parser, err := newParser(&commands)
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := parser.Parse(strings.Split(line, " "))
	if err != nil {
		return nil, err
	}
	return parsed.Selected().Target.Addr().Interface().(*callCommand).arguments.values()
}

func TestCallArgumentsByPositionAndByFlag(t *testing.T) {
	t.Setenv("ROOMBROWSER_CONFIRMED", "true")
	t.Setenv("ROOMBROWSER_GIF", "1")
	for line, want := range map[string]map[string]string{
		"act type 3 --text=":                {"action": "type", "element": "3", "text": ""},
		"act --element 3 --action click":    {"action": "click", "element": "3"},
		"act --confirmed click 3":           {"action": "click", "element": "3", "confirmed": "true"},
		"act dialog --accept false":         {"action": "dialog", "accept": "false"},
		"act dialog --accept=0":             {"action": "dialog", "accept": "false"},
		"find the search box --member maya": {"what": "the search box"},
		"close":                             {"gif": "true"},
	} {
		got, err := argumentsOf(t, line)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", line, err, diff)
		}
	}
	for line, want := range map[string]string{"act click 1 --element 2": "given twice", "view --screenshot --json": "needs a file"} {
		if _, err := argumentsOf(t, line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestPictureIsWhatItsNameSays(t *testing.T) {
	var picture bytes.Buffer
	if err := jpeg.Encode(&picture, image.NewRGBA(image.Rect(0, 0, 8, 8)), nil); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"page.jpg": "jpeg", "page.PNG": "png"} {
		file := filepath.Join(t.TempDir(), name)
		if err := savePicture(file, picture.Bytes()); err != nil {
			t.Fatal(err)
		}
		saved, _ := os.ReadFile(file)
		if _, format, err := image.DecodeConfig(bytes.NewReader(saved)); format != want {
			t.Errorf("%s is %q, %v", name, format, err)
		}
	}
}
