package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/front/tools"
)

// screenshotFlag is the one argument that differs in a shell, where a picture needs a file.
const screenshotFlag = "screenshot"

// lastingFlags make sense for call after call, so they have variables. A stray
// ROOMBROWSER_TEXT or ROOMBROWSER_CONFIRMED must not change a step.
var lastingFlags = []string{"run", "device", "video", "gif"}

// toolArguments is a struct for kong to fill, made from a tool's description: a flag for each
// argument, and some also by position. Values stay text, for the tool to read as every front does.
type toolArguments struct{ fields reflect.Value }

func newToolArguments(tool tools.Tool, positional []string) toolArguments {
	var fields []reflect.StructField
	add := func(kind reflect.Type, tag string) {
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", len(fields)), Type: kind, Tag: reflect.StructTag(tag)})
	}
	for _, p := range tool.Params {
		help, placeholder := p.Description+".", placeholders[p.Type]
		if p.Enum != nil {
			help += " One of: " + strings.Join(p.Enum, ", ") + "."
		}
		if p.Name == screenshotFlag {
			help, placeholder = "Save a picture of what is on screen in this .jpg or .png file.", "FILE"
		}
		name := fmt.Sprintf("name:%q ", p.Name)
		if slices.Contains(positional, p.Name) {
			kind := reflect.TypeFor[*string]()
			if p.Name == "what" {
				kind = reflect.TypeFor[[]string]() // so that its words need no quotes
			}
			add(kind, name+fmt.Sprintf(`arg:"" optional:"" help:%q`, help))
			name += `hidden:"" `
		}
		if !slices.Contains(lastingFlags, p.Name) {
			name += `env:"-" `
		}
		switch {
		case placeholder == "":
			add(reflect.TypeFor[switchFlag](), name+fmt.Sprintf("help:%q", help))
		case p.Of == tools.String:
			add(reflect.TypeFor[listFlag](), name+fmt.Sprintf(`sep:"none" placeholder:"TEXT" help:%q`, help+" Repeat the flag for each, or give a JSON list."))
		case p.Of == tools.Number:
			add(reflect.TypeFor[*string](), name+fmt.Sprintf(`placeholder:"N,N,..." help:%q`, help))
		default:
			add(reflect.TypeFor[*string](), name+fmt.Sprintf("placeholder:%q help:%q", placeholder, help))
		}
	}
	return toolArguments{reflect.New(reflect.StructOf(fields)).Elem()}
}

var placeholders = map[tools.Type]string{tools.String: "TEXT", tools.Integer: "N", tools.Number: "N", tools.Array: "JSON"}

func (t toolArguments) target() any { return t.fields.Addr().Interface() }

// values are the arguments that were given, by name.
func (t toolArguments) values() (map[string]string, error) {
	values := map[string]string{}
	for field, value := range t.fields.Fields() {
		if value.IsZero() {
			continue
		}
		name := field.Tag.Get("name")
		if _, twice := values[name]; twice {
			return nil, api.Errorf(api.BadInput, "%s is given twice: by position and as --%s. Leave one out.", name, name)
		}
		if words, ok := reflect.TypeAssert[[]string](value); ok {
			values[name] = strings.Join(words, " ")
		} else if list, ok := reflect.TypeAssert[listFlag](value); ok {
			values[name] = list.text()
		} else {
			values[name] = reflect.Indirect(value).String()
		}
	}
	if file, given := values[screenshotFlag]; given && (file == "" || strings.HasPrefix(file, "--")) {
		return nil, api.Errorf(api.BadInput, "--screenshot needs a file's name, such as page.jpg.")
	}
	return values, nil
}

// listFlag is a flag that may be repeated. A comma does not part its values, since a file's name may hold one.
type listFlag []string

func (l listFlag) text() string {
	if len(l) == 1 {
		return l[0] // which may itself be a JSON list
	}
	list, _ := json.Marshal(l) // plain data always encodes
	return string(list)
}

// switchFlag is a boolean that takes its value in every way that people write one:
// --accept, --accept=false and --accept false.
type switchFlag string

// IsBool implements kong.BoolMapperValue.
func (*switchFlag) IsBool() bool { return true }

// Decode implements kong.MapperValue.
func (s *switchFlag) Decode(ctx *kong.DecodeContext) error {
	*s = "true"
	next := ctx.Scan.Peek()
	if next.Type == kong.FlagValueToken || slices.Contains([]any{"true", "false"}, next.Value) {
		*s = switchFlag(strings.NewReplacer("1", "true", "0", "false").Replace(ctx.Scan.Pop().String()))
	}
	return nil
}

func savePicture(file string, picture []byte) error {
	if strings.EqualFold(filepath.Ext(file), ".png") {
		decoded, err := jpeg.Decode(bytes.NewReader(picture))
		if err != nil {
			return err
		}
		plain := image.NewRGBA(decoded.Bounds()) // or the PNG gets 16 bits a channel
		draw.Draw(plain, plain.Rect, decoded, image.Point{}, draw.Src)
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, plain); err != nil {
			return err
		}
		picture = encoded.Bytes()
	}
	if err := os.WriteFile(file, picture, 0o600); err != nil {
		return fmt.Errorf("the picture could not be saved: %w", err)
	}
	return nil
}
