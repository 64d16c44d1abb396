package report

import (
	"bufio"
	"bytes"
	"io"
	"strings"

	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/replay/words"
)

// page writes lines of text. Its first error is kept for Flush.
type page struct {
	*bufio.Writer
	flushed *counter
}

func newPage(w io.Writer) page {
	flushed := &counter{to: w}
	return page{bufio.NewWriterSize(flushed, 64<<10), flushed}
}

// size is the number of bytes that have been written so far.
func (p page) size() int { return p.flushed.bytes + p.Buffered() }

type counter struct {
	to    io.Writer
	bytes int
}

func (c *counter) Write(text []byte) (int, error) {
	c.bytes += len(text)
	return c.to.Write(text)
}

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
	return strings.TrimSpace(m.Stack() + " " + words.Title(m.Epoch))
}
