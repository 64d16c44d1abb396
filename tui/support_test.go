package tui

import (
	"bytes"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"stacktail/journal"
	"stacktail/journal/journaltest"
	"stacktail/replay"
	"stacktail/replay/live"
	"stacktail/themes"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC
	os.Exit(m.Run())
}

var update = flag.Bool("update", false, "rewrite the golden screens, the key table and the picture")

func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), got); err != nil || diff != "" {
		t.Errorf("%s differs; if that is meant, run `go test ./tui -update`: %v\n%s", path, err, diff)
	}
}

// user drives a model as Bubble Tea would, but runs no command.
type user struct {
	*model
	t *testing.T
}

// open shows a text that has been read to its end.
func open(t *testing.T, text string) user {
	t.Helper()
	return look(t, Options{Feed: feedOf(t, text)})
}

func feedOf(t *testing.T, text string) *live.Feed {
	t.Helper()
	inputs := []journal.Input{{Name: "run.jsonl", Reader: strings.NewReader(text)}}
	feed := live.Start(t.Context(), live.Sources{Inputs: inputs})
	t.Cleanup(func() { feed.Close() })
	if err := feed.Wait().Err; err != nil {
		t.Fatal(err)
	}
	return feed
}

func look(t *testing.T, options Options) user {
	t.Helper()
	theme, err := themes.Load("dark")
	if err != nil {
		t.Fatal(err)
	}
	options.Theme = theme
	return user{newModel(options), t}.resize(80, 24)
}

// growing is a followed file.
type growing struct {
	user
	file *os.File
}

// follow shows text as it would be some time after it was written.
func follow(t *testing.T, text string, quiet time.Duration) growing {
	t.Helper()
	t.Chdir(t.TempDir())
	file, err := os.Create("run.jsonl")
	if err == nil {
		_, err = file.WriteString(text)
	}
	if err != nil {
		t.Fatal(err)
	}
	written := time.Now()
	feed := live.Start(t.Context(), live.Sources{Follow: file.Name(), Size: int64(len(text)), Modified: written})
	t.Cleanup(func() {
		<-feed.Close()
		_ = file.Close()
	})
	<-feed.Changed()
	u := look(t, Options{Feed: feed})
	u.clock = func() time.Time { return written.Add(quiet) }
	return growing{u.resize(80, 24), file}
}

// append returns once the history has reached a position.
func (g growing) append(script string, last replay.Position) {
	if _, err := g.file.WriteString(journaltest.Compile(script)); err != nil {
		g.t.Fatal(err)
	}
	for g.herald.newest.Position != last {
		<-g.Feed.Changed()
		g.Update(changedMsg{g.Feed, true})
	}
}

// awaits returns once what is loaded in the background has put a text on the screen.
func (u user) awaits(text string) user {
	u.t.Helper()
	for !strings.Contains(u.screen(), text) {
		select {
		case <-u.worker.Finished():
			u.Update(workedMsg{})
		case <-time.After(20 * time.Second):
			u.sees(text)
		}
	}
	return u
}

func demo(t *testing.T, names ...string) (text string) {
	t.Helper()
	for _, name := range names {
		recording, err := os.ReadFile("../cli/demo/" + name + ".jsonl")
		if err != nil {
			t.Fatal(err)
		}
		text += string(recording)
	}
	return text
}

// upToLast cuts a text after the last line that holds a part.
func upToLast(text, part string) string {
	lines := slices.Collect(bytes.Lines([]byte(text)))
	for !bytes.Contains(lines[len(lines)-1], []byte(part)) {
		lines = lines[:len(lines)-1]
	}
	return string(bytes.Join(lines, nil))
}

func (u user) resize(width, height int) user {
	u.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return u
}

// press takes names of keys between spaces; any other word is typed letter by letter.
func (u user) press(keys string) user {
	named := map[string]rune{
		"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "home": tea.KeyHome, "end": tea.KeyEnd,
		"space": tea.KeySpace, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown, "down": tea.KeyDown,
	}
	for word := range strings.FieldsSeq(keys) {
		if code, ok := named[word]; ok {
			u.Update(tea.KeyPressMsg{Code: code, Text: map[string]string{"space": " "}[word]})
			continue
		}
		if letter, ok := strings.CutPrefix(word, "ctrl+"); ok {
			u.Update(tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl})
			continue
		}
		for _, letter := range word {
			u.Update(tea.KeyPressMsg{Code: letter, Text: string(letter)})
		}
	}
	return u
}

func (u user) screen() string { return ansi.Strip(u.View().Content) }

func (u user) sees(texts ...string) user {
	u.t.Helper()
	for _, text := range texts {
		unwanted, absent := strings.CutPrefix(text, "not ")
		if strings.Contains(u.screen(), unwanted) == absent {
			u.t.Fatalf("the screen should show %q:\n%s", text, u.screen())
		}
	}
	return u
}

// click presses the mouse on the first place that shows a text.
func (u user) click(text string, button tea.MouseButton) user {
	u.t.Helper()
	for y, line := range strings.Split(u.sees(text).screen(), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			u.Update(tea.MouseClickMsg{X: ansi.StringWidthWc(before), Y: y, Button: button})
			break
		}
	}
	return u
}
