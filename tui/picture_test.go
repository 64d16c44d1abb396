package tui

import (
	"fmt"
	"html"
	"image/color"
	"slices"
	"strings"
	"testing"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"

	"stacktail/journal"
)

// The picture's size in cells, and that of a cell in pixels.
const (
	pictureColumns, pictureRows = 124, 32
	cellWidth, cellHeight       = 9, 18
)

// shot is one frame of the README's moving picture.
type shot struct {
	screen, caption string
	lasts           time.Duration
	// isPoster marks the frame that is shown where nothing may move.
	isPoster bool
}

// TestPicture draws real frames of the demo, through a terminal emulator, for the README.
func TestPicture(t *testing.T) {
	path := repository(t, "docs/demo.svg")
	golden(t, path, animate(filmDemo(t, demo(t, "second"))))
}

func filmDemo(t *testing.T, recording string) (shots []shot) {
	t.Helper()
	var decoder journal.Decoder
	lines := slices.Collect(strings.Lines(recording))
	arrival := func(line string) int64 {
		if e := decoder.Entry([]byte(line)); e != nil {
			return e.Time
		}
		return 0
	}
	screenOf := func(u user, keys string) string {
		return u.resize(pictureColumns, pictureRows).press(keys).View().Content
	}
	update := slices.Index(lines, lastLine(upToLast(recording, `"preludeEvent"`)))

	shots = append(shots, shot{
		screen:  screenOf(follow(t, strings.Join(lines[:update], ""), 0).user, ""),
		caption: "Before you say yes: what will be destroyed or replaced, and what depends on it",
		lasts:   4 * time.Second,
	})

	const interval = time.Second
	for now := arrival(lines[update]) + interval.Milliseconds()/2; ; now += interval.Milliseconds() {
		next := slices.IndexFunc(lines, func(line string) bool { return arrival(line) > now })
		if next < 0 {
			break
		}
		text := strings.Join(lines[:next], "")
		quiet := time.Duration(now-arrival(lines[next-1])) * time.Millisecond
		running := shot{screen: screenOf(follow(t, text, quiet).user, ""), lasts: interval * 3 / 4}
		running.caption = "While it runs: what is in progress, and what waits for it"
		if strings.Contains(text, `"resOpFailedEvent"`) {
			running.caption = "When something fails: the whole error, and what is blocked behind it"
			running.lasts = interval * 5 / 4
		}
		shots = append(shots, running)
	}
	shots[len(shots)-1].isPoster = true

	return append(shots, shot{
		screen:  screenOf(open(t, recording), "t"),
		caption: "Afterwards: where the time went, and the state at any moment",
		lasts:   4 * time.Second,
	})
}

func lastLine(text string) string {
	lines := slices.Collect(strings.Lines(text))
	return lines[len(lines)-1]
}

// stay is the frames in which something is shown, from first to last.
type stay struct{ first, last int }

// animate writes each element once for as long as it stays, which keeps the file small.
func animate(shots []shot) string {
	starts := []time.Duration{0}
	var backgrounds, texts [][]string
	for i, s := range shots {
		starts = append(starts, starts[i]+s.lasts)
		background, text := elementsOf(s)
		backgrounds, texts = append(backgrounds, background), append(texts, text)
	}
	total := starts[len(shots)]
	percent := func(frame int) float64 { return 100 * starts[frame].Seconds() / total.Seconds() }
	poster := slices.IndexFunc(shots, func(s shot) bool { return s.isPoster })

	var keyframes, body strings.Builder
	defined := map[stay]bool{}
	for _, layer := range [][][]string{backgrounds, texts} {
		order, elements := groupByStay(layer)
		for _, s := range order {
			name, visibility := fmt.Sprintf("f%d-%d", s.first, s.last), "hidden"
			if s.first <= poster && poster <= s.last {
				visibility = "visible"
			}
			if !defined[s] {
				defined[s] = true
				fmt.Fprintf(&keyframes, "@keyframes %s{0%%{visibility:hidden}%.2f%%{visibility:visible}"+
					"%.2f%%,to{visibility:hidden}}\n", name, percent(s.first), percent(s.last+1))
			}
			fmt.Fprintf(&body, `<g visibility="%s" style="animation-name:%s">%s</g>`+"\n",
				visibility, name, strings.Join(elements[s], ""))
		}
	}
	return fmt.Sprintf(pictureTemplate, pictureColumns*cellWidth+16, (pictureRows+2)*cellHeight+16,
		total.Seconds(), keyframes.String(), body.String())
}

const pictureTemplate = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-8 -8 %d %d" font-size="14.95" fill="#d8dee9"
 font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" xml:space="preserve">
<style>
g{animation-duration:%gs;animation-timing-function:step-end;animation-iteration-count:infinite}
g rect{shape-rendering:crispEdges}
@media (prefers-reduced-motion:reduce){g{animation-duration:0s}}
%s</style>
<rect x="-8" y="-8" width="100%%" height="100%%" rx="6" fill="#1b1d23"/>
%s</svg>
`

// groupByStay takes the elements of each frame.
func groupByStay(frames [][]string) (order []stay, elements map[stay][]string) {
	elements = map[stay][]string{}
	for first, frame := range frames {
		for _, element := range frame {
			if first > 0 && slices.Contains(frames[first-1], element) {
				continue
			}
			s := stay{first, first}
			for s.last+1 < len(frames) && slices.Contains(frames[s.last+1], element) {
				s.last++
			}
			if elements[s] == nil {
				order = append(order, s)
			}
			elements[s] = append(elements[s], element)
		}
	}
	return order, elements
}

// elementsOf gives an element for each run of cells that have one style.
func elementsOf(s shot) (backgrounds, texts []string) {
	terminal := vt.NewEmulator(pictureColumns, pictureRows)
	_, _ = terminal.WriteString(strings.ReplaceAll(s.screen, "\n", "\r\n"))
	for y := range pictureRows {
		for end := 0; end < pictureColumns; {
			x := end
			style, text := terminal.CellAt(x, y).Style, ""
			for ; end < pictureColumns && terminal.CellAt(end, y).Style.Equal(&style); end++ {
				text += terminal.CellAt(end, y).Content
			}
			if style.Bg != nil {
				backgrounds = append(backgrounds, fmt.Sprintf(`<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`,
					x*cellWidth, y*cellHeight, (end-x)*cellWidth, cellHeight, hexColour(style.Bg)))
			}
			if strings.TrimSpace(text) != "" {
				texts = append(texts, textElement(x, y, text, style))
			}
		}
	}
	caption := fmt.Sprintf(`<text x="%d" y="%d" text-anchor="middle" font-family="sans-serif" font-size="18">%s</text>`,
		pictureColumns*cellWidth/2, (pictureRows+2)*cellHeight-6, s.caption)
	return backgrounds, append(texts, caption)
}

// textElement fixes the text's length, so that the columns line up in any font.
func textElement(x, y int, text string, style uv.Style) string {
	attributes := ""
	if style.Fg != nil {
		attributes = ` fill="` + hexColour(style.Fg) + `"`
	}
	if style.Attrs&uv.AttrBold != 0 {
		attributes += ` font-weight="bold"`
	}
	x += len(text) - len(strings.TrimLeft(text, " "))
	text = strings.Trim(text, " ")
	return fmt.Sprintf(`<text x="%d" y="%d" textLength="%d"%s>%s</text>`,
		x*cellWidth, y*cellHeight+14, len([]rune(text))*cellWidth, attributes,
		strings.ReplaceAll(html.EscapeString(text), " ", "\u00a0"))
}

func hexColour(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
