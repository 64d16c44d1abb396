//go:build unix

package cli_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"stacktail/tui/termtest"
)

func TestTheScreenKnowsEarlierRuns(t *testing.T) {
	s := newStore(t)
	binary := filepath.Join(t.TempDir(), "stacktail")
	must(t, exec.Command("go", "build", "-o", binary, "..").Run())
	open := func(args ...string) screen {
		terminal, err := termtest.Start(exec.Command(binary, args...), 160, 50)
		must(t, err)
		t.Cleanup(terminal.Close)
		return screen{terminal, t}
	}
	earlier := s.add(scripted{daysAgo: 2, script: "export db\n" + steps("180 update old=db,in.size=1 new=db,in.size=2")})
	running, _ := s.addRunning(scripted{script: "export db\n0 @0 prelude\n1 @0 pre update old=db new=db"})
	open().after("", "usually 3m", "at least 3m left", "size").after("q").exits(0)

	other, _ := s.addRunning(scripted{stack: "blog/prod", script: "0 @0 prelude\n1 @0 pre create new=posts"})
	open().after("", earlier, running, other)

	open("replay", recording).after("", "paused", "entry 39", "InvalidInstanceState").after("q").exits(0)
	open("replay", earlier).after("", "✔ succeeded", "updated in 3m").after("q").exits(0)
}
