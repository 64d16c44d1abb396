package tui

import (
	"cmp"
	"slices"
	"strings"

	"stacktail/replay"
	"stacktail/replay/words"
	"stacktail/themes"
)

// labels names the action's keys, each with its reverse: "←/→", "h/l".
func (a action) labels(ascii bool) (labels []string) {
	arrows := map[string]string{"left": "←", "right": "→", "up": "↑", "down": "↓"}
	for i, key := range a.keys {
		if ascii && arrows[key] != "" {
			continue
		}
		label := cmp.Or(arrows[key], key)
		if i < len(a.reverse) {
			label = cmp.Or(arrows[a.reverse[i]], a.reverse[i]) + "/" + label
		}
		labels = append(labels, label)
	}
	return labels
}

func (m *model) footer() line {
	switch {
	case m.prompt.label != "":
		return m.prompt.line()
	case m.notice != "":
		return styled(themes.Accent, " "+m.notice)
	case m.newer != nil:
		return styled(themes.Accent, " A newer recording has started; end goes to it")
	}
	var hints []line
	for _, group := range actionTable() {
		for _, a := range group.actions {
			if a.hint != "" && (a.hinted == nil || a.hinted(m)) {
				hints = append(hints, styled(themes.Text, " "+a.labels(m.ASCII)[0]).add(themes.Muted, " "+a.hint+" "))
			}
		}
	}
	// Help and quit come last, and are the last to give way.
	const lasting = 2
	for len(hints) > lasting && slices.Concat(hints...).width() > m.width {
		hints = slices.Delete(hints, len(hints)-lasting-1, len(hints)-lasting)
	}
	return slices.Concat(hints...)
}

func (m *model) help(c *content) {
	const keysWidth = 16
	for _, group := range actionTable() {
		c.heading(group.title)
		for _, a := range group.actions {
			label := "  " + strings.Join(a.labels(m.ASCII), " ")
			for _, piece := range prose(nil).add(themes.Muted, "", a.help, c.width-keysWidth) {
				c.add(row{line: styled(themes.Text, label).padTo(keysWidth).add(piece.role, piece.text)})
				label = ""
			}
		}
	}
	c.heading("Marks")
	for status := replay.Failed; status >= replay.Unchanged; status-- {
		c.add(row{line: marked("  ", status).add(themes.Muted, words.Name(status))})
	}
	c.add(row{line: styled(themes.Updated, "  ◐ ").add(themes.Muted, "a requirement that may or may not be in use")})
}
