package journal

import "stacktail/journal/property"

// Comparison holds two states of a resource, ready to be shown with their secrets masked.
type Comparison struct {
	oldInputs, oldOutputs, newInputs, newOutputs *property.Value
}

// Compare reads the properties of two states, either of which may be nil.
func Compare(before, after *Resource) (c Comparison, err error) {
	if c.oldInputs, c.oldOutputs, err = before.values(); err == nil {
		c.newInputs, c.newOutputs, err = after.values()
	}
	return c, err
}

func (r *Resource) values() (inputs, outputs *property.Value, err error) {
	if r == nil || r.FromEvent && r.raw == (rawValue{}) {
		return nil, nil, nil
	}
	inputText, outputText, err := r.properties()
	return property.Parse(inputText), property.Parse(outputText), err
}

func (c Comparison) all() []*property.Value {
	return []*property.Value{c.oldInputs, c.oldOutputs, c.newInputs, c.newOutputs}
}

// Diff lists what differs between the two states.
func (c Comparison) Diff(options property.Options) (inputs, outputs []property.Line) {
	view := property.NewView(options, c.all()...)
	return view.Diff(c.oldInputs, c.newInputs), view.Diff(c.oldOutputs, c.newOutputs)
}

// Show lists the properties of the later state.
func (c Comparison) Show(options property.Options) (inputs, outputs []property.Line) {
	view := property.NewView(options, c.all()...)
	return view.Show(c.newInputs), view.Show(c.newOutputs)
}

// ShowEntry lists every field of e. What is secret in either state is masked in it too.
func (c Comparison) ShowEntry(e *Entry, options property.Options) ([]property.Line, error) {
	text, err := e.raw.bytes()
	return property.ShowRecord(options, property.Parse(text), c.all()...), err
}
