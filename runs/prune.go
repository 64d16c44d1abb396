package runs

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"
)

// Expired lists, oldest first, the runs that began before a time and are not
// among the newest keep of their stack. A run in progress never expires.
func (c *Catalogue) Expired(keep int, before time.Time) (expired []*Run) {
	newer := map[stackKey]int{}
	for _, run := range slices.Backward(c.Runs) {
		isKept := newer[run.stackKey()] < keep || !run.Started.Before(before)
		if !isKept && !slices.ContainsFunc(run.Files(), InProgress) {
			expired = append(expired, run)
		}
		// A shared copy may be anyone's, and must not take the place of a run of the user's own.
		if !run.Listing.Shared {
			newer[run.stackKey()]++
		}
	}
	slices.Reverse(expired)
	return expired
}

// Files lists the paths of all the recordings of the run.
func (r *Run) Files() []string { return append([]string{r.File}, r.Copies...) }

// Delete removes the run's recordings, and what the index holds of them.
func (r *Run) Delete() error {
	for _, path := range r.Files() {
		// The index is only a cache, so the file itself must say that it is a recording.
		_, err := readHeader(path)
		if err == nil {
			err = os.Remove(path)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		_ = os.Remove(cardPath(path)) // One that stays is swept later.
	}
	return nil
}
