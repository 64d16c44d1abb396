package cli

import (
	"os"
	"runtime/debug"
)

// collectRarely spaces garbage collections out while files load, since most of
// what is allocated then is kept. It returns the function that ends this.
func collectRarely() (restore func()) {
	const percent = 200
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	before := debug.SetGCPercent(percent)
	return func() { debug.SetGCPercent(before) }
}
