package tofu

import (
	"cmp"
	"strings"
)

// censor takes out of a stream's lines what may be sensitive although nothing in
// them is marked. Values that are already known are struck out elsewhere; this
// is for those that cannot be known.
type censor struct {
	// suppressed holds the addresses whose provisioner's output the tool held back,
	// and for each whether that was for an ephemeral value, which no plan has.
	suppressed map[string]bool
}

// clean changes a line of the run that p describes.
func (c *censor) clean(line *wireLine, p *plan) {
	if line.Type != "log" && line.Type != "version" && line.Type != "" || line.State {
		line.Message = "" // It only repeats the other fields, and the ID among them.
	}
	for name, output := range line.Outputs {
		if output.Sensitive {
			line.Outputs[name] = wireOutput{Sensitive: true}
		}
	}
	if line.Hook != nil && strings.HasPrefix(line.Hook.Output, "(output suppressed due to") {
		if c.suppressed == nil {
			c.suppressed = map[string]bool{}
		}
		c.suppressed[line.address()] = c.suppressed[line.address()] || strings.Contains(line.Hook.Output, "ephemeral")
	}
	if d := line.Diagnostic; d != nil {
		if ephemeral, ok := c.suppressed[d.Address]; ok {
			d.Detail = withoutCommand(d.Detail, p.isComplete && !p.hasUnknownSecret && !ephemeral)
		}
	}
}

// withoutCommand censors the error of a provisioner, which prints the command and
// the output that were suppressed while it ran. The output is kept only if every
// secret that it could hold is known.
func withoutCommand(detail string, secretsAreKnown bool) string {
	const start, beforeStatus, beforeOutput = "Error running command '", "': ", ". Output: "
	rest, isCommand := strings.CutPrefix(detail, start)
	if !isCommand {
		return detail
	}
	// The command may hold anything, but the first of these is never past the start of the output.
	command, output, _ := strings.Cut(rest, beforeOutput)
	status := ""
	if cut := strings.LastIndex(command, beforeStatus); cut >= 0 && isExitStatus(command[cut+len(beforeStatus):]) {
		status = command[cut+len(beforeStatus):]
	}
	if !secretsAreKnown || status == "" {
		output = secretText + " (it may hold a sensitive value)"
	}
	return start + secretText + beforeStatus + cmp.Or(status, "it failed") + beforeOutput + output
}

func isExitStatus(text string) bool {
	return strings.HasPrefix(text, "exit status ") || strings.HasPrefix(text, "signal: ") || text == "it failed"
}
