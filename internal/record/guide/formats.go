package guide

import (
	"bytes"
	"context"
	_ "embed" // the page of a guide
	"encoding/base64"
	"fmt"
	"html/template"
	"image"
	"image/jpeg"
	"net/url"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/record/picture"
)

// Formats are the extensions of the files that a guide can be.
var Formats = []string{".gif", ".md", ".pdf", ".html"}

// Printer makes a PDF of a page that loads nothing.
type Printer func(ctx context.Context, html []byte) ([]byte, error)

// Output is a guide as files.
type Output struct {
	Data []byte

	// Markdown's pictures, by their names in a folder beside it.
	Folder   string
	Pictures map[string][]byte
}

// CheckName says, as a bad_input error, why no guide can have that file name.
func CheckName(name string) error {
	if !slices.Contains(Formats, strings.ToLower(filepath.Ext(name))) {
		return api.Errorf(api.BadInput, "%.80q does not end in a guide's format. Use one of: %s.", name, strings.Join(Formats, ", "))
	}
	return nil
}

// Render makes the guide in the format of a file's name. Only a PDF needs the printer.
func (g Guide) Render(ctx context.Context, name string, printer Printer) (out Output, err error) {
	if err := CheckName(name); err != nil {
		return out, err
	}
	var data bytes.Buffer
	format := strings.ToLower(filepath.Ext(name))
	if format == ".gif" {
		err = g.WriteGIF(&data)
		return Output{Data: data.Bytes()}, err
	}
	pictures, err := g.develop(ctx)
	if err != nil {
		return out, err
	}
	if format == ".md" {
		return g.markdown(strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))+"-pictures", pictures), nil
	}
	if out.Data, err = g.html(pictures); err == nil && format == ".pdf" {
		out.Data, err = printer(ctx, out.Data)
	}
	return out, err
}

// A document shows a wide page at about two thirds of its size.
const (
	widePage        = 1100
	documentZoom    = 1.6
	documentQuality = 85
)

// develop makes the JPEG of each step that has a picture.
func (g Guide) develop(ctx context.Context) ([][]byte, error) {
	pictures, painter := make([][]byte, len(g.Steps)), new(picture.Painter)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	for i, step := range g.Steps {
		group.Go(func() error {
			if step.Picture == nil || ctx.Err() != nil {
				return ctx.Err()
			}
			page, err := step.load()
			if err != nil {
				return err
			}
			var focus image.Rectangle
			if step.Picture.Width >= widePage {
				focus = step.focus()
			}
			var data bytes.Buffer
			err = jpeg.Encode(&data, picture.Show(page, step.Picture.size(), step.overlay(painter), focus, documentZoom), &jpeg.Options{Quality: documentQuality})
			pictures[i] = data.Bytes()
			return err
		})
	}
	return pictures, group.Wait()
}

// movesTo is the step's address if the step before had another, and else "".
func (g Guide) movesTo(i int) string {
	if address := g.Steps[i].Address; i == 0 && address != g.Start || i > 0 && address != g.Steps[i-1].Address {
		return address
	}
	return ""
}

func (g Guide) markdown(folder string, pictures [][]byte) Output {
	out := Output{Folder: folder, Pictures: map[string][]byte{}}
	var text bytes.Buffer
	paragraph := func(lead, words string) {
		if words != "" {
			fmt.Fprintf(&text, "%s%s\n\n", lead, words)
		}
	}
	paragraph("# ", plainMarkdown(g.Title))
	paragraph("Start at ", markdownAddress(g.Start))
	for i, step := range g.Steps {
		fmt.Fprintf(&text, "## %d. %s\n\n", i+1, plainMarkdown(step.Caption))
		if heading := step.Card.Heading(); heading != "" {
			fmt.Fprintf(&text, "> **%s.** %s\n\n", heading, plainMarkdown(step.Note))
		} else {
			paragraph("", plainMarkdown(step.Note))
		}
		if paragraph("Page: ", markdownAddress(g.movesTo(i))); pictures[i] != nil {
			name := fmt.Sprintf("%02d.jpg", i+1)
			out.Pictures[name] = pictures[i]
			fmt.Fprintf(&text, "![The page at step %d](./%s/%s)\n\n", i+1, url.PathEscape(folder), name)
		}
	}
	out.Data = bytes.TrimSuffix(text.Bytes(), []byte("\n"))
	return out
}

// markup matches what Markdown and its common dialects would read as more than text: its last character gets a backslash.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>&#|~${}@]|^[-+=]|^\\d+[.)]|www\\.|:/")

func plainMarkdown(text string) string {
	return markup.ReplaceAllStringFunc(oneLine(text), func(found string) string { return found[:len(found)-1] + `\` + found[len(found)-1:] })
}

// markdownAddress is code where it can be, so that it can also be copied from the source.
func markdownAddress(address string) string {
	if address = oneLine(address); address == "" || strings.Contains(address, "`") {
		return plainMarkdown(address)
	}
	return "`" + address + "`"
}

//go:embed guide.html
var pageSource string

var pageTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("guide").Parse(pageSource)) })

func (g Guide) html(pictures [][]byte) ([]byte, error) {
	type shown struct {
		Step
		N     int
		Image template.HTMLAttr
	}
	steps := make([]shown, len(g.Steps))
	for i, step := range g.Steps {
		step.Caption, step.Note, step.Address = oneLine(step.Caption), oneLine(step.Note), oneLine(step.Address)
		if steps[i] = (shown{Step: step, N: i + 1}); pictures[i] != nil {
			steps[i].Image = template.HTMLAttr(fmt.Sprintf(`width="%d" height="%d" src="data:image/jpeg;base64,%s"`, // safe: digits and base64
				step.Picture.Width, step.Picture.Height, base64.StdEncoding.EncodeToString(pictures[i])))
		}
	}
	var page bytes.Buffer
	err := pageTemplate().Execute(&page, map[string]any{"Title": oneLine(g.Title), "Start": oneLine(g.Start), "Phone": g.Phone, "Steps": steps})
	return page.Bytes(), err
}

// Preview is the step's picture as a JPEG, with its marks and these blurs. The step must have a picture.
func (s Step) Preview(blurs []picture.Box) ([]byte, error) {
	s.blurs = blurs
	page, err := s.load()
	if err != nil {
		return nil, err
	}
	return picture.Encode(picture.Show(page, s.Picture.size(), s.overlay(new(picture.Painter)), image.Rectangle{}, 1))
}
