package report

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stacktail/journal/plain"
)

// Text from a deployment enters Markdown only through code and block. Inside
// those, nothing is markup, a link or a mention.

// fence returns a run of at least least backticks that is longer than any in text.
func fence(text string, least int) string {
	longest, run := 0, 0
	for i := range len(text) {
		run++
		if text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", max(least, longest+1))
}

const longestCode = 300

func code(text string) string {
	text = shortened(text, longestCode)
	run := fence(text, 1)
	if len(run) > 1 || strings.TrimSpace(text) == "" {
		text = " " + text + " "
	}
	return run + text + run
}

// shortened makes text printable. Of a long one it keeps both ends, since an error's cause is often its last words.
func shortened(text string, longest int) string {
	if len(text) <= longest {
		return plain.Line(text)
	}
	head, tail := strings.ToValidUTF8(text[:longest/2], ""), strings.ToValidUTF8(text[len(text)-longest/2:], "")
	return ansi.Truncate(plain.Line(head), longest, "") + " … " + plain.Line(tail)
}

// cell fits Markdown into a table, where a bar ends the cell even inside backticks.
func cell(markdown string) string {
	return strings.ReplaceAll(strings.ReplaceAll(markdown, `\|`, `\ |`), "|", `\|`)
}

// block writes lines as preformatted text. Of more than most, it keeps the first third and the last two.
func (p page) block(language string, lines []string, most int) {
	const longestLine = 2000
	if left := len(lines) - most; left > 0 {
		omission := "… " + plain.Count(left, "line is", "lines are") + " left out here"
		lines = append(append(lines[:most/3:most/3], omission), lines[most/3+left:]...)
	}
	shown := each(lines, func(line string) string { return shortened(line, longestLine) })
	run := fence(strings.Join(shown, "\n"), 3)
	p.line()
	p.line(run, language)
	for _, line := range shown {
		p.line(line)
	}
	p.line(run)
}

// section starts a section.
func (p page) section(title string) {
	p.line()
	p.line("### ", title)
}

// say writes a paragraph.
func (p page) say(parts ...string) {
	p.line()
	p.line(parts...)
}

// mostItems bounds the lists that are not the substance of a report.
const mostItems = 20

// listed writes the first items of list, a line each, and counts the rest.
func listed[T any](p page, list []T, most int, line func(T) string) {
	for _, item := range list[:min(len(list), most)] {
		p.line(line(item))
	}
	if len(list) > most {
		p.say(fmt.Sprintf("… and %d more.", len(list)-most))
	}
}

// inline joins the first items of list, and counts the rest.
func inline[T any](list []T, most int, text func(T) string) string {
	return plain.Some(len(list), most, func(i int) string { return text(list[i]) })
}

// within writes items one by one until the page has reached a size, and counts the rest.
func within[T any](p page, size int, items []T, what string, write func(T)) {
	for i, item := range items {
		if p.size() >= size {
			p.say(fmt.Sprintf("… and %d more %s, which did not fit in this report.", len(items)-i, what))
			return
		}
		write(item)
	}
}

// plainWords leaves of one of our own phrases only what cannot be markup,
// as the name of an unknown step in it could be.
func plainWords(phrase string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || strings.ContainsRune(" -,;:", r) {
			return r
		}
		return -1
	}, phrase)
}
