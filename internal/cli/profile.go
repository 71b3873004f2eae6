package cli

type profileCommands struct{}
