package entry

import (
	"cmp"
	"errors"
	"iter"
	"sync"

	"stacktail/journal/property"
)

// Locator is an [Engine] whose records hold properties just as they are shown. A record is then crossed
// only once, which is several times quicker than to cut the properties out of it.
type Locator interface {
	// Locate returns the inputs and outputs of the resource at a part of a record.
	Locate(record *property.Value, part Part) (inputs, outputs *property.Value)
}

// Comparison holds two states of a resource, ready to be shown with their secrets masked.
type Comparison struct {
	OldInputs, OldOutputs, NewInputs, NewOutputs *property.Value

	resourceType string
}

// Compare reads the properties of two states, either of which may be nil.
func Compare(before, after *Resource) (c Comparison, err error) {
	// From this size, a record takes far longer to read than a goroutine does to start.
	const large = 256 << 10
	c.resourceType = cmp.Or(after, before, new(Resource)).Type
	var oldErr error
	var reading sync.WaitGroup
	readOld := func() { c.OldInputs, c.OldOutputs, oldErr = before.values() }
	if before != nil && before.Raw.Size() >= large {
		reading.Go(readOld)
	} else {
		readOld()
	}
	c.NewInputs, c.NewOutputs, err = after.values()
	reading.Wait()
	return c, cmp.Or(oldErr, err)
}

func (r *Resource) values() (inputs, outputs *property.Value, err error) {
	if r == nil || !r.Raw.Exists() {
		return nil, nil, nil
	}
	engine := r.Raw.keeper.Engine
	locator, canLocate := engine.(Locator)
	if !canLocate {
		inputText, outputText, err := engine.Properties(r)
		return engine.Dialect().Adopt(inputText), engine.Dialect().Adopt(outputText), err
	}
	record, err := r.Raw.value()
	if err != nil {
		return nil, nil, err
	}
	inputs, outputs = locator.Locate(record, r.Raw.Part)
	if later := r.Optional().OutputsFrom; later != nil {
		_, outputs, err = later.values()
	}
	return inputs, outputs, err
}

var errUnreadable = errors.New("its record is malformed, or nested too deeply")

// value reads the whole record.
func (r Raw) value() (*property.Value, error) {
	text, err := r.Record(nil)
	if err != nil {
		return nil, err
	}
	record := r.keeper.Engine.Dialect().Adopt(text)
	if record == nil {
		return nil, errUnreadable
	}
	return record, nil
}

func (c Comparison) all() []*property.Value {
	return []*property.Value{c.OldInputs, c.OldOutputs, c.NewInputs, c.NewOutputs}
}

// View returns a view that masks in each of the four values what is secret in any.
func (c Comparison) View(options property.Options) *property.View {
	options.Type = c.resourceType
	return property.NewView(options, c.all()...)
}

// ShowEntry lists every field of e. What is secret in either state is masked in it too.
func (c Comparison) ShowEntry(e *Entry, options property.Options) (iter.Seq[property.Line], error) {
	var record *property.Value
	var err error
	if e.Raw.Exists() {
		record, err = e.Raw.value()
	}
	options.Type = c.resourceType
	return property.ShowRecord(options, record, c.all()...), err
}
