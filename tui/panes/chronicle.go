package panes

import (
	"slices"
	"strings"

	"stacktail/themes"
	"stacktail/tui/draw"
)

func (st story) renames() {
	hops := st.node.Hops(st.s.At)
	st.section("Renames", len(hops), func(i int) Row {
		return hopRow(st.s, "  "+hops[i].FromName()+" → "+hops[i].ToName(), hops[i], st.Width)
	})
}

// pastChanges adds what recorded runs did to the resource, the newest first.
func (st story) pastChanges() {
	const shortCommit = 7
	changes := st.s.Past.Changes(st.s.Moment, st.node)
	st.section("History", len(changes), func(i int) Row {
		change, role := changes[len(changes)-1-i], themes.Text
		if change.Failed {
			role = themes.Error
		}
		l := draw.Text(themes.Muted, "  "+change.Started.Format("2006-01-02 15:04")+"  ").Add(role, change.What)
		if len(change.Properties) > 0 {
			l = l.Add(themes.Updated, " ("+strings.Join(change.Properties, ", ")+")")
		}
		l = l.Add(themes.Muted, "  "+change.Run+"  "+change.Commit[:min(len(change.Commit), shortCommit)])
		return Row{l, Link{Kind: Copy, Text: change.Run, Noun: "run ID"}}
	})
}

// entries adds the resource's entries and diagnostics, the newest first.
func (st story) entries() {
	steps := st.node.Steps()
	count, _ := slices.BinarySearch(steps, st.s.At+1)
	st.section("Entries and diagnostics", count, func(i int) Row {
		at := steps[count-1-i]
		l := draw.Text(themes.Muted, "  "+st.s.When(at)+"  ")
		return Row{l.Join(tell(st.s, at, st.Width-l.Width())), jumpTo(at, st.node)}
	})
}
