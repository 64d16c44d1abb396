package scene

import (
	"encoding/json"
	"maps"
	"slices"

	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/replay/analysis"
)

// matching reads the values of one epoch for an [analysis.Matcher], a batch at a time.
type matching struct {
	analysis.Matcher
	epoch *replay.Epoch
	// nextNode and nextStep are the first that no batch has held.
	nextNode int
	nextStep replay.Position
	batch    *Future[[]reading]
}

// reading is the inputs with which a step began, or else the values that identify a resource.
type reading struct {
	node   *replay.Node
	at     replay.Position
	state  *entry.Resource
	begins bool
	values []string
}

// Inferred returns the edges between a node and others whose dependencies are not known,
// as far as their values have been read.
func (s *Scene) Inferred(node *replay.Node) (needs, users []*replay.Node) {
	if s.stage.matching == nil || s.stage.matching.epoch != s.Epoch {
		s.stage.matching = &matching{epoch: s.Epoch, nextStep: s.Epoch.Start + 1}
	}
	m := s.stage.matching
	m.advance(s.History(), s.Worker())
	return m.Needs(node, s.At), m.Users(node, s.At)
}

func (m *matching) advance(h *replay.History, worker *Worker) {
	if m.batch != nil {
		readings, ready := m.batch.Value()
		if !ready {
			return
		}
		for _, r := range readings {
			if r.begins {
				m.Use(r.node, r.at, r.values)
			} else {
				m.Identify(r.node, r.values)
			}
		}
		m.batch = nil
	}
	if readings := m.nextBatch(h); len(readings) > 0 {
		engine := m.epoch.Format.Engine
		m.batch = Later(worker, func() []reading { return read(engine, readings) })
		m.batch.start()
	}
}

// nextBatch takes the resources that the epoch began with, and then its steps.
func (m *matching) nextBatch(h *replay.History) (readings []reading) {
	const size = 1000
	for ; m.nextNode < len(h.Nodes()) && len(readings) < size; m.nextNode++ {
		node := h.Nodes()[m.nextNode]
		for _, instance := range node.Instances(m.epoch.Start) {
			if state := instance.State(m.epoch.Start); state != nil {
				readings = append(readings, reading{node: node, state: state})
			}
		}
	}
	for ; m.nextStep <= m.epoch.End && len(readings) < size; m.nextStep++ {
		step := h.Step(m.nextStep)
		if step.Node == nil || step.Operation == nil || step.Entry.State == nil {
			continue
		}
		r := reading{node: step.Node, at: m.nextStep, state: step.Entry.State, begins: step.Entry.Kind == entry.Begin}
		if _, knowledge := r.node.Needs(r.at); !r.begins || knowledge == replay.NotKnown {
			readings = append(readings, r)
		}
	}
	return readings
}

// read passes over properties that cannot be read, which costs only a guess.
func read(engine entry.Engine, readings []reading) []reading {
	for i := range readings {
		r := &readings[i]
		if !r.state.Raw.Exists() {
			continue
		}
		inputs, outputs, _ := engine.Properties(r.state)
		if r.begins {
			var tree any
			_ = json.Unmarshal(inputs, &tree)
			r.values = appendStrings(nil, tree)
			continue
		}
		var identity struct{ ARN string }
		_ = json.Unmarshal(outputs, &identity)
		r.values = []string{r.state.ID, identity.ARN}
	}
	return readings
}

func appendStrings(found []string, tree any) []string {
	switch tree := tree.(type) {
	case string:
		found = append(found, tree)
	case []any:
		for _, element := range tree {
			found = appendStrings(found, element)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(tree)) {
			found = appendStrings(found, tree[key])
		}
	}
	return found
}
