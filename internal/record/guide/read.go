package guide

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"image"
	"image/jpeg"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// Limits on what is read, well past any replay that roombrowser writes.
const (
	maxReplay = 32 << 20
	maxSide   = 8192
	maxSteps  = 5000
)

const generator = "roombrowser replay "

// Read returns the guide of a replay, from any release. Its errors are bad_input, and complete the sentence "The file …".
func Read(replay io.Reader) (Guide, error) {
	data, err := io.ReadAll(io.LimitReader(replay, maxReplay+1))
	head := data[:min(len(data), 2048)]
	switch {
	case err != nil:
		return Guide{}, unusable("cannot be read: %v.", err)
	case len(data) == 0:
		return Guide{}, unusable("is empty. Copy or download the replay again.")
	case bytes.Contains(head, []byte(`content="roombrowser guide`)), bytes.HasPrefix(head, []byte("GIF8")):
		return Guide{}, unusable("is a guide or a picture, and not a replay. Name the run's .html file in browser-runs.")
	case !bytes.Contains(head, []byte(`content="`+generator)):
		return Guide{}, unusable("is not a roombrowser replay. Name the .html file that closing a run wrote in browser-runs.")
	case len(data) > maxReplay:
		return Guide{}, unusable("has more than %d MiB, which no replay has.", maxReplay>>20)
	case !bytes.Contains(data[max(0, len(data)-2048):], []byte("</html>")):
		return Guide{}, unusable("is cut off after %d bytes. Copy or download the replay again.", len(data))
	}
	root, err := html.Parse(bytes.NewReader(data))
	if err != nil {
		return Guide{}, damaged(err.Error())
	}
	var g Guide
	if bytes.Contains(head, []byte(generator+`1"`)) {
		g, err = readFirstFormat(root)
	} else {
		g, err = readCarried(root)
	}
	switch {
	case err != nil:
		return g, err
	case len(g.Steps) == 0:
		return g, unusable("holds no step that a guide could show.")
	case len(g.Steps) > maxSteps:
		return g, damaged("it has more steps than a run can")
	}
	return g, nil
}

func unusable(format string, args ...any) error { return api.Errorf(api.BadInput, format, args...) }

func damaged(why string) error {
	return unusable("is damaged: %s. Copy or download the replay again.", why)
}

// readCarried reads the guide that a replay carries, and finds its pictures in the list of steps.
func readCarried(root *html.Node) (g Guide, err error) {
	byID := map[string]*html.Node{}
	for node := range root.Descendants() {
		byID[attribute(node, "id")] = node
	}
	if byID["data"] == nil {
		return g, unusable("carries no guide: its steps left no room for one, or another program wrote it.")
	}
	switch err := json.Unmarshal([]byte(textOf(byID["data"])), &g); {
	case g.Version > version:
		return g, unusable("was written by a newer roombrowser. Update roombrowser.")
	case err != nil || g.Version < 1:
		return g, damaged("its guide cannot be read")
	}
	for i, step := range g.Steps {
		p := step.Picture
		if p == nil || p.ID == "" || byID[p.ID] == nil { // the replay had no room for it
			g.Steps[i].Picture = nil
			continue
		}
		held, err := pictureIn(byID[p.ID])
		if err != nil {
			return g, err
		}
		if min(p.Width, p.Height) < 1 || max(p.Width, p.Height) > maxSide {
			return g, damaged("a picture has an impossible size")
		}
		if p.Load = held.Load; held.Width < min(p.Width, 900) { // it has no more to show from closer
			p.Focus = picture.Box{}
		}
	}
	return g, nil
}

func pictureIn(img *html.Node) (*Picture, error) {
	broken := damaged("a picture cannot be read")
	data, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(attribute(img, "src"), "data:image/jpeg;base64,"))
	if err != nil {
		return nil, broken
	}
	config, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err != nil || min(config.Width, config.Height) < 1 || max(config.Width, config.Height) > maxSide {
		return nil, broken
	}
	return &Picture{Width: config.Width, Height: config.Height, Load: func() (image.Image, error) {
		page, err := jpeg.Decode(bytes.NewReader(data))
		if err != nil {
			return nil, unusable("The replay %v", broken)
		}
		return page, nil
	}}, nil
}

func attribute(node *html.Node, name string) string {
	if i := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return node.Attr[i].Val
	}
	return ""
}

// textOf is "" for nil.
func textOf(node *html.Node) string {
	if node == nil {
		return ""
	}
	var text strings.Builder
	for inner := range node.Descendants() {
		if inner.Type == html.TextNode {
			text.WriteString(inner.Data)
		}
	}
	return text.String()
}
