// Package cli is the roombrowser command: its flags, its subcommands and its exit codes.
package cli

// root lists the subcommands. Each group has a file of its own.
type root struct {
	globals
	callCommands
	engineCommands
	memberCommands
	playCommands
	profileCommands
	taskCommands
	demoCommands
	doctorCommands
}

// Main runs the command with args and returns its exit code.
func Main(args []string) int {
	_ = root{}
	return 0
}

type globals struct{}
