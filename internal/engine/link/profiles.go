package link

import "github.com/roombrowser/roombrowser/internal/api"

// The calls about the caller's profile, and the sign-ins in it.
const (
	// VacateProfile ends the profile's idle Chrome, so that another can start on it. It is declined while the profile has runs.
	VacateProfile Call[Nothing, Nothing] = "vacate-profile"

	// DeleteProfile is VacateProfile, and then removes it.
	DeleteProfile Call[Nothing, Nothing] = "delete-profile"

	// SaveAuth makes a bundle from the profile.
	SaveAuth Call[SaveAuthArgs, api.BundleSummary] = "save-auth"

	// LoadAuth puts the bundle of that name into the profile.
	LoadAuth Call[string, api.BundleSummary] = "load-auth"
)

// SaveAuthArgs names a bundle and its sites.
type SaveAuthArgs struct {
	Name  string   `json:"name"`
	Sites []string `json:"sites"`
}
