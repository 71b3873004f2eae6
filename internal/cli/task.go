package cli

type taskCommands struct{}
