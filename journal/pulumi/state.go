package pulumi

import (
	"cmp"
	"slices"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/internal/object"
	"stacktail/journal/internal/parallel"
)

func (c *reader) Document(member string, first byte) entry.Document {
	switch {
	case isBodyMember(member) && (first == '[' || first == 'n'):
		return requestBody{}
	case (member == "deployment" || member == "checkpoint" || member == "latest") && (first == '{' || first == 'n'):
		return &stateDocument{reader: c}
	case isDigestMember(member) && (first == '[' || first == '{'):
		return &digestDocument{reader: c}
	default:
		return nil
	}
}

// requestBody holds journal entries or events, as they are sent to or fetched from a backend.
type requestBody struct{}

func isBodyMember(name string) bool { return name == "entries" || name == "events" }

func (requestBody) Member(name string, stream entry.Stream) (bool, error) {
	if !isBodyMember(name) {
		return false, nil
	}
	return true, stream.Records()
}

func (requestBody) Finish(object.Object) (entry.Record, error) { return entry.Several{}, nil }

// stateDocument is a stack export or a checkpoint.
type stateDocument struct {
	reader    *reader
	resources []*entry.Resource
	pending   []entry.Pending
	metadata  metadata
	secrets   []string
	// listed is true if it has a list of resources.
	listed bool
	// isBareCheckpoint is true if it is a checkpoint without the wrapper that gives a version.
	isBareCheckpoint bool
}

func (d *stateDocument) Member(name string, stream entry.Stream) (bool, error) {
	switch name {
	case "latest":
		d.isBareCheckpoint = true
		return true, d.readDeployment(stream)
	case "deployment":
		return true, d.readDeployment(stream)
	case "checkpoint":
		return true, stream.Members(func(name string) error {
			if name == "latest" {
				return d.readDeployment(stream)
			}
			return stream.Skip()
		})
	default:
		return false, nil
	}
}

func (d *stateDocument) readDeployment(stream entry.Stream) error {
	return stream.Members(func(name string) error {
		if name == "resources" {
			return d.readResources(stream)
		}
		value, err := stream.Value()
		if err != nil {
			return err
		}
		d.secrets = append(d.secrets, plaintextSecrets(value)...)
		if d.setMember(name, value) != nil {
			return entry.ErrMalformed
		}
		return nil
	})
}

func (d *stateDocument) readResources(stream entry.Stream) error {
	type decoded struct {
		resource *entry.Resource
		secrets  []string
	}
	newDecoder := func() func([]byte) (decoded, error) {
		c := d.reader.shared.newReader()
		return func(body []byte) (decoded, error) {
			resource, err := c.decodeResource(body)
			return decoded{resource, plaintextSecrets(body)}, err
		}
	}
	d.listed, d.resources = true, nil
	return parallel.DecodeElements(stream, newDecoder, func(one decoded) {
		if len(d.resources) == cap(d.resources) {
			d.resources = slices.Grow(d.resources, len(d.resources)) // Growing by a quarter leaves much more garbage.
		}
		d.resources, d.secrets = append(d.resources, one.resource), append(d.secrets, one.secrets...)
	})
}

// setMember takes one member of a deployment that is in memory.
func (d *stateDocument) setMember(name string, value []byte) (err error) {
	switch name {
	case "resources":
		d.resources, err = decodeEach(value, d.reader.decodeResource)
	case "manifest":
		d.metadata.manifest = slices.Clone(value)
	case "secrets_providers":
		d.metadata.secretsProviders = slices.Clone(value)
	case "extensions":
		err = json.Unmarshal(value, &d.metadata.extensions)
	case "snippets":
		d.metadata.snippets, err = decodeSnippets(value)
	case "pending_operations":
		d.pending, err = decodeEach(value, d.reader.decodePending)
	default:
		d.metadata.inner.Set(name, slices.Clone(value))
	}
	return err
}

func (d *stateDocument) snapshot() *entry.Snapshot {
	return &entry.Snapshot{Format: stateFormat, Resources: d.resources, Pending: d.pending, Metadata: d.metadata}
}

func (d *stateDocument) Finish(envelope object.Object) (entry.Record, error) {
	x := &d.metadata
	// The earliest checkpoints had no wrapper either, and called their stack a target.
	if d.isBareCheckpoint && envelope.Get("target") != nil {
		return olderState(0), nil
	}
	if d.isBareCheckpoint {
		envelope = nil // It holds the stack's configuration, which is no part of an export.
	}
	if x.setEnvelope(envelope) != nil {
		return nil, entry.ErrMalformed
	}
	// Other tools have deployments too, and taking one for an empty stack could end in an empty import.
	if x.manifest == nil && !d.listed && (x.version == 0 || len(x.inner) > 0) {
		return nil, entry.ErrUnrecognised
	}
	if x.version > 0 && x.version < oldestState {
		return olderState(x.version), nil
	}
	records := entry.Several{&entry.Sensitive{Secrets: d.secrets}, d.snapshot()}
	if reason := x.Foreign(); reason != "" {
		records = append(records, &entry.Notice{Kind: entry.Newer, Reason: reason})
	}
	return records, nil
}

// setEnvelope takes the members around a deployment.
func (x *metadata) setEnvelope(members object.Object) (err error) {
	for _, m := range members {
		switch {
		case err != nil:
		case m.Name == "version":
			err = json.Unmarshal(m.Value, &x.version)
		case m.Name == "features":
			err = json.Unmarshal(m.Value, &x.features)
		default:
			x.outer.Set(m.Name, m.Value)
		}
	}
	x.byteStrings = slices.Contains(x.features, byteStringFeature)
	return err
}

// decodeDeployment reads a deployment that is already in memory.
func (c *reader) decodeDeployment(body []byte) (*entry.Snapshot, error) {
	members, err := object.Parse(body)
	d := stateDocument{reader: c}
	for i := 0; i < len(members) && err == nil; i++ {
		err = d.setMember(members[i].Name, members[i].Value)
	}
	return d.snapshot(), err
}

type wireOperation struct {
	Type     string        `json:"type"`
	Resource *wireResource `json:"resource"`
}

func (c *reader) decodePending(body []byte) (entry.Pending, error) {
	var w wireOperation
	err := json.Unmarshal(body, &w)
	r := c.resource(cmp.Or(w.Resource, &noResource), c.shared.keeper.Keep(body).At(pendingResource))
	return entry.Pending{Type: w.Type, Resource: r}, cmp.Or(c.lateError(), err)
}

// decodeEach decodes the elements of a JSON array, which may be absent.
func decodeEach[T entry.Pending | snippet | *entry.Resource](list []byte, decode func([]byte) (T, error)) ([]T, error) {
	if len(list) == 0 {
		return nil, nil
	}
	var bodies []json.RawMessage
	if err := json.Unmarshal(list, &bodies); err != nil {
		return nil, err
	}
	decoded := make([]T, len(bodies))
	for i, body := range bodies {
		var err error
		if decoded[i], err = decode(body); err != nil {
			return nil, err
		}
	}
	return decoded, nil
}
