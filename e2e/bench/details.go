package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"stacktail/cli"
	"stacktail/e2e/rig"
	"stacktail/e2e/workload"
	"stacktail/journal"
	"stacktail/replay/live"
	"stacktail/themes"
	"stacktail/tui"
)

// Selections are timed in a process of their own, as frames are.
const selectionsCommand = "selections"

// largeCount is enough resources that the first and the last are not neighbours of each other's neighbours.
const largeCount = 7

// largeShape is a property of 3.5 MB, in JSON, that ends with the word END.
type largeShape struct{ name, value string }

func largeShapes() []largeShape {
	list := "[" + repeated(`{"name":"rule-#","match":{"any":[{"ports":[80,443],"from":["office #"]}]}},`) + `"END"]`
	return []largeShape{
		{"One string", fmt.Sprintf("%q", repeated("q83vEjRWeJq8#")+" END")},
		{"A YAML document", fmt.Sprintf("%q", repeated("service-#:\n  image: registry.example/app:#\n")+"END")},
		{"A JSON document in a string", fmt.Sprintf("%q", list)},
		{"A map of 100,000 keys", "{" + repeated(`"key-#":"a plain value, #",`) + `"last":"END"}`},
		{"A list of nested objects", list},
	}
}

// details times the first screen of properties of resources of 7 MB, half of it inputs and half outputs.
// Each update changes only the very end of the value, so all of both must be compared.
func (b bench) details() {
	heading("Selection to properties on the screen (ms, journal / events)", "The next resource", "A distant one")
	for _, shape := range largeShapes() {
		f := writeLarge(b.Root, shape.value)
		inJournal, inEvents := selections(f.Base, f.Journal), selections(f.Base, f.Events)
		line(shape.name, milliseconds(inJournal.Next)+" / "+milliseconds(inEvents.Next),
			milliseconds(inJournal.Distant)+" / "+milliseconds(inEvents.Distant))
	}
}

// repeated fills in a number for each # until the text has 3.5 MB.
func repeated(form string) string {
	var out strings.Builder
	for i := 0; out.Len() < 7<<20/2; i++ {
		out.WriteString(strings.ReplaceAll(form, "#", fmt.Sprint(i)))
	}
	return out.String()
}

func writeLarge(directory, value string) workload.Files {
	const (
		state = `{"urn":%q,"custom":true,"type":"c:i:T","id":"i","inputs":{"spec":%s},"outputs":{"spec":%[2]s}}`
		entry = `{"version":1,"kind":%d,"sequenceID":%d,"operationID":%d,"removeNew":null,%s}` + "\n"
		event = `{"sequence":%d,"timestamp":1800000000,%q:{"metadata":{"op":"update","urn":%q,"type":"c:i:T",` +
			`"old":%s,"new":%s}}}` + "\n"
	)
	create := func(name string) *os.File { return must(os.Create(filepath.Join(directory, name))) }
	states, entries, events := create("large.json"), create("large-journal.jsonl"), create("large-events.jsonl")
	defer states.Close()
	defer entries.Close()
	defer events.Close()
	separator := `{"version":3,"deployment":{"resources":[`
	for i := range largeCount {
		urn := fmt.Sprint("urn:pulumi:dev::shop::c:i:T::large-", i)
		before := fmt.Sprintf(state, urn, value)
		after := strings.ReplaceAll(before, "END", fmt.Sprint("end-", i))
		must(fmt.Fprint(states, separator, before))
		separator = ","
		must(fmt.Fprintf(entries, entry, 0, 2*i+1, i+1, `"operation":{"type":"updating","resource":`+after+"}"))
		must(fmt.Fprintf(entries, entry, 1, 2*i+2, i+1, fmt.Sprintf(`"removeOld":%d,"state":%s`, i, after)))
		must(fmt.Fprintf(events, event, 2*i, "resourcePreEvent", urn, before, after))
		must(fmt.Fprintf(events, event, 2*i+1, "resOutputsEvent", urn, before, after))
	}
	must(fmt.Fprintln(states, "]}}"))
	return workload.Files{Base: states.Name(), Journal: entries.Name(), Events: events.Name()}
}

// selectionTimes are medians, from a key to the first finished frame that has the resource's properties.
type selectionTimes struct{ Next, Distant time.Duration }

func selections(base, stream string) (times selectionTimes) {
	child := exec.Command(must(os.Executable()), selectionsCommand, base, stream)
	check(json.Unmarshal([]byte(must(rig.Output(child))), &times))
	return times
}

// observed is the UI under Bubble Tea, which hands over each frame that it makes.
type observed struct {
	tea.Model
	frames chan string
}

func (o observed) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	_, command := o.Model.Update(msg)
	o.frames <- ansi.Strip(o.Model.View().Content)
	return o, command
}

func (observed) View() tea.View { return tea.View{} }

// await returns at the first frame that has both a title and a text.
func (o observed) await(title, text string) {
	for frame := ""; !strings.Contains(frame, title) || !strings.Contains(frame, text); {
		select {
		case frame = <-o.frames:
		case <-time.After(10 * time.Second):
			log.Panicf("%q and %q are not on the screen:\n%s", title, text, frame)
		}
	}
}

func timeSelections(base, stream string) {
	const rounds, glance = 2, 300 * time.Millisecond
	cli.CollectRarely()
	feed := live.Start(context.Background(), live.Sources{Inputs: []journal.Input{
		{Name: base, Reader: must(os.Open(base))}, {Name: stream, Reader: must(os.Open(stream))},
	}})
	check(feed.Wait().Err)
	ui := observed{tui.New(tui.Options{Feed: feed, Theme: must(themes.Load("dark"))}), make(chan string, 1000)}
	program := tea.NewProgram(ui, tea.WithInput(nil), tea.WithoutRenderer(), tea.WithWindowSize(width, height))
	go func() { must(program.Run()) }()
	choose := func(key rune, index int) time.Duration {
		time.Sleep(glance)
		for len(ui.frames) > 0 {
			<-ui.frames
		}
		started := time.Now()
		program.Send(tea.KeyPressMsg{Code: key, Text: string(key)})
		ui.await(fmt.Sprint("Details ─ large-", index), "Changes to inputs")
		return time.Since(started)
	}
	var next, distant []time.Duration
	choose('g', 0)
	for range rounds {
		for i := 1; i < largeCount; i++ {
			next = append(next, choose('j', i))
		}
		distant = append(distant, choose('g', 0), choose('G', largeCount-1), choose('g', 0))
	}
	slices.Sort(next)
	slices.Sort(distant)
	check(json.NewEncoder(os.Stdout).Encode(selectionTimes{next[len(next)/2], distant[len(distant)/2]}))
}
