// Package panes holds the parts of the screen. A [Pane] turns a scene into content, and
// a [Window] scrolls over that. A pane changes nothing outside itself: its rows
// carry a [Link], which says what the user would be asking for.
package panes

import (
	"stacktail/replay"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// Pane is one answer about a scene.
type Pane interface {
	Title() string
	// Compose adds what the pane holds to c, which says how much room there is.
	Compose(s *scene.Scene, c *Content)
}

// Row is one line of a pane. The cursor stops only on those that have a link.
type Row struct {
	Line draw.Line
	Link Link
}

// Link is what a row leads to. The zero value leads nowhere.
type Link struct {
	Kind LinkKind
	Node *replay.Node
	At   replay.Position
	// Text is what there is to copy, and Noun what it is called.
	Text, Noun string
}

// LinkKind says what following a link does.
type LinkKind uint8

// The kinds of link.
const (
	NoLink LinkKind = iota
	// Resource stands for Node, and opens its details.
	Resource
	// Entry stands for the entry At, and opens its resource or its record.
	Entry
	// Unchanged stands for the resources that are left out, and shows them.
	Unchanged
	// Visit selects Node.
	Visit
	// Jump goes to the entry At, and selects Node if there is one.
	Jump
	// Expand shows the whole of the lists that were cut.
	Expand
	// Copy puts Text on the clipboard.
	Copy
)

func jumpTo(at replay.Position, node *replay.Node) Link { return Link{Kind: Jump, At: at, Node: node} }
