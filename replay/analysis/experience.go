package analysis

import (
	"cmp"
	"slices"
	"time"

	"stacktail/journal/entry"
	"stacktail/replay"
)

// Lesson is what one run says about the times of one resource. Its names are
// qualified ones, which are the same in every stack of a project.
type Lesson struct {
	Name string `json:"name"`
	// FormerName is empty unless the run renamed the resource.
	FormerName string `json:"formerName,omitempty"`
	Type       string `json:"type"`
	// Took holds the length of each kind of step that succeeded.
	Took map[string]replay.Ticks `json:"took,omitempty"`
	// Needs names its dependencies. It is nil if they were not known.
	Needs []string `json:"needs"`
}

// Lessons lists what can be learnt from an epoch up to a moment.
func Lessons(m replay.Moment) (lessons []Lesson) {
	if m.Epoch.Preview {
		return nil
	}
	for _, node := range m.History().Nodes() {
		took := timesOf(m, node)
		urn, former := node.URN(m.Position), node.URN(m.Epoch.Start)
		if took == nil && urn == former && !isCreated(m, node) {
			continue
		}
		naming := node.Naming()
		lesson := Lesson{Name: naming.QualifiedName(urn), Type: naming.Type(urn), Took: took}
		if former != urn {
			lesson.FormerName = naming.QualifiedName(former)
		}
		if needs, knowledge := node.Needs(m.Position); knowledge != replay.NotKnown {
			lesson.Needs = make([]string, len(needs))
			for i, need := range needs {
				lesson.Needs[i] = qualifiedName(need, m.Position)
			}
		}
		lessons = append(lessons, lesson)
	}
	return lessons
}

func isCreated(m replay.Moment, node *replay.Node) bool {
	return slices.ContainsFunc(m.OperationsOf(node), func(op *replay.Operation) bool { return op.Op == entry.Create })
}

func timesOf(m replay.Moment, node *replay.Node) (took map[string]replay.Ticks) {
	for _, op := range m.OperationsOf(node) {
		from, to := m.Extent(op, 0)
		// A step whose begin was not recorded has one position, and no length that is known.
		isMeasured := m.Epoch.Timed && op.Begin < op.End && duration(to-from) >= m.Epoch.Resolution()
		if !isMeasured || !takesTime(op) || m.Outcome(op) != replay.Succeeded {
			continue
		}
		if took == nil {
			took = map[string]replay.Ticks{}
		}
		took[stepKind(op)] = to - from
	}
	return took
}

// takesTime reports whether a provider has to work for the step.
func takesTime(op *replay.Operation) bool {
	subject := cmp.Or(op.After, op.Before)
	isReal := subject != nil && subject.Custom && !subject.IsProvider
	return isReal && stepKind(op) != "" && op.Op.Deletes() == op.Destroys()
}

// stepKind is the same for steps that ask the same of a provider, such as a create and the create of a replacement.
func stepKind(op *replay.Operation) string {
	if op.Op == entry.Refresh {
		return "refreshing"
	}
	return op.Op.Pending()
}

func qualifiedName(node *replay.Node, at replay.Position) string {
	return node.Naming().QualifiedName(node.URN(at))
}

func duration(t replay.Ticks) time.Duration { return time.Duration(t) * time.Millisecond }

// Kinship is how close an earlier run is to the one that is estimated.
type Kinship uint8

// The degrees of kinship.
const (
	// Unrelated runs only tell how long a type of resource takes.
	Unrelated Kinship = iota
	SameProject
	SameStack
)

// A resource's usual time follows its last few runs, and a type's needs more to be steady.
const (
	samplesPerResource = 5
	samplesPerType     = 25
)

// samples holds the latest lengths of each kind of step.
type samples map[string][]replay.Ticks

func (s samples) add(took map[string]replay.Ticks, most int) {
	for kind, length := range took {
		kept := s[kind][max(0, len(s[kind])+1-most):]
		s[kind] = slices.Concat(kept, []replay.Ticks{length})
	}
}

func (s samples) median(kind string) (replay.Ticks, bool) {
	sorted := slices.Clone(s[kind])
	slices.Sort(sorted)
	if len(sorted) == 0 {
		return 0, false
	}
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2, true
}

// acquaintance is what earlier runs have said about one resource.
type acquaintance struct {
	times samples
	needs []string
}

// Experience is what earlier runs say about times. It is for use by one goroutine.
type Experience struct {
	resources map[Kinship]map[string]*acquaintance
	types     map[string]samples
	notes     epochNotes
}

// NewExperience returns an experience that knows nothing yet.
func NewExperience() *Experience {
	return &Experience{
		resources: map[Kinship]map[string]*acquaintance{SameProject: {}, SameStack: {}},
		types:     map[string]samples{},
	}
}

// Learn takes the lessons of one run. Runs are given oldest first.
func (e *Experience) Learn(kinship Kinship, lessons []Lesson) {
	e.notes = epochNotes{}
	for _, lesson := range lessons {
		if e.types[lesson.Type] == nil {
			e.types[lesson.Type] = samples{}
		}
		e.types[lesson.Type].add(lesson.Took, samplesPerType)
		resources := e.resources[kinship]
		if resources == nil {
			continue
		}
		known := resources[cmp.Or(lesson.FormerName, lesson.Name)]
		if known == nil {
			known = &acquaintance{times: samples{}}
		}
		known.times.add(lesson.Took, samplesPerResource)
		if lesson.Needs != nil {
			known.needs = lesson.Needs
		}
		resources[lesson.Name] = known
	}
}

// acquaintances lists what is known of a resource under any of its names, the closest first.
func (e *Experience) acquaintances(m replay.Moment, node *replay.Node) (found []*acquaintance) {
	names := []string{qualifiedName(node, m.Position), qualifiedName(node, m.Epoch.Start)}
	for _, kinship := range []Kinship{SameStack, SameProject} {
		for _, name := range slices.Compact(names) {
			if known := e.resources[kinship][name]; known != nil {
				found = append(found, known)
			}
		}
	}
	return found
}

// Usual is how long a step like op has taken: for the same resource in this
// stack, or else in another stack of the project, or else for the same type.
func (e *Experience) Usual(m replay.Moment, op *replay.Operation) (took time.Duration, known bool) {
	length, known := e.usual(m, op)
	return duration(length), known
}

func (e *Experience) usual(m replay.Moment, op *replay.Operation) (replay.Ticks, bool) {
	if op.Node == nil || !takesTime(op) {
		return 0, false
	}
	for _, known := range e.acquaintances(m, op.Node) {
		if length, ok := known.times.median(stepKind(op)); ok {
			return length, true
		}
	}
	return e.types[op.Node.Naming().Type(op.Node.URN(m.Position))].median(stepKind(op))
}

// IsFarOver reports whether a step has taken so much longer than usual that a person should look at it.
func IsFarOver(took, usual time.Duration) bool {
	// A quick step is easily doubled by chance.
	const leastExcess = 5 * time.Second
	return took > 2*usual && took > usual+leastExcess
}
