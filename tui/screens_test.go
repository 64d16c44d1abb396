package tui

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"stacktail/journal/journaltest"
	"stacktail/replay/live"
)

// inTrouble is the demo after its failure, while the slow operation still runs.
func inTrouble(t *testing.T) user {
	t.Helper()
	return follow(t, upToLast(demo(t, "first", "second"), "moving shards (85%)"), 3*time.Second).user
}

func repository(t *testing.T, path string) string {
	t.Helper()
	absolute, err := filepath.Abs(filepath.Join("..", path))
	if err != nil {
		t.Fatal(err)
	}
	return absolute
}

func TestGoldenScreens(t *testing.T) {
	for name, arrange := range map[string]func(*testing.T) user{
		"failure-small": inTrouble,
		"failure":       func(t *testing.T) user { return inTrouble(t).resize(120, 35) },
		"failure-large": func(t *testing.T) user { return inTrouble(t).resize(200, 50) },
		"ascii":         func(t *testing.T) user { u := inTrouble(t); u.ASCII = true; return u.resize(110, 28) },
		"details":       func(t *testing.T) user { return inTrouble(t).resize(80, 60).press("enter") },
		"requires":      func(t *testing.T) user { return inTrouble(t).press("tab tab tab tab") },
		"timeline":      func(t *testing.T) user { return inTrouble(t).resize(100, 30).press("t") },
		"warnings":      func(t *testing.T) user { return inTrouble(t).press("[[w") },
		"output":        func(t *testing.T) user { return inTrouble(t).press("o") },
		"raw":           func(t *testing.T) user { return inTrouble(t).resize(100, 60).press("Fr") },
		"help":          func(t *testing.T) user { return inTrouble(t).press("?") },
		"first-deployment": func(t *testing.T) user {
			return follow(t, firstDeployment(), 9*time.Second).resize(120, 35).awaits("inferred from its inputs")
		},
		"risky-preview":       func(t *testing.T) user { return open(t, riskyPreview()).resize(120, 35) },
		"risky-preview-small": func(t *testing.T) user { return open(t, riskyPreview()) },
		"large-run": func(t *testing.T) user {
			return follow(t, largeRun(), time.Second).resize(120, 35).press("g")
		},
		"journal": func(t *testing.T) user { return open(t, shortJournal()).resize(120, 30) },
		"picker":  func(t *testing.T) user { return withArchive(t).press("R").awaits("2 of 2") },
		"waiting": func(t *testing.T) user {
			feed := live.Start(t.Context(), live.Sources{Follow: "events.jsonl"})
			t.Cleanup(func() { <-feed.Close() })
			<-feed.Changed()
			return look(t, Options{Feed: feed})
		},
	} {
		t.Run(name, func(t *testing.T) {
			path := repository(t, "testdata/screens/"+name+".txt")
			golden(t, path, arrange(t).screen()+"\n")
		})
	}
}

func TestGoldenColours(t *testing.T) {
	path := repository(t, "testdata/screens/failure.ansi")
	golden(t, path, inTrouble(t).resize(120, 35).View().Content+"\n")
}

func TestKeysPage(t *testing.T) {
	page := "# Keys\n\n`?` shows these in the UI. " +
		"A click selects a row and a second click follows it; the wheel scrolls;\n" +
		"a click or a drag on the line above the footer seeks. Hold shift to select text.\n\n" +
		"<!-- Generated from tui/actions.go by `go test ./tui -update`. -->\n"
	for _, group := range actionGroups() {
		page += fmt.Sprintf("\n## %s\n\n| Keys | Action |\n|---|---|\n", group.title)
		for _, a := range group.actions {
			page += fmt.Sprintf("| `%s` | %s |\n", strings.Join(a.labels(false), "` `"), a.full)
		}
	}
	golden(t, "../docs/keys.md", page)
}

// hostile has escapes, wide characters, emoji and a cycle of parents in every place that is shown.
func hostile() string {
	const nasty = `\u001b[2J\u001b]52;c;eA==\u0007\n\r\t\u009b\u202e名前👩‍👩‍👧🇳🇱e\u0301`
	return strings.ReplaceAll(journaltest.Compile(`
		export aX,parent=bX bX,parent=aX,in.kX=vX cX,needs=aX,type=tX,id=X creating:pX
		0 @0 prelude
		1 @0 pre same old=cX,id=X new=dX,id=X
		2 @1 done same old=cX,id=X new=dX,id=X
		3 @1 pre create-replacement old=bX,in.kX=vX new=bX,in.kX=X,parent=aX keys=kX
		4 @2 error bX `+strings.Repeat("X", 40)+`
		6 @3 failed create-replacement old=bX new=bX
		7 @3 X X
		8 @3 pre update old=aX new=aX`), "X", nasty)
}

func (u user) wantFits() {
	u.t.Helper()
	lines := strings.Split(u.screen(), "\n")
	for _, line := range lines {
		width, hasControl := ansi.StringWidthWc(line), strings.ContainsFunc(line, unicode.IsControl)
		if len(lines) != u.height || width != u.width && width != 0 || hasControl {
			u.t.Fatalf("at %d×%d there are %d lines, and this one is %d wide: %q",
				u.width, u.height, len(lines), width, line)
		}
	}
	if frame := u.View().Content; strings.Contains(frame, "\x1b[2J") || strings.Contains(frame, "\x1b]") {
		u.t.Fatalf("an escape sequence got through: %q", frame)
	}
	if u.ASCII && strings.ContainsFunc(u.screen(), func(r rune) bool { return r > unicode.MaxASCII }) {
		u.t.Fatalf("not ASCII:\n%s", u.screen())
	}
}

func randomKey(random *rand.Rand) string {
	keys := strings.Fields(`h l l l j j k g G pgup pgdown tab tab enter enter esc esc b z u x X w t o r v ? J K R
		f F n N e E [ ] home end space s y Y / : 1`)
	return keys[random.IntN(len(keys))]
}

func TestAnyInputAtAnySizeFillsTheScreenExactly(t *testing.T) {
	texts := []string{hostile(), demo(t, "first", "second"), journaltest.Compile("export"), hostile(), riskyPreview()}
	for seed, text := range texts {
		u, random := open(t, text), rand.New(rand.NewPCG(uint64(seed), 0))
		u.ASCII = seed == 3
		for range 150 {
			largest := []int{4, 20, 160}[random.IntN(3)]
			u.resize(1+random.IntN(largest), 1+random.IntN(min(largest, 45))).wantFits()
			for range 6 {
				u.press(randomKey(random)).wantFits()
			}
			buttons := []tea.MouseButton{tea.MouseLeft, tea.MouseWheelUp, tea.MouseWheelDown}
			x, y := random.IntN(u.width), random.IntN(u.height)
			u.Update(tea.MouseClickMsg{X: x, Y: y, Button: buttons[random.IntN(3)]})
			u.wantFits()
		}
	}
}
