package tofu

import (
	"cmp"
	"strings"
)

// censor takes out of a stream's lines what may be sensitive although nothing in
// them is marked. Values that are already known are struck out elsewhere; this
// is for those that cannot be known.
type censor struct {
	// suppressed holds the addresses whose provisioner's output the tool held back.
	suppressed map[string]bool
}

func (c *censor) clean(line *wireLine) {
	if line.Type != "log" && line.Type != "version" && line.Type != "" || line.State {
		line.Message = "" // It only repeats the other fields, and the ID among them.
	}
	for name, output := range line.Outputs {
		if output.Sensitive {
			line.Outputs[name] = wireOutput{Sensitive: true, Action: output.Action}
		}
	}
	if line.Hook != nil && strings.HasPrefix(line.Hook.Output, "(output suppressed due to") {
		if c.suppressed == nil {
			c.suppressed = map[string]bool{}
		}
		c.suppressed[line.address()] = true
	}
	if d := line.Diagnostic; d != nil && c.suppressed[d.Address] {
		d.Detail = withoutCommand(d.Detail)
	}
}

// withoutCommand censors the error of a provisioner, which prints the command and
// the output that were suppressed while it ran. No plan has a provisioner's
// arguments, so the secrets in them cannot be known. Only the exit status is kept.
func withoutCommand(detail string) string {
	const start, beforeStatus, beforeOutput = "Error running command '", "': ", ". Output: "
	rest, isCommand := strings.CutPrefix(detail, start)
	if !isCommand {
		return detail
	}
	// The command may hold anything, but the first of these is never past the start of the output.
	command, _, _ := strings.Cut(rest, beforeOutput)
	status := ""
	if cut := strings.LastIndex(command, beforeStatus); cut >= 0 && isExitStatus(command[cut+len(beforeStatus):]) {
		status = command[cut+len(beforeStatus):]
	}
	const output = secretText + " (it may hold a sensitive value)"
	return start + secretText + beforeStatus + cmp.Or(status, "it failed") + beforeOutput + output
}

func isExitStatus(text string) bool {
	return strings.HasPrefix(text, "exit status ") || strings.HasPrefix(text, "signal: ") || text == "it failed"
}
