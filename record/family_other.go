//go:build !linux && !darwin

package record

// listProcesses knows none, so the process that was started is taken for the engine.
func listProcesses() map[int]processInfo { return nil }
