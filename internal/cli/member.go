package cli

type memberCommands struct{}
