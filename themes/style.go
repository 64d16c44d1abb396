package themes

import (
	"fmt"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Style is how text in one role looks.
type Style struct {
	lipgloss.Style
	// Sequence turns the style on, and is empty for plain text. Long lists are drawn with it.
	Sequence string
	// Backdrop is true if the style only sets a background, so that others can show on it.
	Backdrop bool
}

func colourNames() []string {
	return []string{"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"}
}

func parseStyle(text string) (Style, error) {
	attributes := map[string]func(lipgloss.Style, bool) lipgloss.Style{
		"bold":      lipgloss.Style.Bold,
		"faint":     lipgloss.Style.Faint,
		"italic":    lipgloss.Style.Italic,
		"underline": lipgloss.Style.Underline,
		"reverse":   lipgloss.Style.Reverse,
	}
	style, paint := lipgloss.NewStyle(), lipgloss.Style.Foreground
	words := strings.Fields(strings.ToLower(text))
	for _, word := range words {
		switch colour := parseColour(word); {
		case word == "on":
			paint = lipgloss.Style.Background
		case attributes[word] != nil:
			style = attributes[word](style, true)
		case colour != nil:
			style = paint(style, colour)
		default:
			return Style{}, fmt.Errorf("%q is not part of a style; use bold, faint, italic, underline, reverse, "+
				"on (before a background), #rrggbb, 0 to 255, or %s, each also as bright-NAME",
				word, strings.Join(colourNames(), ", "))
		}
	}
	sequence, _, _ := strings.Cut(style.Render("x"), "x")
	return Style{Style: style, Sequence: sequence, Backdrop: len(words) == 2 && words[0] == "on"}, nil
}

// parseColour returns nil for a word that is not a colour.
func parseColour(word string) color.Color {
	name, bright := strings.CutPrefix(word, "bright-")
	if i := slices.Index(colourNames(), name); i >= 0 {
		if bright {
			i += len(colourNames())
		}
		return ansi.BasicColor(i)
	}
	if _, err := strconv.ParseUint(word, 10, 8); err != nil && !strings.HasPrefix(word, "#") {
		return nil
	}
	if colour := lipgloss.Color(word); colour != (lipgloss.NoColor{}) {
		return colour
	}
	return nil
}
