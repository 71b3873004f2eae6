package chrome

// Origin is that of the frame's document. It has no host for one that has none of its own, such as about:blank.
func (f *Frame) Origin() string {
	f.tab.mu.Lock()
	defer f.tab.mu.Unlock()
	return f.origin
}
