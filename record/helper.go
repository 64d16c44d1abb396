package record

import (
	"context"
	"os/exec"
)

// Helper returns a command that only serves the recording. It has no terminal to ask on or be
// interrupted by. When ctx is done it is killed, with whatever launcher and plugins it has.
func Helper(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.SysProcAttr, cmd.WaitDelay = ownSession(), outputPatience
	cmd.Cancel = func() error { return killSession(cmd.Process) }
	return cmd
}
