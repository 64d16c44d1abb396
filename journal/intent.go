package journal

import "stacktail/journal/entry"

// intent is what a preview says of the changes that two states alone would misread. Each map is by URN.
type intent struct {
	// imports look like creates, and discards and what is gone look like deletes.
	imports, discards, gone map[string]bool
	// formerURNs shows a rename even if the resource was replaced too, and so has another ID.
	formerURNs map[string]string
}

func intentOf(preview *EpochRecords) intent {
	in := intent{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]string{}}
	for _, e := range preview.Entries {
		switch {
		case !e.Kind.OfOperation():
		case e.Op == entry.Import && e.State != nil:
			in.imports[e.State.URN] = true
		case (e.Op == entry.Discard || e.Op == entry.DiscardReplaced) && e.Old != nil:
			in.discards[e.Old.URN] = true
		case e.Kind == entry.Refreshed && e.Old != nil && e.State == nil:
			in.gone[e.Old.URN] = true
		case e.Op.Replaces() && e.Old != nil && e.State != nil && e.Old.URN != e.State.URN:
			in.formerURNs[e.State.URN] = e.Old.URN
		}
	}
	return in
}
