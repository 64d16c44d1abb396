package tofu

import (
	"cmp"
	"errors"
	"slices"

	json "github.com/goccy/go-json"

	"stacktail/journal/internal/object"
	"stacktail/journal/property"
)

// Scrubber makes what one run's tools print fit for a recording. It keeps only
// named fields, and removes every sensitive value and its copies. Give it the
// plan first. It is for use by one goroutine.
type Scrubber struct {
	engine *Engine
	// known holds the sensitive values so far, for whole copies, and redactor for those inside other text.
	known    map[string]bool
	redactor *property.Redactor
	plan     plan
	censor   censor
	// shownIDs maps the IDs that are copies of sensitive values to what stands in for them.
	shownIDs map[string]string
	// awaitsSecrets is true if the apply will make a sensitive value, and unmarksSecrets
	// if it will copy one to where the tool no longer knows that it is sensitive.
	awaitsSecrets, unmarksSecrets bool
}

// NewScrubber returns a scrubber for a run of the engine.
func (e *Engine) NewScrubber() *Scrubber {
	return &Scrubber{engine: e, known: map[string]bool{}, redactor: property.NewRedactor(nil), shownIDs: map[string]string{}}
}

type wireModule struct {
	Resources []*wireShownObject `json:"resources,omitempty"`
	Children  []wireModule       `json:"child_modules,omitempty"`
}

func (m wireModule) all() []*wireShownObject {
	objects := m.Resources
	for _, child := range m.Children {
		objects = append(objects, child.all()...)
	}
	return objects
}

type wireValues struct {
	Outputs json.RawMessage `json:"outputs,omitempty"`
	Root    wireModule      `json:"root_module"`
}

// wireDocument is a plan or a state from `show -json`. The fields that are not kept are cleared before it is written.
type wireDocument struct {
	FormatVersion string      `json:"format_version"`
	ToolVersion   string      `json:"terraform_version"`
	Engine        string      `json:"stacktailEngine"`
	Values        *wireValues `json:"values,omitempty"`
	Prior         *struct {
		Values *wireValues `json:"values,omitempty"`
	} `json:"prior_state,omitempty"`
	Changes *[]*wireResourceChange `json:"resource_changes,omitempty"`
	Drifts  []*wireResourceChange  `json:"resource_drift,omitempty"`
	Errored bool                   `json:"errored,omitempty"`

	Variables     json.RawMessage `json:"variables,omitempty"`
	OutputChanges json.RawMessage `json:"output_changes,omitempty"`
	Configuration *struct {
		Root struct {
			Variables json.RawMessage `json:"variables"`
		} `json:"root_module"`
	} `json:"configuration,omitempty"`
}

var errNotShown = errors.New("it is not what `show -json` prints")

// Document takes a plan or a state from `show -json`, and returns it as one record.
func (s *Scrubber) Document(shown []byte) ([]byte, error) {
	var w wireDocument
	if json.Unmarshal(shown, &w) != nil || w.FormatVersion == "" {
		return nil, errNotShown
	}
	values := w.Values
	if w.Prior != nil {
		values = w.Prior.Values
	}
	values = cmp.Or(values, new(wireValues))
	if w.Configuration != nil {
		s.learn(sensitiveVariables(w.Variables, w.Configuration.Root.Variables))
		w.Changes = cmp.Or(w.Changes, &[]*wireResourceChange{}) // An empty list still shows that it is a plan.
	}
	s.learn(slices.Concat(sensitiveOutputs(values.Outputs), sensitiveOutputs(w.OutputChanges)))
	objects := values.Root.all()
	changes := slices.Concat(*cmp.Or(w.Changes, new([]*wireResourceChange)), w.Drifts)
	if slices.Contains(objects, nil) || slices.Contains(changes, nil) {
		return nil, errNotShown
	}
	s.scrub(objects, changes)
	*values = wireValues{Root: wireModule{Resources: objects}}
	w.Engine, w.Variables, w.Configuration = s.engine.terms.ID, nil, nil
	if w.OutputChanges != nil {
		w.OutputChanges, _ = json.Marshal(parseOutputChanges(w.OutputChanges)) // It holds only strings.
	}
	return json.MarshalWithOption(&w, json.DisableHTMLEscape())
}

// scrub takes two passes, since a copy may come before the value that is marked.
func (s *Scrubber) scrub(objects []*wireShownObject, changes []*wireResourceChange) {
	for _, o := range objects {
		id, secrets := o.conceal(parseMask(o.Sensitive))
		s.learn(secrets)
		s.shownIDs[id.written] = id.shown
	}
	for _, w := range changes {
		_, secrets := w.conceal()
		s.learn(secrets)
		s.awaitsSecrets = s.awaitsSecrets || w.HasUnknownSecret
		s.unmarksSecrets = s.unmarksSecrets || w.HasUnknownSecret && w.Type == "terraform_data"
		s.plan.add(&change{address: w.Address, deposed: w.Deposed != "", idIsSafe: !w.HasUnknownSecret, secrets: secrets})
	}
	for _, o := range objects {
		o.Values = s.strikeAttributes(o.Values)
	}
	for _, w := range changes {
		if slices.Equal(w.Change.Actions, []string{noAction}) && w.Change.Importing == nil {
			w.Change.Before, w.Change.After = nil, nil // The prior state has them.
		}
		w.Change.Before, w.Change.After = s.strikeAttributes(w.Change.Before), s.strikeAttributes(w.Change.After)
		w.concealKeys()
	}
}

func (s *Scrubber) learn(secrets []string) {
	// Hiding every whole value that equals a shorter secret, such as "prod", would show what it is.
	const shortest = 6
	s.redactor.Learn(secrets, nil)
	for _, secret := range secrets {
		if len(secret) >= shortest {
			s.known[secret] = true
		}
	}
}

// Strike removes the sensitive values that are known so far from a text.
func (s *Scrubber) Strike(text string) string {
	if s.known[text] {
		return secretText
	}
	return s.redactor.RedactSecrets(text)
}

// strikeAttributes never takes a resource as a whole for a copy, though a sensitive value may hold all of it.
func (s *Scrubber) strikeAttributes(attributes []byte) []byte {
	if len(s.known) == 0 {
		return attributes
	}
	return mapChildren(attributes, func(_ string, attribute []byte) []byte { return s.strikeAll(attribute) })
}

func (s *Scrubber) strikeAll(value []byte) []byte {
	if len(s.known) == 0 {
		return value
	}
	isKnown := func(text string) bool { return s.known[text] }
	return withoutCopies(value, isKnown, func(text string, encoded []byte) []byte {
		if struck := s.Strike(text); struck != text {
			return object.Encode(struck)
		}
		return encoded
	})
}

// Line takes one line of a -json stream. holdsState is true for the line in which the
// tool prints a state that it could not save. That state is left out, and is the user's only copy.
func (s *Scrubber) Line(text []byte) (record []byte, holdsState bool, err error) {
	line, err := parseLine(text)
	if err != nil {
		return nil, false, err
	}
	s.censor.clean(line)
	line.Message = s.Strike(line.Message)
	if hook := line.Hook; hook != nil {
		hook.ID, hook.Output = s.Strike(s.shownID(line)), s.Strike(hook.Output)
	}
	if d := line.Diagnostic; d != nil {
		d.Summary, d.Detail = s.Strike(d.Summary), s.Strike(d.Detail)
	}
	for name, output := range line.Outputs {
		line.Outputs[name] = wireOutput{output.Sensitive, s.strikeAll(output.Value), output.Action}
	}
	record, err = json.MarshalWithOption(line, json.DisableHTMLEscape())
	return record, bool(line.State), err
}

// MustWait reports whether a type of line may quote a sensitive value that only the state after the
// apply will reveal. The tools write all but the first of these at the end, and they keep their order.
func (s *Scrubber) MustWait(lineType string) bool {
	switch lineType {
	case "provision_progress":
		return s.unmarksSecrets // Otherwise the tool suppresses what may be sensitive.
	case "diagnostic", "change_summary", "outputs":
		return s.awaitsSecrets
	default:
		return false
	}
}

// WithOutput returns the record of a provisioner's line, which [Scrubber.Line] has taken, with another text.
func WithOutput(text []byte, output string) []byte {
	line, _ := parseLine(text)
	line.Message, line.Hook.ID, line.Hook.Output = "", "", output
	record, _ := json.MarshalWithOption(line, json.DisableHTMLEscape())
	return record
}

func (s *Scrubber) shownID(line *wireLine) string {
	if shown, ok := s.shownIDs[line.Hook.ID]; ok {
		return shown
	}
	if c := s.plan.live(line.address()); c != nil {
		return c.shownID(line.Hook.ID)
	}
	return ""
}

// Graph takes what `graph` prints, which holds addresses and no values, and returns it as one record.
func (*Scrubber) Graph(dot []byte) []byte {
	return object.Object{{Name: graphMember, Value: object.Encode(string(dot))}}.Text()
}
