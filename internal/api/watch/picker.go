package watch

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
)

// The kinds of Picker that are not the type of an input that holds a value.
const (
	FilePicker  = "file"
	Dropdown    = "select"
	Suggestions = "suggestions" // of a datalist
)

// Picker is something that Chrome would draw itself for the controller, and that is therefore in no frame.
type Picker struct {
	ID   int    `json:"id"`   // tells one that is opened again from the one before
	Kind string `json:"kind"` // one of the above, or date, time, datetime-local, month, week or color
	Name string `json:"name,omitempty"`

	// The field's own attributes.
	Value    string `json:"value,omitempty"`
	Min      string `json:"min,omitempty"`
	Max      string `json:"max,omitempty"`
	Step     string `json:"step,omitempty"`
	Accept   string `json:"accept,omitempty"`
	Multiple bool   `json:"multiple,omitempty"`

	Options []Option `json:"options,omitempty"` // those that can be chosen

	// Folder is where a file picker's files are put. Its parent exists for as long as the run is open.
	Folder string `json:"-"`
}

// Option is one choice of a dropdown or of a field's suggestions.
type Option struct {
	Label    string `json:"label"`
	Value    string `json:"value"`
	Group    string `json:"group,omitempty"`
	Selected bool   `json:"selected,omitempty"`
}

// Copy is text that the page put on the clipboard while a member drove.
type Copy struct {
	N    int // rises with each
	For  string
	Text string
	Cut  bool // it was longer than LongestCopy
}

// LongestCopy is how many characters of a copy are passed on.
const LongestCopy = 1_000_000

// A scale reads the values of one kind of field as numbers, in the unit of its step attribute.
type scale struct {
	example string
	step    float64 // without the attribute
	read    func(string) (float64, error)
}

var scales = map[string]scale{
	"date":           {"2027-03-04", 1, inUnits(24*time.Hour, time.DateOnly)},
	"time":           {"14:30", 60, inUnits(time.Second, "15:04", time.TimeOnly)},
	"datetime-local": {"2027-03-04T14:30", 60, inUnits(time.Second, "2006-01-02T15:04", "2006-01-02T15:04:05")},
	"month":          {"2027-03", 1, months},
	"week":           {"2027-W09", 1, weeks},
}

var (
	errFormat = errors.New("not in the field's format")
	colour    = regexp.MustCompile(`^#[0-9a-fA-F]{6}$`)
	week      = regexp.MustCompile(`^(\d{4})-W(\d\d)$`)
)

func inUnits(unit time.Duration, layouts ...string) func(string) (float64, error) {
	return func(text string) (float64, error) {
		for _, layout := range layouts {
			// Go takes an hour of one digit, and Chrome does not.
			if t, err := time.Parse(layout, text); err == nil && len(text) >= len(layout) && text[:len(layout)] == t.Format(layout) {
				return (float64(t.Unix()) + float64(t.Nanosecond())/1e9) / unit.Seconds(), nil
			}
		}
		return 0, errFormat
	}
}

func months(text string) (float64, error) {
	t, err := time.Parse("2006-01", text)
	return float64(12*t.Year() + int(t.Month())), err
}

func weeks(text string) (float64, error) {
	parts := week.FindStringSubmatch(text)
	if parts == nil {
		return 0, errFormat
	}
	year, _ := strconv.Atoi(parts[1])
	n, _ := strconv.Atoi(parts[2])
	day := time.Date(year, time.January, 4+7*(n-1), 0, 0, 0, 0, time.UTC) // 4 January is always in week 1
	if y, w := day.ISOWeek(); y != year || w != n {
		return 0, errFormat
	}
	return math.Floor((float64(day.Unix())/86400 + 3) / 7), nil // 1970 began three days into a week
}

// Check says, as a bad_input error, why the picker cannot give its field that value. An empty one clears a date or a time.
func (p Picker) Check(value string) error {
	s, known := scales[p.Kind]
	switch {
	case p.Kind == FilePicker:
		return api.Errorf(api.BadInput, "A file picker takes no value. Post the file to the live link plus /files.")
	case p.Kind == "color" && !colour.MatchString(value):
		return api.Errorf(api.BadInput, "This field takes a colour such as #ff8800.")
	case p.Kind == Dropdown && p.IndexOf(value) < 0:
		return api.Errorf(api.BadInput, "That is none of this dropdown's options.")
	case !known || value == "":
		return nil
	}
	if problem := s.problem(p, value); problem != "" {
		return api.Errorf(api.BadInput, "This field takes %s.", problem)
	}
	return nil
}

// IndexOf finds an option by its value, or else by its label. It is -1 for none.
func (p Picker) IndexOf(value string) int {
	found := -1
	for i, option := range p.Options {
		if option.Value == value {
			return i
		}
		if option.Label == value && found < 0 {
			found = i
		}
	}
	return found
}

// problem names what the field would take instead. Like Chrome, it ignores an attribute that is malformed.
func (s scale) problem(p Picker, value string) string {
	n, err := s.read(value)
	if err != nil {
		return "a value such as " + s.example
	}
	least, noLeast := s.read(p.Min)
	most, noMost := s.read(p.Max)
	early, late := noLeast == nil && n < least, noMost == nil && n > most
	overnight := p.Kind == "time" && noLeast == nil && noMost == nil && least > most
	switch {
	case overnight && early && late:
		return fmt.Sprintf("a time from %s to %s", p.Min, p.Max)
	case !overnight && early:
		return "nothing before " + p.Min
	case !overnight && late:
		return "nothing after " + p.Max
	case noLeast != nil || p.Step == "any": // steps then count from a default that we do not know
		return ""
	}
	step, err := strconv.ParseFloat(p.Step, 64)
	if err != nil || !(step > 0) {
		step = s.step
	}
	if math.Abs(math.Remainder(n-least, step)) > 1e-4 {
		return fmt.Sprintf("only values in steps of %g from %s", step, p.Min)
	}
	return ""
}

// Labels are those of the picker's options. The picker may be nil.
func (p *Picker) Labels() (labels []string) {
	if p != nil {
		for _, option := range p.Options {
			labels = append(labels, option.Label)
		}
	}
	return labels
}

// Recorder is a run that can write down what its owner does by hand.
type Recorder interface {
	// Record turns that on or off. It also ends with the owner's control.
	Record(on bool)
}
