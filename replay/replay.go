// Package replay writes the steps of a browser run as one HTML file within a size budget.
//
// The file needs no other and works in a sandboxed frame. With scripts it is a player;
// without them, and in print, it is the list of steps with their pictures.
package replay

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"time"
)

// Run is what a replay tells. All its text is shown as text, and long text is cut.
type Run struct {
	Title string
	Facts []string // short remarks under the title, such as the site and the device
	Guide string   // a file beside the replay to link as its animated guide while it is there, or ""
	Steps []Step   // numbered from 1
	Data  any      // if set and there is room, the file carries it for programs, as JSON in the element with the id "data"

	MaxBytes int // default 5 MiB
}

// Kind is the kind of a Step. The list may grow.
type Kind int

// The kinds of Step.
const (
	Act      Kind = iota
	Scroll        // the first to lose its picture when they do not all fit
	Pause         // the run waited for a person; it keeps its picture
	Takeover      // a person drove
	Note          // a remark, which nobody did
	Answer        // how a pause ended
)

// Step is one line of a replay, with a picture of its page.
type Step struct {
	Kind       Kind
	Time       time.Time
	Line       string
	Detail     string // shown below the line: what was done, if the line is a caption
	By         string // the person who did it; "" for the agent
	ApprovedBy string // such a step keeps its picture
	Outcome    string // "approved", "declined", "withdrawn" or "covered": of an Answer, or of the step that it was about
	Title, URL string // of the page; the address is not a link

	// JPEG loads the picture, or is nil. It is called only for pictures that may fit, maybe
	// more than once, and from several goroutines. If it fails, the step says that its picture is lost.
	JPEG func() ([]byte, error)

	// Overlay, if set, draws on the picture once it has been scaled by scale.
	Overlay func(img *image.RGBA, scale float64)

	// Result, if set, loads a second picture as JPEG does: the page after the step, which no other step shows.
	Result func() ([]byte, error)

	// SameAs is the number of an earlier step at which the page looked the same.
	// A step with no JPEG plays that one's picture.
	SameAs int

	// Missing is a sentence that says why there is no picture.
	Missing string
}

const defaultBytes = 5 << 20

// Write writes the replay. If the pictures do not all fit, they shrink. If that is not enough, scrolls lose theirs
// first, then other steps evenly. The first, the last, pauses and approved steps keep theirs, and shrink least.
func Write(w io.Writer, run Run) error {
	budget := cmp.Or(run.MaxBytes, defaultBytes)
	holders, err := pictureHolders(run.Steps)
	if err != nil {
		return err
	}
	var bare counter
	for _, share := range textShares {
		bare = 0
		if err := render(&bare, run, share, holders, nil); err != nil {
			return err
		}
		if int(bare) <= budget {
			return render(w, run, share, holders, choose(run.Steps, holders, budget-int(bare)))
		}
	}
	if run.Data != nil {
		run.Data = nil
		return Write(w, run)
	}
	return fmt.Errorf("replay: %d steps take %d bytes without their pictures, and the limit is %d", len(run.Steps), bare, budget)
}

const none = -1

// pictureHolders has, for each step, the index of the step whose picture it plays, or none.
func pictureHolders(steps []Step) ([]int, error) {
	holders := make([]int, len(steps))
	for i, step := range steps {
		switch {
		case step.SameAs < 0 || step.SameAs > i:
			return nil, fmt.Errorf("replay: step %d is the same as step %d, which is not an earlier one", i+1, step.SameAs)
		case step.JPEG != nil:
			holders[i] = i
		case step.SameAs > 0:
			holders[i] = holders[step.SameAs-1]
		default:
			holders[i] = none
		}
	}
	return holders, nil
}

type counter int

func (c *counter) Write(p []byte) (int, error) {
	*c += counter(len(p))
	return len(p), nil
}
