package journal

import (
	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/internal/object"
)

// changeMember comes first in a line of a recording that holds an [entry.StateChange].
// The other members are those of a state in the engine's own form, with only what has changed.
const changeMember = "stacktailChange"

// AppendChange writes how a state differs from the one before it. part is the text of change.Part.
func (w *Writer) AppendChange(change entry.StateChange, part []byte) error {
	description, err := json.Marshal(change)
	if err != nil {
		return err
	}
	members, err := object.Parse(part)
	if err != nil {
		return ErrNotJSON
	}
	return w.AppendRecord(append(object.Object{{Name: changeMember, Value: description}}, members...).Text())
}

// changeReader is the [entry.Reader] of changes. It leaves the state in each to an engine's reader.
type changeReader struct{ engines []entry.Reader }

func (changeReader) Record([]byte) (Record, error) { return nil, entry.ErrUnrecognised }

func (changeReader) Text([]byte, func() []byte) Record { return nil }

func (r changeReader) Document(member string, first byte) entry.Document {
	if member != changeMember || first != '{' {
		return nil
	}
	return &changeDocument{engines: r.engines}
}

type changeDocument struct {
	engines []entry.Reader
	change  entry.StateChange
	// state is nil until a member has shown whose it is.
	state entry.Document
}

func (d *changeDocument) Member(name string, stream entry.Stream) (bool, error) {
	if name == changeMember {
		value, err := stream.Value()
		if err == nil && json.Unmarshal(value, &d.change) != nil {
			err = entry.ErrMalformed
		}
		return true, err
	}
	for i := 0; d.state == nil && i < len(d.engines); i++ {
		d.state = d.engines[i].Document(name, '{')
	}
	if d.state == nil {
		return false, nil
	}
	return d.state.Member(name, stream)
}

func (d *changeDocument) Finish(others object.Object) (Record, error) {
	if d.state == nil {
		return nil, entry.ErrMalformed
	}
	record, err := d.state.Finish(others)
	var records entry.Several
	entry.Unfold(record, func(record Record) {
		// It must never pass for a whole state, which could be exported.
		if part, ok := record.(*entry.Snapshot); ok {
			d.change.Part, record = part, &d.change
		}
		records = append(records, record)
	})
	return records, err
}
