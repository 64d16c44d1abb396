package entry

import (
	"cmp"

	"stacktail/journal/property"
)

// Comparison holds two states of a resource, ready to be shown with their secrets masked.
type Comparison struct {
	OldInputs, OldOutputs, NewInputs, NewOutputs *property.Value

	resourceType string
}

// Compare reads the properties of two states, either of which may be nil.
func Compare(before, after *Resource) (c Comparison, err error) {
	c.resourceType = cmp.Or(after, before, new(Resource)).Type
	if c.OldInputs, c.OldOutputs, err = before.values(); err != nil {
		return c, err
	}
	c.NewInputs, c.NewOutputs, err = after.values()
	return c, err
}

func (r *Resource) values() (inputs, outputs *property.Value, err error) {
	if r == nil || !r.Raw.Exists() {
		return nil, nil, nil
	}
	engine := r.Raw.keeper.Engine
	inputText, outputText, err := engine.Properties(r)
	return engine.Dialect().Parse(inputText), engine.Dialect().Parse(outputText), err
}

func (c Comparison) all() []*property.Value {
	return []*property.Value{c.OldInputs, c.OldOutputs, c.NewInputs, c.NewOutputs}
}

// View returns a view that masks in each of the four values what is secret in any.
func (c Comparison) View(options property.Options) *property.View {
	options.Type = c.resourceType
	return property.NewView(options, c.all()...)
}

// Show lists the properties of the later state.
func (c Comparison) Show(options property.Options) (inputs, outputs []property.Line) {
	view := c.View(options)
	return view.Show(c.NewInputs), view.Show(c.NewOutputs)
}

// ShowEntry lists every field of e. What is secret in either state is masked in it too.
func (c Comparison) ShowEntry(e *Entry, options property.Options) ([]property.Line, error) {
	if !e.Raw.Exists() {
		return nil, nil
	}
	text, err := e.Raw.Record(nil)
	if err != nil {
		return nil, err
	}
	options.Type = c.resourceType
	return property.ShowRecord(options, e.Format.Engine.Dialect().Parse(text), c.all()...), nil
}
