package panes

import (
	"iter"
	"strings"

	"stacktail/journal/plain"
	"stacktail/journal/property"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// propertyReader turns the states of resources into rows. A resource can be megabytes, so its
// lines are kept from frame to frame, and a large one is read in the background.
type propertyReader struct {
	small  scene.Memo[propertyKey, listing]
	large  scene.Memo[propertyKey, *scene.Future[listing]]
	blocks scene.Memo[wrappedKey, *block]
}

type wrappedKey struct {
	propertyKey
	width int
}

func (r *propertyReader) age() {
	r.small.Age()
	r.large.Age()
	r.blocks.Age()
}

// read returns the rows for a key, and whether they are those of its state.
func (r *propertyReader) read(s *scene.Scene, key propertyKey, width int) (rows *block, isState bool) {
	key = key.maskedAsIn(s)
	found, isReady := listing{}, true
	if key.isLarge() {
		found, isReady = r.future(s, key).Value()
	} else {
		found = r.small.Get(key, key.read)
	}
	if !isReady {
		notice := "Reading " + plain.Size(int64(key.size())) + " of properties…"
		return blockOf(prose(themes.Muted, "  ", notice, width)), key.after == nil
	}
	wrapped := wrappedKey{key, width}
	return r.blocks.Get(wrapped, func() *block { return wrapped.block(found.lists) }), found.isState
}

func (r *propertyReader) future(s *scene.Scene, key propertyKey) *scene.Future[listing] {
	return r.large.Get(key, func() *scene.Future[listing] { return scene.Later(s.Worker(), key.read) })
}

// readAhead keeps those of the keys that are large, and reads them one after the other, so that none delays the first.
func (r *propertyReader) readAhead(s *scene.Scene, keys []propertyKey) {
	isIdle := true
	for _, key := range keys {
		if !key.isLarge() {
			continue
		}
		future := r.future(s, key.maskedAsIn(s))
		if isIdle {
			_, isIdle = future.Value()
		}
	}
}

func (k wrappedKey) block(lists []propertyList) *block {
	var parts []iter.Seq[Row]
	for _, list := range lists {
		if list.title != "" && list.hasLines() {
			parts = append(parts, rowsOf(Row{}, headingRow(list.title)))
		}
		parts = append(parts, k.wrap(list.lines.all))
	}
	return blockOf(parts...)
}

var markRoles = map[property.Mark]themes.Role{
	property.Unchanged: themes.Text, property.Added: themes.Created,
	property.Removed: themes.Deleted, property.Changed: themes.Updated,
}

func (k wrappedKey) wrap(lines iter.Seq[property.Line]) iter.Seq[Row] {
	margin := ""
	if k.layout == asBareDiff {
		margin = "    "
	}
	return func(yield func(Row) bool) {
		for l := range lines {
			const hang = 2
			indent := margin + l.Mark.String() + " " + strings.Repeat("  ", min(l.Depth, k.width/4))
			hanging := strings.Repeat(" ", len(indent)+hang)
			for piece := range draw.Wrap(l.Text, k.width-len(hanging)) {
				if !yield(Row{Line: draw.Text(markRoles[l.Mark], indent+piece)}) {
					return
				}
				indent = hanging
			}
		}
	}
}
