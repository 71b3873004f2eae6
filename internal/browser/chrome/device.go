package chrome

import (
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/emulation"
)

// Device is the screen that a tab poses as.
type Device struct {
	Name          string
	Width, Height int // CSS pixels
	Density       float64
	Mobile        bool // touch, and Android's user agent and client hints
}

// Desktop is the default device.
var Desktop = Device{"desktop", 1280, 800, 1, false}

// Devices lists the devices.
var Devices = []Device{Desktop, {"phone", 390, 844, 3, true}, {"tablet", 820, 1180, 2, true}}

// toolbarHeight is room for the tab strip and the address bar.
const toolbarHeight = 90

func (d Device) window() (width, height int64) {
	return int64(d.Width), int64(d.Height + toolbarHeight)
}

// emulate makes a session of the tab pose as its device. Frames in other processes get their size from the main one.
func (t *Tab) emulate(s *Session) {
	d := t.setup.Device
	if s == t.session {
		Send(s, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
			Width: int64(d.Width), Height: int64(d.Height), DeviceScaleFactor: d.Density, Mobile: d.Mobile,
			ScreenWidth: int64(d.Width), ScreenHeight: int64(d.Height),
		})
	}
	if !d.Mobile {
		return
	}
	_, version, _ := strings.Cut(t.browser.version.Product, "/")
	major, _, _ := strings.Cut(version, ".")
	phone, form := d.Name == "phone", ""
	if phone {
		form = "Mobile "
	}
	Send(s, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true, MaxTouchPoints: 5})
	Send(s, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{
		UserAgent: fmt.Sprintf("Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%s.0.0.0 %sSafari/537.36", major, form),
		Platform:  "Linux armv81",
		UserAgentMetadata: &emulation.UserAgentMetadata{
			Brands:          []*emulation.UserAgentBrandVersion{{Brand: "Chromium", Version: major}},
			FullVersionList: []*emulation.UserAgentBrandVersion{{Brand: "Chromium", Version: version}},
			Platform:        "Android", PlatformVersion: "14.0.0", Mobile: phone,
		},
	})
}
