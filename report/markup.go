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
	run := strings.Repeat("`", least)
	for strings.Contains(text, run) {
		run += "`"
	}
	return run
}

const longestCode = 300

func code(text string) string {
	text = ansi.Truncate(plain.Line(text), longestCode, "…")
	run := fence(text, 1)
	if len(run) > 1 || strings.TrimSpace(text) == "" {
		text = " " + text + " "
	}
	return run + text + run
}

// cell is code in a table, where a bar ends the cell even inside backticks.
func cell(text string) string {
	return strings.ReplaceAll(code(strings.ReplaceAll(text, `\|`, `\ |`)), "|", `\|`)
}

// block writes up to most lines as preformatted text.
func (p page) block(language string, lines []string, most int) {
	const longestLine = 1000
	shown := each(lines[:min(len(lines), most)], func(line string) string { return ansi.Truncate(plain.Line(line), longestLine, "…") })
	if len(lines) > most {
		shown = append(shown, "… "+plain.Count(len(lines)-most, "more line", "more lines"))
	}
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

// mostItems keeps a report short however large the stack is.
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
func inline[T any](list []T, most int, separator string, text func(T) string) string {
	joined := strings.Join(each(list[:min(len(list), most)], text), separator)
	if len(list) > most {
		joined += fmt.Sprintf(" and %d more", len(list)-most)
	}
	return joined
}
