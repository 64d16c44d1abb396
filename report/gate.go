package report

import (
	"fmt"
	"strings"

	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/words"
)

// FindingOf makes an error of a step that a check was told to refuse.
func FindingOf(trip analysis.Trip) *replay.Finding {
	m, op := trip.Moment, trip.Operation
	what := words.Status(m, op.Effect())
	if m.Outcome(op) != replay.Succeeded {
		what = words.Step(op) + " " + m.Outcome(op).String()
	}
	if trip.Gate == analysis.ReplaceGate {
		what = strings.TrimSpace(what + " " + words.ReplacementReason(m, op.Node))
	}
	finding := &replay.Finding{
		Code: replay.Code("fail-on-" + trip.Gate), Severity: entry.Error, Count: 1,
		Epoch: m.Epoch.Number, Position: op.Begin, Sequence: m.History().Sequence(op.Begin), Source: m.Epoch.Source,
		URN: op.Node.URN(m.Position), Node: op.Node, Operation: op,
		What:   fmt.Sprintf("%s (%s): %s.", op.Node.Name(m.Position), op.Node.Type(m.Position), what),
		Advice: fmt.Sprintf("If that is intended, run the check without %s in --fail-on.", trip.Gate),
	}
	if e := m.History().Step(op.Begin).Entry; e != nil {
		finding.Line = int(e.Line)
	}
	return finding
}
