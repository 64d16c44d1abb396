package analysis

import (
	"slices"

	"stacktail/journal/entry"
	"stacktail/replay"
)

// OutputBefore returns the positions of the last messages, up to limit, from whatever failed.
// An error often gives only an exit status, and its cause is in the output of the program or the build.
func OutputBefore(m replay.Moment, f *replay.Finding, limit int) (positions []replay.Position) {
	h, candidates, until := m.History(), m.Messages(), f.Since()
	ofResource := f.Node != nil && f.Node.Role != entry.Root
	if ofResource {
		candidates, until = f.Node.Messages(), m.Position // A recorder may have held them back.
	} else if m.Epoch.Format.LacksProgramOutput {
		return nil
	}
	for _, at := range slices.Backward(candidates) {
		if at < m.Epoch.Start || len(positions) == limit {
			break
		}
		step := h.Step(at)
		message := step.Entry.Detail
		ofProgram := step.Node == nil || step.Node.Role == entry.Root
		if at <= until && message.Severity != entry.Error && !message.Debug && message.Text != "" &&
			(ofResource || ofProgram && !message.Ephemeral) {
			positions = append(positions, at)
		}
	}
	slices.Reverse(positions)
	return positions
}
