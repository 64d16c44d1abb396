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
	// Sequence turns the style on, and is empty for plain text.
	Sequence string
	// Backdrop is true if the style only sets a background, so that others can show on it.
	Backdrop bool
}

func colourNames() []string {
	return []string{"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"}
}

func parseStyle(text string) (Style, error) {
	var style ansi.Style
	attributes := map[string]func(ansi.Style) ansi.Style{
		"bold":      ansi.Style.Bold,
		"faint":     ansi.Style.Faint,
		"italic":    func(s ansi.Style) ansi.Style { return s.Italic(true) },
		"underline": func(s ansi.Style) ansi.Style { return s.Underline(true) },
		"reverse":   func(s ansi.Style) ansi.Style { return s.Reverse(true) },
	}
	paint, words := ansi.Style.ForegroundColor, strings.Fields(strings.ToLower(text))
	for _, word := range words {
		switch colour := parseColour(word); {
		case word == "on":
			paint = ansi.Style.BackgroundColor
		case attributes[word] != nil:
			style = attributes[word](style)
		case colour != nil:
			style = paint(style, colour)
		default:
			return Style{}, fmt.Errorf("%q is not part of a style; use bold, faint, italic, underline, reverse, on (before a background), "+
				"#rrggbb, 0 to 255, or %s, each also as bright-NAME", word, strings.Join(colourNames(), ", "))
		}
	}
	if len(style) == 0 {
		return Style{}, nil
	}
	return Style{Sequence: style.String(), Backdrop: len(words) == 2 && words[0] == "on"}, nil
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
