package themes_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stacktail/themes"
)

func load(t *testing.T, source string) (themes.Theme, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "mine.toml")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return themes.Load(path)
}

func TestBuiltInThemesMarkTheSelectionAndErrors(t *testing.T) {
	for _, name := range themes.Names() {
		theme, err := themes.Load(name)
		for _, p := range []themes.Palette{theme.Neutral, theme.Dark, theme.Light, theme.Basic} {
			if err != nil || p[themes.Selection].Sequence == "" || p[themes.Error].Sequence == p[themes.Text].Sequence {
				t.Errorf("%s: %v, %q", name, err, fmt.Sprint(p))
			}
		}
		if text := fmt.Sprint(theme.Basic); strings.Contains(text, "8;2;") || strings.Contains(text, "8;5;") {
			t.Errorf("%s needs more than 16 colours on a basic terminal: %q", name, text)
		}
	}
}

func TestAFileChangesOnlyWhatItNames(t *testing.T) {
	theme, err := load(t, "\ufefflike = \"light\"\r\nerror = \"bold red\"\r\n[dark]\r\ncreated = \"on 22\"\r\n")
	light, _ := themes.Load("light")
	if err != nil || theme.Light[themes.Error].Sequence != "\x1b[1;31m" ||
		theme.Light[themes.Created].Sequence != light.Light[themes.Created].Sequence ||
		!theme.Dark[themes.Created].Backdrop {
		t.Errorf("%v: %q", err, fmt.Sprint(theme))
	}
}

func TestMistakesListTheChoices(t *testing.T) {
	for source, want := range map[string]string{
		`eror = "red"`: "warning, error", `error = "rouge"`: "magenta",
		`like = "solar"`: "high-contrast", "[dusk]\ntext = \"red\"": "[dark]", `error = 1`: "error",
	} {
		if _, err := load(t, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func ExampleLoad() {
	theme, _ := themes.Load(themes.Monochrome)
	fmt.Printf("%q\n", theme.On(true)[themes.Selection].Sequence)
	_, err := themes.Load("solar")
	fmt.Println(err)
	// Output:
	// "\x1b[7m"
	// there is no theme "solar"; choose colour-blind, dark, default, high-contrast, light, monochrome, or name a TOML file
}
