package tui

import (
	"cmp"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"stacktail/replay"
	"stacktail/replay/words"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// helpScreen lists the keys and the marks. It fits 80×24, and scrolls on less.
type helpScreen struct {
	*shell
	top int
}

var arrows = map[string]string{"left": "←", "right": "→", "up": "↑", "down": "↓"}

// labels names the action's keys, each with its reverse: "←/→", "h/l".
func (a action) labels(ascii bool) (labels []string) {
	for i, name := range a.keys.Keys() {
		if ascii && arrows[name] != "" {
			continue
		}
		label := cmp.Or(arrows[name], name)
		if reverse := a.reverse.Keys(); i < len(reverse) {
			label = cmp.Or(arrows[reverse[i]], reverse[i]) + "/" + label
		}
		labels = append(labels, label)
	}
	return labels
}

func (h *helpScreen) handle(msg tea.Msg) {
	pressed, isKey := msg.(tea.KeyPressMsg)
	switch {
	case !isKey:
	case key.Matches(pressed, bind("up", "k")):
		h.top--
	case key.Matches(pressed, bind("down", "j")):
		h.top++
	default:
		h.overlay = nil
		h.leaveAt(pressed)
	}
}

// leaveAt ends the UI if a key asks for that. Only the dashboard interrupts a deployment.
func (sh *shell) leaveAt(msg tea.KeyPressMsg) {
	other := interruptKey
	if sh.Deployment != nil {
		other = switchKey
	}
	sh.leaving = key.Matches(msg, quitKey, other)
}

func (h *helpScreen) picture() picture {
	page := lipgloss.JoinVertical(lipgloss.Left, h.keys(), h.marks())
	framed := lipgloss.NewStyle().Border(lipgloss.RoundedBorder()).Padding(1, 2).
		BorderForeground(h.style(themes.Border).GetForeground()).
		Render(lipgloss.JoinVertical(lipgloss.Left, h.keys(), "", h.marks()))
	if lipgloss.Width(framed) <= h.width && lipgloss.Height(framed) < h.height {
		page = framed
	}
	h.top = max(0, min(h.top, lipgloss.Height(page)-h.height+1))
	p := h.centred(strings.Split(page, "\n")[h.top:])
	p.lines[h.height-1] = h.hintLine(nil, hint("esc", "close"), hint("q", "quit"))
	return p
}

// centred puts styled rows of our own text in the middle of the screen, above the footer.
func (sh *shell) centred(rows []string) picture {
	p := picture{lines: map[int]draw.Line{}}
	page := lipgloss.Place(sh.width, sh.height-1, lipgloss.Center, lipgloss.Center, strings.Join(rows, "\n"))
	for y, row := range strings.Split(page, "\n") {
		p.lines[y] = draw.Rendered(row)
	}
	return p
}

// keys lays the groups out in three columns, or on a narrow screen in one.
func (h *helpScreen) keys() string {
	var groups []string
	for _, group := range actionGroups() {
		var bindings []key.Binding
		for _, a := range group.actions {
			label := strings.NewReplacer("shift+tab/", "", "pgdown", "dn").Replace(a.labels(h.ASCII)[0])
			bindings = append(bindings, hint(label, a.brief))
		}
		list := h.newHelp().FullHelpView([][]key.Binding{bindings})
		groups = append(groups, h.style(themes.Accent).Render(group.title)+"\n"+list+"\n")
	}
	stack := func(groups ...string) string {
		return lipgloss.NewStyle().PaddingRight(3).Render(strings.TrimSuffix(strings.Join(groups, "\n"), "\n"))
	}
	wide := lipgloss.JoinHorizontal(lipgloss.Top, stack(groups[0]), stack(groups[1:3]...), stack(groups[3:]...))
	if lipgloss.Width(wide) > h.width {
		return stack(groups...)
	}
	return wide
}

func (h *helpScreen) marks() string {
	const widest = 78
	rows := []string{h.style(themes.Accent).Render("Marks")}
	add := func(role themes.Role, glyph, name string) {
		mark, last := h.style(role).Render(glyph)+" "+h.style(themes.Muted).Render(name), len(rows)-1
		if lipgloss.Width(rows[last]+"  "+mark) <= min(widest, h.width) {
			rows[last] += "  " + mark
		} else {
			rows = append(rows, mark)
		}
	}
	for _, status := range replay.Statuses() {
		add(scene.RoleOf(status), words.Glyph(status), words.Name(status))
	}
	add(themes.Updated, "◐", "may be in use")
	return strings.Join(rows, "\n")
}
