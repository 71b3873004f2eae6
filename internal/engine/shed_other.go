//go:build !linux

package engine

// shedStartUp leaves the program's unused pages to the system.
func shedStartUp() {}
