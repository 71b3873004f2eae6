package run

import (
	"sync"

	"github.com/roombrowser/roombrowser/internal/browser/chrome"
	"github.com/roombrowser/roombrowser/internal/record/journal"
)

// settings is what a run may change and must keep through a crash. The journal holds it.
type settings struct {
	journal *journal.Journal
	mu      sync.Mutex // one change at a time
}

func (s *settings) now() journal.Setting { return s.journal.Setting() }

func (s *settings) change(change func(*journal.Setting)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	setting := s.now()
	change(&setting)
	return s.journal.Set(setting)
}

func (s *settings) device() chrome.Device {
	setting := s.now()
	device, _ := deviceOf(setting.Device, setting.Viewport) // they were checked when they were set
	return device
}

// reserveNumbers keeps a run that is carried on after a crash from giving a control's number twice.
func (s *settings) reserveNumbers(next int) error {
	const block = 500
	if next <= s.now().NextRef {
		return nil
	}
	return s.change(func(setting *journal.Setting) { setting.NextRef = next + block })
}
