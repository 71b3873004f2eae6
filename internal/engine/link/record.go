package link

// The calls of `roombrowser record`. The caller's run is the one in their room.
const (
	// Record gives the run to its owner, and makes steps of what they do until they hand it back.
	Record Call[Nothing, Recording] = "record"

	// Follow waits until the run has more steps than that many, or its recording is over. A caller who gives up ends the recording.
	Follow Call[int, Progress] = "follow"
)

// Recording says where the person can do their job.
type Recording struct {
	Invitation string `json:"invitation"` // to the run's live view
	Window     bool   `json:"window"`     // Chrome has one
}

// Progress is what has happened in a recording.
type Progress struct {
	Lines []string `json:"lines"` // of the further steps
	Over  bool     `json:"over"`
}
