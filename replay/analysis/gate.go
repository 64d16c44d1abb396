package analysis

import (
	"stacktail/journal/entry"
	"stacktail/replay"
)

// Gate is a kind of change that a check can be told to refuse.
type Gate string

// The gates.
const (
	// DeleteGate is tripped by a real resource that is deleted for good, and not by one that is retained.
	DeleteGate  Gate = "delete"
	ReplaceGate Gate = "replace"
	// DriftGate is tripped by a resource that a refresh finds changed or gone.
	DriftGate Gate = "drift"
)

// Gates lists them all.
func Gates() []Gate { return []Gate{DeleteGate, ReplaceGate, DriftGate} }

// Trip is a step that trips a gate.
type Trip struct {
	Gate      Gate
	Operation *replay.Operation
	// Moment is the end of the step's epoch.
	Moment replay.Moment
}

// Trips lists the steps of every epoch that trip a gate: the last one for each resource and gate.
// A preview that was carried out in full is passed over for what then happened.
func Trips(h *replay.History) (trips []Trip) {
	type tripped struct {
		gate Gate
		node *replay.Node
	}
	epochs, places := h.Epochs(), map[tripped]int{}
	for i, epoch := range epochs {
		if epoch.Preview && i+1 < len(epochs) && carriesOutAPlan(h, epochs[i+1]) {
			continue
		}
		m := h.At(epoch.End)
		for _, op := range countedOperations(m.Operations()) {
			key := tripped{gateOf(m, op), op.Node}
			if place, seen := places[key]; seen {
				trips[place] = Trip{key.gate, op, m}
			} else if key.gate != "" {
				places[key] = len(trips)
				trips = append(trips, Trip{key.gate, op, m})
			}
		}
	}
	return trips
}

func carriesOutAPlan(h *replay.History, epoch *replay.Epoch) bool {
	return epoch.Planned && !epoch.Preview && h.At(epoch.End).Result() == entry.Succeeded
}

func gateOf(m replay.Moment, op *replay.Operation) Gate {
	switch effect := op.Effect(); {
	case m.IsUnfinishedRefresh(op):
		return ""
	case effect == replay.Drifted, effect == replay.Gone:
		return DriftGate
	case effect == replay.Replaced:
		return ReplaceGate
	// An old copy that an earlier run left behind goes with a plain delete, and is counted as one.
	case effect == replay.Deleted, op.Op == entry.Delete && op.Destroys():
		return DeleteGate
	default:
		return ""
	}
}
