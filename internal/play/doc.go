// Package play plays a procedure through the engine with no model, and waits for the run's owner
// at its pauses.
package play
