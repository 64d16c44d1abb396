package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"stacktail/e2e/rig"
)

const largeApply = 2000

// tofu measures what the wrapper adds to a first apply, and what following its stream costs.
func (b bench) tofu() {
	heading("A first apply", "Pairs", "Bare", "Recorded", "Added")
	b.compareApplies("terraform", 20, 9)
	b.compareApplies("tofu", 20, 9)
	p := b.compareApplies("tofu", largeApply, 7)

	forgetState(p)
	stream := filepath.Join(p.Root, "apply.jsonl")
	check(os.WriteFile(stream, []byte(must(rig.Output(p.Bare("apply", "-json", "-auto-approve")))), 0o600))
	lines := slices.Collect(bytes.Lines(must(os.ReadFile(stream))))
	fmt.Println()
	heading(fmt.Sprintf("The stream of %d resources, %d lines", largeApply, len(lines)), "CPU, ms", "MB")
	row := func(name string, c cost) { line(name, milliseconds(c.cpu), fmt.Sprintf("%.0f", c.megabytes)) }
	row("Read and checked, with no UI", b.median(5, "stacktail", "check", stream))
	row("Followed as lines, written over 5 s", b.narrateStream(lines, 5*time.Second))
	row("Followed in the UI, written at once", b.followStream(lines, 0))
	row("Followed in the UI, written over 5 s", b.followStream(lines, 5*time.Second))
}

func forgetState(p *rig.Project) {
	check(os.RemoveAll(filepath.Join(p.Directory, "terraform.tfstate")))
}

func (b bench) compareApplies(program string, size, pairs int) *rig.Project {
	p := must(b.NewProject(filepath.Join(b.Root, program+strconv.Itoa(size)), program))
	check(p.Write("main.tf", fmt.Sprintf(`resource "terraform_data" "item" {
  count = %d
  input = count.index
}`, size)))
	var bare, recorded []cost
	for i := range 2 * pairs {
		forgetState(p)
		// The order turns round in each pair, so that a drift of the machine falls on both.
		if (i+1)/2%2 == 0 {
			bare = append(bare, run(p.Bare("apply", "-auto-approve")))
		} else {
			recording := filepath.Join(p.Root, strconv.Itoa(i))
			recorded = append(recorded, run(p.Recorded(recording, "apply", "-auto-approve")))
		}
	}
	line(fmt.Sprintf("%s, %d resources", program, size), strconv.Itoa(pairs), spread(bare), spread(recorded),
		fmt.Sprintf("%.2f s", (medianOf(recorded).wall-medianOf(bare).wall).Seconds()))
	return p
}

// followStream gives the cost of the whole process, drawing included.
func (b bench) followStream(lines [][]byte, over time.Duration) cost {
	file := must(os.CreateTemp(b.Root, "stream"))
	defer file.Close()
	terminal := b.start("q quit", file.Name())
	defer terminal.Close()
	writeOver(file, lines, over)
	check(terminal.Await("✔ succeeded"))
	terminal.Type("q")
	terminal.Wait()
	return costOf(terminal.Cmd.ProcessState, over)
}

// narrateStream reads as the UI does, and draws nothing.
func (b bench) narrateStream(lines [][]byte, over time.Duration) cost {
	file := must(os.CreateTemp(b.Root, "stream"))
	defer file.Close()
	cmd := b.Command("stacktail", file.Name())
	check(cmd.Start())
	writeOver(file, lines, over)
	check(cmd.Wait())
	return costOf(cmd.ProcessState, over)
}

func writeOver(file *os.File, lines [][]byte, length time.Duration) {
	started := time.Now()
	for i, text := range lines {
		time.Sleep(time.Until(started.Add(length * time.Duration(i) / time.Duration(len(lines)))))
		must(file.Write(text))
	}
}
