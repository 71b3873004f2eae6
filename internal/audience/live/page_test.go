package live

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/watch"
	"github.com/roombrowser/roombrowser/internal/browser/chrome"
)

// TestPage uses the page in a real Chrome, before a fake run that records what it is sent.
func TestPage(t *testing.T) {
	browser := PeoplesChrome(t)
	for name, test := range map[string]func(scene){
		"guest":    guestBecomesTheOwner,
		"mouse":    mouseAndKeysReachTheRun,
		"touch":    fingersTapScrollAndDrag,
		"prompts":  promptsAreAnsweredByKeyboard,
		"question": questionsAreAnswered,
		"outage":   pageReconnectsUntilTheRunEnds,
		"reply":    replyOutlastsAnOutageAndIsSentOnce,
		"bearings": ownerStopsAndKeepsTheirBearings,
		"member":   memberIsToldAndKeepsTheirKey,
	} {
		t.Run(name, func(t *testing.T) {
			s := scene{newTheatre(t), browser}
			s.run.show(tealFrame())
			test(s)
		})
	}
}

type scene struct {
	*theatre
	browser *chrome.Browser
}

func tealFrame() watch.Frame {
	picture := image.NewRGBA(image.Rect(0, 0, 1280, 800))
	draw.Draw(picture, picture.Rect, image.NewUniform(color.RGBA{G: 128, B: 128, A: 255}), image.Point{}, draw.Src)
	var encoded bytes.Buffer
	_ = jpeg.Encode(&encoded, picture, nil)
	return watch.Frame{JPEG: encoded.Bytes()}
}

func (s scene) owner(screen chrome.Device) *Person {
	p := Visit(s.t, s.browser, screen, InviteURL(s.base, must(s.members.Invite("olga")), "TOKEN"))
	p.SeesColour(0, 128, 128)
	return p
}

func (s scene) driver(screen chrome.Device) *Person {
	p := s.owner(screen)
	p.Press("Take over")
	p.Reads("You are driving")
	return p
}

// hears waits until the run's latest input is this, less bare moves and keys that come up.
func (s scene) hears(want ...string) {
	s.t.Helper()
	var heard []string
	defer func() {
		if s.t.Failed() {
			s.t.Logf("the run heard %q", heard)
		}
	}()
	eventually(s.t, fmt.Sprintf("the run hears %q", want), func() bool {
		inputs, _ := s.run.heard()
		heard = slices.DeleteFunc(describe(inputs), func(line string) bool { return line == "" })
		return slices.Equal(heard[max(0, len(heard)-len(want)):], want)
	})
}

func describe(inputs []watch.Input) (lines []string) {
	for _, in := range inputs {
		line := in.Type
		switch {
		case in.Action == "move" && in.Button == "", in.Type == "key" && in.Action == "up":
			line = ""
		case in.Type == "mouse":
			line = fmt.Sprintf("%s %s %.1f,%.1f", in.Action, in.Button, in.X, in.Y)
		case in.Type == "wheel":
			line = fmt.Sprintf("wheel %.0f", in.DeltaY)
		case in.Type == "key":
			line = fmt.Sprintf("key %s %q %d", in.Key, in.Text, in.Modifiers)
		case in.Type == "text":
			line = "text " + in.Text
		case in.Type == "choose":
			line = fmt.Sprint("choose ", in.Index)
		case in.Type == "dialog":
			line = fmt.Sprintf("dialog %v %s:%s", in.Accept, in.User, in.Text)
		}
		lines = append(lines, line)
	}
	return lines
}

func guestBecomesTheOwner(s scene) {
	s.run.change(func(state *watch.State) {
		state.Private, state.Pause = true, &watch.Pause{ID: "q1", Kind: api.SignIn, Reason: "Sign in to shop.example."}
	})
	guest := Visit(s.t, s.browser, Laptop, s.link)
	guest.Reads("This page is private", "Waiting for olga", "roombrowser invite --member olga")
	guest.Look("guest")

	spent := Visit(s.t, s.browser, Phone, InviteURL(s.base, "SPENT", ""))
	spent.Reads("has been used", "You need an invitation")
	spent.Look("spent")

	invited := Visit(s.t, s.browser, Phone, InviteURL(s.base, must(s.members.Invite("olga")), ""))
	invited.Reads("Take over and sign in")
	guest.Reads("Take over and sign in")
	guest.SeesColour(0, 128, 128)

	lobby := Visit(s.t, s.browser, Laptop, s.base+"/live/runs")
	lobby.Reads("Hello, olga", "https://shop.example")
	lobby.Look("lobby")

	must(s.members.Revoke("olga"))
	guest.Reads("This page is private", "You are a guest", "Your key was revoked")
	guest.SeesColour(0, 0, 0)
}

func mouseAndKeysReachTheRun(s scene) {
	p := s.driver(Laptop)
	p.mouse("mousePressed", p.onFrame(640, 160))
	p.mouse("mouseMoved", p.onFrame(1400, 160))
	p.mouse("mouseReleased", p.onFrame(1400, 160))
	s.hears("down left 0.5,0.2", "move left 1.0,0.2", "up left 1.0,0.2")

	at := p.onFrame(640, 400)
	p.do("Input.dispatchMouseEvent", object{"type": "mouseWheel", "x": at.X, "y": at.Y, "deltaX": 0, "deltaY": 120})
	s.hears("wheel 120")

	p.Type("é")
	p.Key("Tab")
	p.key(object{"key": "a", "code": "KeyA", "modifiers": 2})
	p.do("Input.imeSetComposition", object{"text": "nihao", "selectionStart": 5, "selectionEnd": 5})
	p.do("Input.insertText", object{"text": "你好"})
	s.hears(`key é "é" 0`, `key Tab "" 0`, `key a "" 2`, "text 你好")

	p.do("Runtime.evaluate", object{"expression": `navigator.clipboard.writeText('two\nlines')`, "userGesture": true, "awaitPromise": true})
	p.key(object{"key": "v", "code": "KeyV", "modifiers": 2, "commands": []string{"paste"}})
	s.hears("text 你好", "text two\nlines")

	p.Press("Back")
	p.Press("Reload")
	s.hears("back", "reload")

	p.ClickFrame(10, 10)
	for _, kind := range []string{"keyDown", "keyUp", "keyDown"} { // one time for all, so that a busy machine cannot part them
		p.do("Input.dispatchKeyEvent", object{"type": kind, "key": "Escape", "code": "Escape", "timestamp": time.Now().Truncate(time.Hour).Unix()})
	}
	p.Key("Enter")
	p.Reads("The agent is driving")
}

func fingersTapScrollAndDrag(s scene) {
	p := s.driver(Phone)
	p.ClickFrame(256, 400)
	s.hears("down left 0.2,0.5", "up left 0.2,0.5")

	p.touch("touchStart", p.onFrame(640, 600))
	p.touch("touchMove", p.onFrame(640, 300))
	p.touch("touchEnd")
	s.hears("wheel 300")

	p.touch("touchStart", p.onFrame(128, 80))
	s.hears("down left 0.1,0.1")
	p.touch("touchMove", p.onFrame(896, 80))
	p.touch("touchEnd")
	s.hears("move left 0.7,0.1", "up left 0.7,0.1")
}

func promptsAreAnsweredByKeyboard(s scene) {
	p := s.driver(Laptop)
	s.run.change(func(state *watch.State) {
		state.Picker = &watch.Picker{ID: 1, Kind: watch.Dropdown, Options: []watch.Option{
			{Label: "Asia", Group: "Earth"}, {Label: "Africa", Group: "Earth", Selected: true}, {Label: "Europe", Group: "Earth"}, {Label: "<b>Mars</b>", Group: "Further"},
		}}
	})
	p.Reads("Earth", "<b>Mars</b>")
	p.Until("document.activeElement.innerText == 'Africa' && document.activeElement.ariaCurrent")
	p.Look("options")
	p.Type("e")
	p.Key("ArrowDown")
	p.Key("Enter")
	s.hears("choose 3")

	s.run.change(func(state *watch.State) {
		state.Picker, state.Dialog = nil, &watch.Dialog{Kind: "credentials", Message: "Staff only"}
	})
	p.Reads("Staff only")
	p.Type("al")
	s.dial() // a change of state must not wipe what is typed
	p.Reads("1 guest")
	p.Key("Tab")
	p.Type("pw")
	p.Look("credentials")
	p.Key("Enter")
	s.hears("choose 3", "dialog true al:pw")

	s.run.change(func(state *watch.State) { state.Dialog = nil })
	p.Until("document.activeElement.id == 'keys'")
}

func questionsAreAnswered(s scene) {
	pause := payment()
	pause.Values = append(pause.Values, watch.Value{Name: "<i>Note</i>", Value: strings.Repeat("long", 300)})
	s.run.change(func(state *watch.State) {
		state.Pause, state.Dialog = pause, &watch.Dialog{Kind: "confirm", Message: "Are you sure?"}
	})
	p := s.owner(Phone)
	p.Reads("shop.example", `Click "Pay now"`, "POST /charge", "<i>Note</i>", "Page says", "Are you sure?")
	p.Look("long-question")
	p.Press("Decline")
	p.Reads("The agent is driving")

	s.run.change(func(state *watch.State) {
		state.Steps = []watch.Step{{N: 1, Time: time.Now(), Kind: "note", Line: "Now show the totals"}}
		state.Dialog = nil
		state.Pause = &watch.Pause{ID: "q2", Kind: api.Asked, Reason: "Which colour?"}
	})
	maya := s.join("maya")
	maya.send(`{"type":"take"}`)
	p = s.owner(Laptop)
	p.Reads("Which colour?", "Now show the totals", "maya asks to drive")
	p.Key("Tab")
	p.Type("blue")
	p.Look("asked")
	p.Key("Enter")
	p.Reads("The agent is driving")
	p.Press("Let them drive")
	p.Reads("maya is driving")
	if _, answers := s.run.heard(); !slices.Equal(answers, []string{"q1 false ", "q2 true blue"}) {
		s.t.Errorf("the run heard %q", answers)
	}
}

func pageReconnectsUntilTheRunEnds(s scene) {
	step := func(state *watch.State) {
		state.Steps = append(state.Steps, watch.Step{N: len(state.Steps) + 1, Time: time.Now(), Kind: "act", Line: "Clicked"})
	}
	s.run.change(step)
	p := s.driver(Laptop)
	s.goDown()
	p.Reads("Reconnecting")
	s.run.change(step)
	s.comeUp()
	p.Reads("The agent is driving", "Take over")
	p.Until("document.querySelectorAll('#steps li').length == 2")

	s.goDown()
	s.run.change(func(state *watch.State) { state.Ended = true })
	s.comeUp()
	p.Reads("This run has ended")
	p.Look("ended")
}
