package cli

type callCommands struct{}
