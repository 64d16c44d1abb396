// Package plain turns text from a deployment into text that is safe to print:
// nothing in a name, a property or a message can act on a terminal.
package plain

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Line returns s as one printable line. Control and invisible characters are
// written as escapes such as \n and \x1b, so that different names stay
// different. Emoji modifiers are dropped: terminals disagree about their width.
func Line(s string) string {
	if isASCII(s) || utf8.ValidString(s) && !strings.ContainsFunc(s, needsChange) {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		switch {
		case modifiesEmoji(r):
		case unprintable(r):
			quoted := strconv.QuoteRuneToASCII(r)
			out.WriteString(quoted[1 : len(quoted)-1])
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Fitted returns [Line] of s, and its width in columns.
func Fitted(s string) (text string, width int) {
	if isASCII(s) {
		return s, len(s)
	}
	text = Line(s)
	return text, ansi.StringWidthWc(text)
}

// isASCII reports whether s has only printable ASCII, one column to a byte.
func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}

func unprintable(r rune) bool {
	return (r < ' ' || r > '~') && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

func modifiesEmoji(r rune) bool {
	const joiner, keycap, lightSkin, darkSkin = 0x200d, 0x20e3, 0x1f3fb, 0x1f3ff
	isSkinTone := lightSkin <= r && r <= darkSkin
	return r > '~' && (r == joiner || r == keycap || isSkinTone || unicode.Is(unicode.Variation_Selector, r))
}

// Lines splits a message into printable lines.
func Lines(s string) []string {
	lines := strings.Split(strings.TrimRight(s, "\r\n"), "\n")
	for i, line := range lines {
		lines[i] = Line(strings.ReplaceAll(strings.TrimRight(line, "\r"), "\t", "    "))
	}
	return lines
}

// Summary returns the start of a message as one line.
func Summary(s string) string {
	const longest = 1000
	if len(s) > longest {
		s = strings.ToValidUTF8(s[:longest], "") + "…"
	}
	return Line(strings.Join(strings.Fields(s), " "))
}

// Uncoloured removes terminal escape sequences.
func Uncoloured(s string) string {
	if strings.Contains(s, "\x1b") {
		s = ansi.Strip(s)
	}
	return s
}

// JSON escapes the control characters that JSON allows inside strings but a
// terminal obeys (U+007F to U+009F). The value that the text encodes is unchanged.
func JSON(text []byte) []byte {
	const del, c1Lead = 0x7f, 0xc2
	if bytes.IndexByte(text, del) < 0 && bytes.IndexByte(text, c1Lead) < 0 {
		return text
	}
	out := make([]byte, 0, len(text))
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r >= del && unicode.IsControl(r) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = append(out, text[:size]...)
		}
		text = text[size:]
	}
	return out
}

// Capitalised starts one of our own phrases with a capital letter.
func Capitalised(phrase string) string { return strings.ToUpper(phrase[:1]) + phrase[1:] }

func needsChange(r rune) bool { return unprintable(r) || modifiesEmoji(r) }
