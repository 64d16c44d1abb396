package replay

import (
	"cmp"

	"stacktail/journal"
)

// Epoch is one run, from its base to its last entry.
type Epoch struct {
	// Number counts from 1.
	Number int
	// Start is the position of the base, and End that of the last entry so far.
	Start, End Position
	Format     journal.Format
	Source     string
	Preview    bool
	// Command is the Pulumi verb, if the epoch comes from a recording.
	Command string
	// Timed is true if the entries have a clock.
	Timed bool
	// Planned is true if a preview came just before.
	Planned bool
	// Exit is how the recorded command ended, if it has.
	Exit *journal.Exit

	base, final *journal.Snapshot
	finalByURN  map[string][]*journal.Resource
	operations  []*Operation
	messages    []Position
	result      timeline[journal.Result]
	// closed is the position from which nothing runs any more.
	closed Position
	// ended is true if the run itself said that it was over.
	ended       bool
	firstFact   int
	nextNotice  int
	firstChange Position

	findings
	gaps []*gap
	run
}

// Entries is the number of entries so far.
func (p *Epoch) Entries() int { return int(p.End - p.Start) }

// HasFinal reports whether an export from after the run closed the epoch.
func (p *Epoch) HasFinal() bool { return p.final != nil }

// run is the working state of the newest epoch.
type run struct {
	// running maps an operation's ID to those with that ID that have not ended.
	running map[int64][]*Operation
	// beginless holds the operations of an event log whose end had no begin.
	beginless map[int64]beginless
	// involved lists the nodes whose standing is particular to this epoch.
	involved []*Node
	// heaviest ends the longest finished chain of steps that are not deletes.
	heaviest, lastEnded *Operation
	firstError          Position
	hasFailure          bool
	hasSecrets          bool
	missingBase         bool
	lastBadReference    Position
	// reported holds the conditions that have their finding already.
	reported map[string]bool
	// notDestroy is the first position that shows that this is no destroy.
	notDestroy Position
}

func (h *History) beginEpoch(source *journal.Epoch) {
	before := h.epoch
	p := &Epoch{
		Number: len(h.epochs) + 1, Start: h.now + 1, Format: source.Format, Preview: source.Preview,
		base: source.Base, final: source.Final, closed: never, firstChange: never, firstFact: len(h.pending),
	}
	p.running, p.beginless = map[int64][]*Operation{}, map[int64]beginless{}
	p.reported, p.notDestroy = map[string]bool{}, never
	h.epochs, h.epoch = append(h.epochs, p), p
	h.advance(Step{})
	if before != nil {
		h.reportReset(source, before)
		for _, node := range before.involved {
			h.touch(node)
		}
		before.running, before.involved, before.finalByURN = nil, nil, nil
	}
	if p.final != nil && p.Format == journal.Events {
		p.finalByURN = make(map[string][]*journal.Resource, len(p.final.Resources))
		for _, r := range p.final.Resources {
			p.finalByURN[r.URN] = append(p.finalByURN[r.URN], r)
		}
	}
	if p.base != nil {
		h.loadBase(p.base)
	} else {
		h.inheritBase(before)
	}
	if p.Planned = before != nil && before.Preview && !p.Preview; p.Planned {
		h.adoptPlan(before)
	}
	h.settle()
}

func (h *History) extendEpoch(source *journal.Epoch) {
	p := h.epoch
	p.Format, p.Source, p.Preview, p.Exit = source.Format, source.Source, source.Preview, source.Exit
	if source.Header != nil {
		p.Command = source.Header.Command
	}
	for {
		h.takeNotices(source.Notices)
		if p.Entries() == len(source.Entries) {
			return
		}
		h.apply(source.Entries[p.Entries()])
	}
}

// closeEpoch settles what the end of the run shows. It may be called again,
// because a recording's exit status comes after the run's last event.
func (h *History) closeEpoch() {
	p := h.epoch
	if p.Exit != nil {
		p.ended = true
		if said := p.result.latest(); said == "" || said == journal.Succeeded {
			p.result.set(h.now, cmp.Or(p.Exit.Result, said))
		}
	}
	if p.closed == never {
		p.closed = h.now
		h.abandonOperations()
	}
	if p.ended || p.result.latest() != "" {
		h.reportFailedRun()
	}
	h.settle()
}

// adoptPlan expects the steps of a preview in the epoch after it.
func (h *History) adoptPlan(preview *Epoch) {
	for _, op := range preview.operations {
		if op.Planned {
			work := h.work(op.Node)
			work.plan, work.planned = append(work.plan, op), true
		}
	}
	for _, node := range h.epoch.involved {
		// The final export knows what a resource will turn out to wait for.
		if final := h.finalState(node.name.urn, ""); final != nil && node.work.planned {
			h.declare(node, final, Declared)
		}
	}
}

// finalState finds a resource in the export that closes an event log.
func (h *History) finalState(urn, id string) (found *journal.Resource) {
	for _, r := range h.epoch.finalByURN[urn] {
		if id != "" && r.ID == id {
			return r
		}
		if !r.Delete {
			found = r
		}
	}
	return found
}
