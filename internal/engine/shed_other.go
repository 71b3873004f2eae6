//go:build !linux

package engine

func shedProgram() {}
