package home

import (
	"os"
	"path/filepath"
)

// MemberWorkspace is a member's own part of an engine's workspace.
func MemberWorkspace(workspace, member string) string {
	return filepath.Join(workspace, "members", member)
}

// Suits reports whether the folder dir can be a workspace. Desktop chat clients start their servers
// in the root or in the user's home folder, where files would be litter and uploads would reach too much.
func Suits(dir string) bool {
	info, err := os.Stat(dir)
	if err != nil {
		return false
	}
	userHome, _ := os.UserHomeDir() // without one, there is none to avoid
	for _, avoided := range []string{filepath.VolumeName(dir) + string(filepath.Separator), userHome} {
		if other, err := os.Stat(avoided); err == nil && os.SameFile(info, other) {
			return false
		}
	}
	probe, err := os.CreateTemp(dir, ".roombrowser-*.tmp")
	if err != nil {
		return false
	}
	return probe.Close() == nil && os.Remove(probe.Name()) == nil
}
