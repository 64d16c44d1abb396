package tui

import (
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"stacktail/themes"
)

// prompt is a question in the footer. It is open while it has a label.
type prompt struct {
	label string
	input textinput.Model
	// changed is called as the text is typed, and accepted at enter.
	changed, accepted func(text string)
	// confirmed makes it a question that only y answers with yes.
	confirmed func()
}

func (m *model) ask(label, text string, changed, accepted func(string)) {
	const longest = 500
	m.prompt = prompt{label: label, input: textinput.New(), changed: changed, accepted: accepted}
	m.prompt.input.CharLimit = longest
	m.prompt.input.SetValue(text)
	m.prompt.input.Focus()
}

func (m *model) confirm(question string, confirmed func()) {
	m.prompt = prompt{label: question, confirmed: confirmed}
}

func (m *model) askFilter() {
	m.opened, m.focus = nil, resourcesPane
	m.filter.prepare(m.view().Overview)
	m.ask("/", m.filter.text, func(text string) {
		m.filter.set(text)
		m.pin(nil)
	}, func(string) {})
}

func (m *model) askEntry() { m.ask("Go to entry: ", "", func(string) {}, m.jumpToNumber) }

func (m *model) answer(msg tea.KeyPressMsg) {
	switch p, key := m.prompt, msg.String(); {
	case p.confirmed != nil:
		if m.prompt = (prompt{}); key == "y" || key == "Y" {
			p.confirmed()
		}
	case key == "enter":
		m.prompt = prompt{}
		p.accepted(p.input.Value())
	case key == "esc" || key == interruptKey:
		m.prompt = prompt{}
		p.changed("")
	case !m.ready():
		m.edit(msg)
	case key == "up":
		m.moveCursor(-1)
	case key == "down":
		m.moveCursor(1)
	default:
		m.edit(msg)
	}
}

func (m *model) edit(msg tea.Msg) {
	if p := &m.prompt; p.changed != nil {
		// Its commands only blink a cursor that is not drawn.
		p.input, _ = p.input.Update(msg)
		p.changed(p.input.Value())
	}
}

func (p *prompt) line() line {
	if p.confirmed != nil {
		return styled(themes.Warning, " "+p.label)
	}
	text, at := append([]rune(p.input.Value()), ' '), p.input.Position()
	l := styled(themes.Accent, " "+p.label).add(themes.Text, string(text[:at]))
	return l.add(themes.Selection, string(text[at])).add(themes.Text, string(text[at+1:]))
}
