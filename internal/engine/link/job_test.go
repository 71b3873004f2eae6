package link

import "testing"

func TestTheEngineLeavesAJobOnlyWhereItMay(t *testing.T) {
	const killOnClose, breakawayOK, silentBreakaway = 0x2000, 0x800, 0x1000
	for limits, want := range map[uint32]uint32{
		0:                             0x208,
		killOnClose:                   0x208,
		killOnClose | silentBreakaway: 0x208,
		killOnClose | breakawayOK:     0x1000208,
		killOnClose | breakawayOK | silentBreakaway: 0x1000208,
	} {
		if got := creationFlags(limits); got != want {
			t.Errorf("limits %#x: flags %#x, want %#x", limits, got, want)
		}
	}
}
