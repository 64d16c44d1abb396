package panes

import (
	"strconv"

	"stacktail/replay"
	"stacktail/replay/words"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// Output shows program output, diagnostics and policy violations in full.
type Output struct {
	blocks scene.Memo[outputKey, *block]
}

type outputKey struct {
	history         *replay.History
	at              replay.Position
	width, revision int
}

// Title implements [Pane].
func (*Output) Title() string { return "Output" }

// Compose implements [Pane].
func (o *Output) Compose(s *scene.Scene, c *Content) {
	messages := s.Messages()
	c.note, c.empty = draw.Text(themes.Muted, strconv.Itoa(len(messages))), "no messages so far"
	if !s.Epoch.Format.Narrated {
		c.empty = words.WithArticle(s.Epoch.Format.Name) + " holds no messages"
	}
	o.blocks.Age()
	c.blockList(len(messages), func(i int) *block {
		key := outputKey{s.History(), messages[i], c.Width, s.History().Redactor().Revision()}
		isContinued := i > 0 && source(s, messages[i-1]) == source(s, messages[i])
		return o.blocks.Get(key, func() *block { return messageBlock(s, messages[i], isContinued, c.Width) })
	})
}

// source says who wrote a message and when. Messages that share it share a title.
func source(s *scene.Scene, at replay.Position) string {
	e := s.History().Step(at).Entry
	return words.MessageKind(e.Detail) + "  " + s.When(at) + "  " + e.Format.Engine.ShortName(e.Detail.URN)
}

func messageBlock(s *scene.Scene, at replay.Position, isContinued bool, width int) *block {
	step, text := s.History().Step(at), s.Message(at)
	role, glyph := scene.MarkOf(step.Entry.Detail.Severity)
	link := Link{Kind: Jump, At: at, Node: step.Node, Text: text, Noun: "message"}
	textRole := themes.Text
	if step.Entry.Detail.Debug {
		textRole = themes.Muted
	}
	body := linked(link, prose(textRole, "  ", text, width))
	if isContinued {
		return blockOf(body)
	}
	return blockOf(rowsOf(Row{Line: draw.Text(role, glyph+" "+source(s, at))}), body)
}
