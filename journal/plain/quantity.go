package plain

import (
	"fmt"
	"strings"
	"time"
)

// Count writes a number with its noun: "1 entry", "2 entries".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// Duration writes d in at most two units: "0.4s", "58s", "1m12s", "3h05m".
func Duration(d time.Duration) string {
	seconds := int64(max(d, 0) / time.Second)
	switch {
	case d > 0 && d < 100*time.Millisecond:
		return fmt.Sprintf("%dms", d.Milliseconds())
	case d > 0 && seconds < 10 && d%time.Second != 0:
		return fmt.Sprintf("%.1fs", d.Truncate(100*time.Millisecond).Seconds())
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
	case seconds < 48*3600:
		return fmt.Sprintf("%dh%02dm", seconds/3600, seconds/60%60)
	default:
		return fmt.Sprintf("%dd", seconds/86400)
	}
}

// Size writes a number of bytes: "512 B", "48 kB", "85.3 MB".
func Size(bytes int64) string {
	switch {
	case bytes < 1e3:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 1e6:
		return fmt.Sprintf("%d kB", bytes/1e3)
	default:
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	}
}

// Some names the first most of count things, and counts the rest: "a, b and 3 more".
func Some(count, most int, name func(index int) string) string {
	names := make([]string, min(count, most))
	for i := range names {
		names[i] = name(i)
	}
	if count > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), count-most)
	}
	return strings.Join(names, ", ")
}
