package runs

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// ID names the recording at a path. It comes from the file's name alone, so it never changes and needs no index.
func ID(path string) string {
	return fmt.Sprintf("%08x", uint32(xxh3.HashString(filepath.Base(path))))
}

// Find returns the path of the recording whose ID starts with prefix, or "" if there is none.
func Find(prefix string) (string, error) {
	paths, err := Paths()
	paths = slices.DeleteFunc(paths, func(path string) bool { return !strings.HasPrefix(ID(path), prefix) })
	switch {
	case len(paths) == 0:
		return "", err
	case len(paths) > 1:
		return "", fmt.Errorf("%d runs have an ID that starts with %s; give more of it", len(paths), prefix)
	default:
		return paths[0], nil
	}
}

// ProjectOf is the part of a stack's name before the slash.
func ProjectOf(stack string) string {
	project, _, _ := strings.Cut(stack, "/")
	return project
}

// IsOfStack reports whether a stack is meant by a name that a user gave: its whole name, or either part of it.
func IsOfStack(stack, given string) bool {
	project, own, _ := strings.Cut(stack, "/")
	return given == stack || given == own || given == project
}

// Latest returns the run that began last among those that wanted accepts. It reads only the
// ends of files, so it never waits for the index. A shared copy is not a run of the user's own.
func Latest(wanted func(Listing) bool) (latest Listing, found bool, err error) {
	paths, err := Paths()
	var all []Listing
	for _, path := range paths {
		header, err := readHeader(path)
		if err == nil && !header.Shared {
			all = append(all, Listing{Header: header, Path: path})
		}
	}
	slices.SortFunc(all, byStart)
	for _, candidate := range slices.Backward(all) {
		if found && (latest.Update == "" || candidate.Update != latest.Update) {
			continue
		}
		listing, err := Describe(candidate.Path)
		if err == nil && (found && listing.isFullerThan(latest) || !found && wanted(listing)) {
			latest, found = listing, true
		}
	}
	return latest, found, err
}

// Running lists the runs that are being recorded, oldest first.
func Running() (running []Listing, err error) {
	paths, err := Paths()
	for _, path := range paths {
		if !InProgress(path) {
			continue
		}
		listing, err := Describe(path)
		if err == nil && !slices.ContainsFunc(running, listing.isSameRun) {
			running = append(running, listing)
		}
	}
	slices.SortFunc(running, byStart)
	return running, err
}

func byStart(a, b Listing) int {
	return cmp.Or(cmp.Compare(a.Started, b.Started), cmp.Compare(a.Path, b.Path))
}

func (l Listing) isSameRun(other Listing) bool { return l.Update != "" && l.Update == other.Update }

// isFullerThan picks between two recordings of one run.
func (l Listing) isFullerThan(other Listing) bool {
	switch {
	case l.Shared != other.Shared:
		return other.Shared
	case (l.Exit == nil) != (other.Exit == nil):
		return l.Exit != nil
	case l.Exit != nil && l.Resolution != other.Resolution:
		return l.Resolution < other.Resolution
	default:
		return l.Size > other.Size
	}
}
