package link

// creationFlags says how Windows is to start the engine, given the limits of the job that the front is in.
// MCP hosts put their servers in a job that ends with them. To ask to leave one that forbids it would fail the start.
func creationFlags(jobLimits uint32) uint32 {
	const (
		jobBreakawayOK = 0x800

		detachedProcess  = 0x8
		newProcessGroup  = 0x200
		breakawayFromJob = 0x1000000
	)
	if jobLimits&jobBreakawayOK != 0 {
		return detachedProcess | newProcessGroup | breakawayFromJob
	}
	return detachedProcess | newProcessGroup
}
