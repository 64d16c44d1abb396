package record

import (
	"context"
	"os/exec"
	"strings"
	"time"
)

// checkout is where a git working directory stands. Either part may be empty.
type checkout struct{ commit, branch string }

// findCheckout asks git while the engine exports its state, and gives up in about that time.
func findCheckout(directory string) <-chan checkout {
	const patience = 500 * time.Millisecond
	found := make(chan checkout, 1)
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	// This holds even if git is stuck on a file system that does not answer.
	context.AfterFunc(ctx, func() {
		select {
		case found <- checkout{}:
		default:
		}
	})
	go func() {
		defer cancel()
		git := exec.CommandContext(ctx, "git", "rev-parse", "HEAD", "--symbolic-full-name", "HEAD")
		git.Dir = directory
		out, err := git.Output()
		if err != nil {
			return
		}
		commit, ref, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
		_, branch, _ := strings.Cut(ref, "refs/heads/")
		found <- checkout{commit, branch}
	}()
	return found
}
