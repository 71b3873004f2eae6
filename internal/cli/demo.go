package cli

type demoCommands struct{}
