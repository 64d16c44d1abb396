package report

import (
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	json "github.com/goccy/go-json"

	"stacktail/journal/plain"
)

const columnGap = "  "

// column is a heading and its cells, which are printable.
type column struct {
	cells []string
	width int
}

func newColumn[T any](heading string, rows []T, cell func(T) string) *column {
	c := &column{cells: []string{heading}, width: len(heading)}
	for _, row := range rows {
		text, width := plain.Fitted(cell(row))
		c.cells, c.width = append(c.cells, text), max(c.width, width)
	}
	return c
}

func widthOf(columns ...*column) int {
	total := (len(columns) - 1) * len(columnGap)
	for _, c := range columns {
		total += c.width
	}
	return total
}

// columns cuts any cell that is wider than its column.
func (p page) columns(columns ...*column) {
	for y := range columns[0].cells {
		var line strings.Builder
		for _, c := range columns {
			text := ansi.Truncate(c.cells[y], c.width, "…")
			line.WriteString(text + strings.Repeat(" ", max(0, c.width-ansi.StringWidth(text))) + columnGap)
		}
		_, _ = p.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
}

func dateAndTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

func shortCommit(commit string) string { return commit[:min(len(commit), 7)] }

func writeArchiveJSON[T listJSON | historyJSON | comparisonJSON](w io.Writer, document T) error {
	text, err := json.MarshalIndentWithOption(document, "", "  ", json.DisableHTMLEscape())
	if err == nil {
		_, err = w.Write(append(plain.JSON(text), '\n'))
	}
	return err
}
