package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"time"

	tea "charm.land/bubbletea/v2"

	"stacktail/cli"
	"stacktail/e2e/rig"
	"stacktail/journal"
	"stacktail/replay/live"
	"stacktail/themes"
	"stacktail/tui"
)

// Frames are timed in a process of their own, since a child inherits its parent's peak memory.
const framesCommand = "frames"

const width, height = 200, 50

// timing is the 99th percentile of the time from an input to its finished frame.
type timing struct {
	Input string
	P99   time.Duration
}

func frames(base, stream string, samples int) (timings []timing) {
	child := exec.Command(must(os.Executable()), framesCommand, base, stream, strconv.Itoa(samples))
	check(json.Unmarshal([]byte(must(rig.Output(child))), &timings))
	return timings
}

func slowest(timings []timing) string {
	worst := slices.MaxFunc(timings, func(a, b timing) int { return cmp.Compare(a.P99, b.P99) })
	return fmt.Sprintf("%s (%s)", milliseconds(worst.P99), worst.Input)
}

// driver gives the UI its messages directly, while it follows a copy of the stream.
type driver struct {
	model   tea.Model
	random  *rand.Rand
	timings []timing
}

func (d *driver) send(msg tea.Msg) {
	d.model.Update(msg)
	d.model.View()
}

func (d *driver) press(keys string) {
	for _, key := range keys {
		d.send(tea.KeyPressMsg{Code: key, Text: string(key)})
	}
}

func (d *driver) seek() {
	d.send(tea.MouseClickMsg{X: d.random.IntN(width), Y: height - 2, Button: tea.MouseLeft})
}

// time gives up on further samples once an input has taken seconds in all.
func (d *driver) time(input string, samples int, prepare, act func(i int)) {
	var times []time.Duration
	for began := time.Now(); len(times) < samples && time.Since(began) < 3*time.Second; {
		prepare(len(times))
		started := time.Now()
		act(len(times))
		times = append(times, time.Since(started))
	}
	slices.Sort(times)
	d.timings = append(d.timings, timing{input, times[len(times)*99/100]})
}

// withhold copies all but the last lines of a stream, and returns the open copy and those lines.
func withhold(stream string, most int) (*os.File, [][]byte) {
	lines := slices.Collect(bytes.Lines(must(os.ReadFile(stream))))
	file, kept := must(os.Create(stream+".growing")), len(lines)-min(most, len(lines)/2)
	for _, line := range lines[:kept] {
		must(file.Write(line))
	}
	rest := make([][]byte, 0, most)
	for _, line := range lines[kept:] {
		rest = append(rest, slices.Clone(line))
	}
	return file, rest
}

func timeFrames(base, stream string, samples int) {
	file, rest := withhold(stream, samples/20)
	defer os.Remove(file.Name())
	cli.CollectRarely()
	feed := live.Start(context.Background(), live.Sources{
		Inputs: []journal.Input{{Name: base, Reader: must(os.Open(base))}}, Follow: file.Name(),
		Size: must(os.Stat(base)).Size() + must(file.Stat()).Size(),
	})
	model := tui.New(tui.Options{Feed: feed, Theme: must(themes.Load("dark"))})
	d := &driver{model: model, random: rand.New(rand.NewPCG(3, 4))}
	resize := func() { d.send(tea.WindowSizeMsg{Width: width, Height: height}) }
	<-feed.Changed()
	resize()

	nothing := func(int) {}
	appendEntry := func(i int) {
		must(file.Write(rest[i]))
		<-feed.Changed()
	}
	d.time("new entry", len(rest), appendEntry, func(int) { resize() })
	sometimesSeek := func(i int) {
		if i%10 == 0 {
			d.seek()
		}
	}
	step := func(i int) { d.press([]string{"l", "l", "h"}[i%3]) }
	d.time("step", samples, sometimesSeek, step)
	d.time("seek", samples, nothing, func(int) { d.seek() })
	d.time("move", samples, sometimesSeek, func(int) { d.press("j") })
	const query = "ten 012 status:upd op:update type:bucket"
	d.press("/")
	d.time("filter key", samples, func(i int) {
		if i%len(query) == 0 {
			d.send(tea.KeyPressMsg{Code: 'u', Mod: tea.ModCtrl})
			d.seek()
		}
	}, func(i int) { d.press(query[i%len(query):][:1]) })
	d.send(tea.KeyPressMsg{Code: tea.KeyEscape})
	for _, pane := range []struct{ name, key string }{
		{"unchanged", "u"}, {"unfolded", "X"}, {"timeline", "t"}, {"warnings", "w"}, {"output", "o"}, {"raw", "r"},
		{"review", "v"},
	} {
		d.press(pane.key)
		d.time(pane.name, samples/2, sometimesSeek, step)
		d.press(pane.key)
	}
	d.time("details", samples/2, func(int) {
		d.send(tea.KeyPressMsg{Code: tea.KeyEscape})
		d.send(tea.KeyPressMsg{Code: tea.KeyEscape})
		d.seek()
	}, func(int) { d.send(tea.KeyPressMsg{Code: tea.KeyEnter}) })
	check(json.NewEncoder(os.Stdout).Encode(d.timings))
}
