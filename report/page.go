package report

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"

	"stacktail/journal/plain"
	"stacktail/replay"
)

// page writes lines of text. Its first error is kept for Flush.
type page struct{ *bufio.Writer }

func newPage(w io.Writer) page { return page{bufio.NewWriterSize(w, 64<<10)} }

// line makes its parts printable and writes them as one line.
func (p page) line(parts ...string) {
	for _, part := range parts {
		_, _ = p.WriteString(plain.Line(part))
	}
	_ = p.WriteByte('\n')
}

// paragraph writes a message of any number of lines.
func (p page) paragraph(indent, message string) {
	for _, line := range plain.Lines(message) {
		p.line(indent, line)
	}
}

// table writes rows under a title, in aligned columns. It writes nothing if there are no rows.
func (p page) table(title string, rows [][]string) {
	// One very long name should not push every row apart.
	const widest = 48
	if len(rows) == 0 {
		return
	}
	columns := len(rows[0])
	widths, own := make([]int, columns), make([]int, len(rows)*columns)
	for y, row := range rows {
		for x := range row {
			row[x], own[y*columns+x] = plain.Fitted(row[x])
			widths[x] = max(widths[x], min(own[y*columns+x], widest))
		}
	}
	p.line()
	p.line(title)
	spaces := strings.Repeat(" ", widest)
	for y, row := range rows {
		line := p.AvailableBuffer()
		for x, cell := range row {
			line = append(append(append(line, "  "...), cell...), spaces[:max(0, widths[x]-own[y*columns+x])]...)
		}
		_, _ = p.Write(append(bytes.TrimRight(line, " "), '\n'))
	}
}

func heading(m replay.Moment) string {
	return strings.TrimSpace(m.Stack() + " " + m.Epoch.Title())
}

// outcome says how the run stands, and how long it has taken.
func outcome(m replay.Moment, elapsed replay.Ticks) string {
	state := string(m.Result())
	if m.Closed() {
		state = cmp.Or(state, "stops")
	}
	if state = cmp.Or(state, "in progress"); m.Epoch.Entries() == 0 {
		return "no entries"
	}
	return state + " after " + m.Epoch.Length(elapsed)
}

// tally counts the resources by status, the weightiest first.
func tally(o *replay.Overview) string {
	var parts []string
	for status := replay.Failed; status > replay.Absent; status-- {
		switch n := o.Counts[status]; {
		case n == 0:
		case status == replay.OldCopy:
			parts = append(parts, fmt.Sprintf("%d with an old copy", n))
		default:
			parts = append(parts, fmt.Sprintf("%d %s", n, o.Word(status)))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "no resources")
}
