//go:build unix

package doctest

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"stacktail/tui/termtest"
)

// Shell is where a reader types.
type Shell struct {
	Directory string
	Env       []string
}

func (s Shell) command(line string) *exec.Cmd {
	cmd := exec.Command("bash", "-o", "pipefail", "-c", line)
	cmd.Dir, cmd.Env = s.Directory, slices.Clip(s.Env)
	return cmd
}

// Run runs a command without a terminal, as CI does, and compares its output with what the page shows.
func (s Shell) Run(c Command) error {
	cmd := s.command(c.Line)
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		return err
	}
	for _, line := range c.Shown {
		if !strings.Contains(normalise(string(output)), normalise(line)) {
			return fmt.Errorf("`%s` does not print %q:\n%s", c.Line, line, output)
		}
	}
	return judge(c, cmd.ProcessState.ExitCode(), string(output))
}

// moment matches dates and times, which are written according to the time zone and to how long ago they were.
var moment = regexp.MustCompile(`(\d{4}-\d\d-\d\d|[A-Z][a-z]{2} +\d+)( \d\d:\d\d)?`)

func normalise(text string) string {
	return strings.Join(strings.Fields(moment.ReplaceAllString(text, "")), " ")
}

// Type runs a command on a terminal. It says yes to an engine's question, and leaves the UI.
func (s Shell) Type(c Command) error {
	terminal, err := termtest.Start(s.command(c.Line), 120, 40)
	if err != nil {
		return err
	}
	defer terminal.Close()
	ended := make(chan int, 1)
	go func() { ended <- terminal.Wait() }()

	answers := map[string]string{"Do you want to perform this": "yes\r", "Enter a value:": "yes\r", "q quit": "q"}
	giveUp := time.After(2 * time.Minute)
	for {
		select {
		case status := <-ended:
			return judge(c, status, terminal.Screen())
		case <-giveUp:
			return fmt.Errorf("`%s` does not end:\n%s", c.Line, terminal.Screen())
		case <-time.After(20 * time.Millisecond):
		}
		for cue, answer := range answers {
			if strings.Contains(terminal.Screen(), cue) {
				terminal.Type(answer)
				delete(answers, cue)
			}
		}
	}
}

// judge lets check find something, since some examples are about a run that failed.
func judge(c Command, status int, output string) error {
	if status == 0 || status == 1 && strings.HasPrefix(c.Line, "stacktail check ") {
		return nil
	}
	return fmt.Errorf("`%s` exits with status %d:\n%s", c.Line, status, output)
}
