package tofu

import (
	"fmt"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
)

// translator turns states, plans and the lines of streams into entries, in order.
type translator struct {
	keeper *entry.Keeper
	engine *Engine
	emit   func(entry.Record)

	objects    objectSet
	chronology chronology
	// hasFreshState is true from a state until the next apply.
	hasFreshState bool
	// followsRun is true from a plan or a stream until the next state.
	followsRun bool
	// plan is that of the stream that is being read, or else of the one that will come next.
	plan *plan
	// streamedPlan is nil unless the last run was a stream that only planned.
	streamedPlan *streamedPlan
	// stream is nil between streams.
	stream *streamRun
	// graph is nil unless one waits for its plan.
	graph *graphFile
}

// streamRun is what one stream has said so far.
type streamRun struct {
	censor   censor
	sequence int64
	// time and raw are those of the current line.
	time int64
	raw  entry.Raw
	// hasPlanned is true once its plan has begun, and isApplying once it is being carried out.
	hasPlanned, isApplying bool
	isInterrupted          bool
	// isAborted is true after a second interrupt, when nothing is waited for any more.
	isAborted  bool
	refreshed  map[string]bool
	unreported []*runningStep
	// listed holds the addresses of the steps in its own account of its plan.
	listed                                 map[string]bool
	hasVersion, hasSucceeded, isMismatched bool
	hasPlanSummary, hasError               bool
	// instancesByName is made at the first error that needs it.
	instancesByName map[string][]string
}

// hasOwnPlan is false for the apply of a saved plan.
func (s *streamRun) hasOwnPlan() bool { return s.hasPlanSummary || len(s.refreshed) > 0 }

func newTranslator(keeper *entry.Keeper) translator {
	return translator{keeper: keeper, engine: Terraform, plan: new(plan), objects: objectSet{}}
}

// begin is called before each record. engine is nil if the record does not show which tool wrote it.
func (t *translator) begin(emit func(entry.Record), engine *Engine) {
	t.emit = emit
	if engine != nil {
		t.engine = engine
	}
}

func (t *translator) takeState(objects []stateObject) {
	t.endStream()
	resolveDependencies(objects, nil)
	t.emit(t.snapshot(objects))
	t.followsRun = false
}

func (t *translator) snapshot(objects []stateObject) *entry.Snapshot {
	t.objects, t.hasFreshState = newObjectSet(objects), true
	s := &entry.Snapshot{Format: &t.engine.stateFormat, Resources: make([]*entry.Resource, len(objects))}
	for i, o := range objects {
		s.Resources[i] = o.resource
	}
	return s
}

// takePlan makes a preview of a plan file. prior is its own idea of the state.
func (t *translator) takePlan(p *plan, prior []stateObject, errored bool) {
	t.endStream()
	t.emit(entry.NewRun{})
	if !t.hasFreshState {
		base := t.snapshot(p.stateBefore(prior))
		base.OnlyBase = true
		t.emit(base)
	}
	summary := &entry.Entry{Kind: entry.Summary, Planning: true}
	summary.Detail = &entry.Detail{Result: entry.Succeeded, Unchanged: int32(len(p.unchanged))}
	entries := append([]*entry.Entry{{Kind: entry.Prelude}}, p.entries()...)
	if message := p.outputs.message(); message != nil {
		entries = append(entries, &entry.Entry{Kind: entry.Message, Detail: message})
	}
	if errored {
		summary.Detail.Result = entry.Failed
		incomplete := &entry.Detail{Severity: entry.Error, Text: "planning stopped at an error, so this plan is incomplete"}
		entries = append(entries, &entry.Entry{Kind: entry.Message, Detail: incomplete})
	}
	for i, e := range append(entries, summary, &entry.Entry{Kind: entry.End}) {
		e.Format, e.Seq = &t.engine.planFormat, int64(i)
		t.emit(e)
	}
	t.plan, t.streamedPlan, t.followsRun = p, nil, true
	t.stateGraph(notOfGraph)
}

func (t *translator) takeGraph(g *graphFile) {
	t.emit(entry.GraphRead{Engine: t.engine})
	t.graph = g
	switch s := t.stream; {
	case t.plan.hasGraph: // This one is for the next run.
	case t.plan.isComplete || s != nil && (s.hasPlanSummary || s.isApplying):
		t.stateGraph(notPlansGraph)
	case g.edges.nameSteps():
		t.emit(g.edges.graph(t.plan)) // It needs no plan, and none may come.
	}
}

// stateGraph passes on a graph that waits, now that the plan is known. reason is what to say if the two do not fit.
func (t *translator) stateGraph(reason string) {
	g := t.graph
	if g == nil || t.plan.hasGraph {
		return
	}
	t.graph = nil
	if address := g.firstLacking(t.plan); address != "" && !g.isRecorded {
		t.emit(differsAt(reason, address))
	}
	if len(g.edges) > 0 && (len(t.plan.changes) > 0 || g.edges.nameSteps()) {
		t.plan.hasGraph = true
		t.emit(g.edges.graph(t.plan))
	}
}

// endStream keeps the plan only if a plan file gave it and no stream has carried it out.
func (t *translator) endStream() {
	if t.stream == nil {
		return
	}
	t.endUnreported()
	t.streamedPlan = nil
	if s := t.stream; s.hasVersion && s.hasPlanSummary && !s.hasError && !s.isApplying {
		t.streamedPlan = &streamedPlan{t.plan, s.refreshed}
	}
	if t.stream.isApplying || !t.plan.isComplete {
		t.plan = new(plan)
	}
	t.objects.forgetRun()
	t.stream = nil
}

// add numbers an entry of the current line, and passes it on.
func (t *translator) add(e *entry.Entry) {
	e.Format, e.Seq, e.Time = &t.engine.streamFormat, t.stream.sequence, t.stream.time
	if !e.Raw.Exists() {
		e.Raw = t.stream.raw
	}
	t.stream.sequence++
	t.emit(e)
}

func (t *translator) note(address, text string) {
	t.add(&entry.Entry{Kind: entry.Note, Detail: &entry.Detail{URN: address, Text: text}})
}

func (t *translator) say(message entry.Detail) {
	t.add(&entry.Entry{Kind: entry.Message, Detail: &message})
}

func (t *translator) takeLine(line *wireLine) {
	if line.Type == "version" || t.stream == nil {
		t.endStream()
		t.emit(entry.NewRun{})
		t.followsRun = true
		t.stream = &streamRun{refreshed: map[string]bool{}, listed: map[string]bool{}, hasVersion: line.Type == "version"}
		if !t.stream.hasVersion {
			t.stream.sequence++ // The gap says that its beginning is missing.
		}
	}
	t.stream.censor.clean(line)
	t.stream.time, t.stream.raw = line.time(), t.keep(line)
	switch kind := line.Type; {
	case kind == "version":
		t.add(&entry.Entry{Kind: entry.Prelude})
	case line.Change != nil && kind == "planned_change":
		t.takePlannedChange(line.Change)
	case line.Change != nil && kind == "resource_drift":
		t.takeDrift(line.Change)
	case line.Changes != nil && kind == "change_summary":
		t.takeSummary(line.Changes)
	case line.Diagnostic != nil:
		t.takeDiagnostic(line.Diagnostic)
	case kind == "outputs":
		t.takeOutputs(line.Outputs)
	case kind == "log" || kind == "":
		t.takeLog(line)
	case line.Hook != nil:
		t.takeHook(kind, line.Hook)
	case kind == "planned_action_invocation":
		t.note("", "an action is planned")
	default:
		t.addUnknown(kind)
	}
	if t.stream.isApplying {
		t.chronology.applied = t.stream.time
	}
}

func (t *translator) addUnknown(kind string) {
	e := new(entry.Entry)
	e.SetUnknown(fmt.Sprintf("a message of the type %.40q", kind))
	t.add(e)
}

// keep leaves the ID out of what it keeps, since only the objects know whether that may be shown.
func (t *translator) keep(line *wireLine) entry.Raw {
	if t.keeper.Spool == nil {
		return entry.Raw{}
	}
	kept := *line
	if line.Hook != nil {
		hook := *line.Hook
		hook.ID, kept.Hook = "", &hook
	}
	text, _ := json.MarshalWithOption(&kept, json.DisableHTMLEscape()) // It was decoded from JSON.
	return t.keeper.Keep(text)
}

// statePlan gives the whole of a plan file, once, in place of the stream's own shorter account of it.
func (t *translator) statePlan() {
	if !t.stream.hasPlanned && t.plan.isComplete {
		for _, e := range t.plan.entries() {
			t.add(e)
		}
	}
	t.stream.hasPlanned = true
}

// streamActions maps a stream's one word to a plan's actions. It does not say which half of a replacement comes first.
var streamActions = map[string][]string{
	createAction: {createAction}, readAction: {readAction}, updateAction: {updateAction}, deleteAction: {deleteAction},
	"replace": {createAction, deleteAction}, "remove": {forgetAction}, forgetAction: {forgetAction},
}

func (t *translator) takePlannedChange(w *wirePlannedChange) {
	t.statePlan()
	address := w.Resource.Address
	c := &change{address: address, actions: streamActions[w.Action], imports: w.Importing != nil || w.Action == "import"}
	c.detail = entry.Detail{Text: reasons[w.Reason], MayBeNeedless: w.Action == updateAction}
	if w.Previous != nil && w.Previous.Address != address {
		c.from = w.Previous.Address
	}
	t.matchPlanned(c)
	if t.plan.byAddress[address] != nil && t.plan.isComplete {
		return
	}
	// A deposed object's delete looks like any other, so it is told by what else is planned or known.
	c.deposed = w.Action == deleteAction && (t.plan.live(address) != nil || t.objects.hasUnplannedDeposed(address, t.plan))
	if earlier := t.plan.live(address); earlier != nil && !c.deposed {
		earlier.deposed = slices.Equal(earlier.actions, []string{deleteAction})
	}
	t.addPlanned(c)
}

func (t *translator) addPlanned(c *change) {
	t.plan.add(c)
	for _, e := range c.steps() {
		t.add(e)
	}
}

// takeDrift cannot tell a real change from noise without the attributes, so it takes only what is gone.
func (t *translator) takeDrift(w *wirePlannedChange) {
	if t.plan.isComplete || w.Action != deleteAction {
		t.note(w.Resource.Address, "the refresh found a difference")
		return
	}
	t.addGone(&change{address: w.Resource.Address, actions: []string{deleteAction}})
}

func (t *translator) addGone(gone *change) {
	delete(t.stream.refreshed, gone.address) // It is not among the unchanged.
	t.plan.drifts = append(t.plan.drifts, gone)
	t.add(gone.finding(true))
}

func (t *translator) takeSummary(w *wireSummary) {
	if w.Operation == "refresh" {
		t.plan, t.streamedPlan = new(plan), nil // It carries out none.
	}
	t.statePlan()
	t.stateGraph(notOfGraph)
	planning := w.Operation == "plan"
	if planning {
		t.stream.hasPlanSummary = true
	} else {
		t.startApplying()
		t.endUnreported()
		t.stream.hasSucceeded = true
	}
	unchanged := int32(len(t.plan.unchanged))
	if !t.plan.isComplete {
		for address := range t.stream.refreshed {
			if c := t.plan.live(address); c == nil || len(c.actions) == 0 && !c.imports {
				unchanged++
			}
		}
	}
	detail := &entry.Detail{Unchanged: unchanged}
	if w.Operation == "destroy" || w.Operation == "refresh" {
		detail.Command = w.Operation
	}
	t.add(&entry.Entry{Kind: entry.Summary, Planning: planning, Detail: detail})
}

func (t *translator) takeLog(line *wireLine) {
	message := entry.Detail{Text: strings.TrimSpace(plain.Uncoloured(line.Message))}
	switch {
	case bool(line.State):
		message.Severity = entry.Error
		message.Text = "the state could not be saved, so " + t.engine.terms.Title + " printed it into its JSON output; " +
			"that is the only copy, so keep that output"
	case strings.HasPrefix(message.Text, "Interrupt received"):
		t.stream.isInterrupted = true
	case strings.HasPrefix(message.Text, "Two interrupts received"):
		t.stream.isInterrupted, t.stream.isAborted = true, true
	case line.Level == "error":
		message.Severity = entry.Error
	case line.Level == "warn":
		message.Severity = entry.Warning
	}
	t.say(message)
}
