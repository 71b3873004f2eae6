package run

import (
	"testing"
	"time"
)

// Frames stop for a while during an enlarged picture, or on a busy machine. The last one has not rested then, but gone stale.
func TestAFrameThatThePageHasLeftBehindIsNotShownAgain(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]string{"moved": `x.style.marginTop = '300px'`, "left": `location = '/next'`, "": ""} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStage(t, map[string]string{"/": `<p id=x>Private`, "/next": "Next"})
			s.ok(s.open("/"))
			masks, tab := s.run.masks, s.run.tabs.Current()
			masks.add("css=#x")
			jpeg, err := tab.Screenshot(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			shows := func(frame rawFrame) bool {
				_, sure := masks.maskFrame(t.Context(), tab, frame, masks.now())
				return sure
			}
			atRest := func() rawFrame {
				return rawFrame{jpeg: jpeg, drawn: time.Now(), document: tab.Now().Document, rested: true}
			}
			s.eventually("the masks are followed", func() bool { return shows(atRest()) })
			frame := atRest()
			time.Sleep(5 * time.Millisecond) // the page's clock counts whole milliseconds
			s.evaluate(change)
			s.eventually("the change", func() bool { return name != "left" || tab.Now().Document != frame.document })
			s.eventually("the page rests", func() bool { return shows(atRest()) })
			if shown := shows(frame); shown != (change == "") {
				t.Errorf("shown: %v", shown)
			}
		})
	}
}
