package tui

import (
	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"stacktail/themes"
	"stacktail/tui/draw"
)

// The keys that answer a question, or move in the list behind it.
var (
	acceptKey = key.NewBinding(key.WithKeys("enter"), key.WithHelp("enter", "open"))
	cancelKey = key.NewBinding(key.WithKeys("esc", "ctrl+c"), key.WithHelp("esc", "close"))
	yesKey    = key.NewBinding(key.WithKeys("y", "Y"))
	arrowKeys = key.NewBinding(key.WithKeys("up", "down"))
)

// prompt is a question in the footer.
type prompt struct {
	input textinput.Model
	// changed is called as the text is typed, and accepted at enter.
	changed, accepted func(text string)
	// confirmed makes it a question that only y answers with yes.
	confirmed func()
}

func newQuestion(label, text string, changed, accepted func(string)) *prompt {
	const longest = 500
	p := &prompt{input: textinput.New(), changed: changed, accepted: accepted}
	p.input.Prompt, p.input.CharLimit = label, longest
	p.input.SetValue(text)
	p.input.Focus()
	return p
}

func newConfirmation(question string, confirmed func()) *prompt {
	return &prompt{input: textinput.Model{Prompt: question}, confirmed: confirmed}
}

// letsThrough reports whether a key is for the list behind the question.
func (p *prompt) letsThrough(msg tea.KeyPressMsg) bool {
	return p.confirmed == nil && key.Matches(msg, arrowKeys)
}

// answer takes a key, and reports whether the question is still open.
func (p *prompt) answer(msg tea.KeyPressMsg) (open bool) {
	switch {
	case p.confirmed != nil:
		if key.Matches(msg, yesKey) {
			p.confirmed()
		}
	case key.Matches(msg, acceptKey):
		p.accepted(p.input.Value())
	case key.Matches(msg, cancelKey):
		p.changed("")
	default:
		p.edit(msg)
		return true
	}
	return false
}

func (p *prompt) edit(msg tea.Msg) {
	if p.confirmed == nil {
		// Its commands would blink the cursor and read the system's clipboard.
		p.input, _ = p.input.Update(msg)
		p.changed(p.input.Value())
	}
}

func (p *prompt) line(sh *shell) draw.Line {
	if p.confirmed != nil {
		return draw.Text(themes.Warning, " "+p.input.Prompt)
	}
	input := p.input
	input.SetStyles(textinput.Styles{Focused: textinput.StyleState{
		Prompt: sh.style(themes.Accent), Text: sh.style(themes.Text), Placeholder: sh.style(themes.Muted),
	}})
	input.SetWidth(max(1, sh.width-len(input.Prompt)-2))
	input.SetCursor(input.Position())
	return draw.Rendered(" " + input.View())
}
