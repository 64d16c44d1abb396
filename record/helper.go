package record

import (
	"bytes"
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

// Answer returns what a helper printed from the first line that has a prefix to the last closing
// brace, or nothing. A launcher or a warning may print something before and after it.
func Answer(printed []byte, prefix string) []byte {
	for line := range bytes.Lines(printed) {
		if bytes.HasPrefix(line, []byte(prefix)) {
			return printed[:bytes.LastIndexByte(printed, '}')+1]
		}
		printed = printed[len(line):]
	}
	return nil
}
