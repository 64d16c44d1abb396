package journal

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	json "github.com/goccy/go-json"
)

// Snapshot is the whole state of a stack, as an export or a checkpoint holds it.
type Snapshot struct {
	Resources []*Resource
	Pending   []Pending
	Extras    Extras
}

// Pending is an operation that began and has not ended.
type Pending struct {
	// Type is "creating", "updating", "deleting", "reading" or "importing".
	Type     string
	Resource *Resource
}

// Extras is everything in a state but its resources and pending operations.
// Its methods return changed copies.
type Extras struct {
	Snippets []Snippet

	manifest         json.RawMessage
	secretsProviders json.RawMessage
	extensions       map[string]json.RawMessage
	// added holds the extensions of this run, which outlast a Write.
	added       map[string]json.RawMessage
	features    []string
	byteStrings bool
	// version is that of the export, or 0 if it gave none.
	version int64
	// Members that are not understood, of the deployment and of the object around it.
	inner, outer object
}

// Snippet is a piece of program that a state carries.
type Snippet struct {
	UUID       string
	References map[string]string
	raw        json.RawMessage
}

type wireManifest struct {
	Magic   string `json:"magic"`
	Version string `json:"version"`
}

func (m wireManifest) rightMagic() string {
	if m.Version == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(m.Version))
	return hex.EncodeToString(sum[:])
}

func (x Extras) parsedManifest() (m wireManifest) {
	_ = json.Unmarshal(x.manifest, &m) // An absent manifest is an empty one.
	return m
}

// MagicMatches reports whether the manifest's checksum fits its version.
func (x Extras) MagicMatches() bool {
	m := x.parsedManifest()
	return m.Magic == m.rightMagic()
}

// After returns the extras as entry e leaves them, and whether it changed them.
func (x Extras) After(e *Entry) (Extras, bool) {
	changed := e.byteStrings && !x.byteStrings
	x.byteStrings = x.byteStrings || e.byteStrings
	switch e.Kind {
	case Secrets:
		x.secretsProviders = e.Detail.amendment.secretsProviders
	case Snippets:
		x.Snippets = e.Detail.amendment.Snippets
	case Extension:
		x.added = merged(x.added, e.Detail.amendment.added)
	case Write:
		written := e.Detail.Snapshot.Extras
		written.added, written.byteStrings = x.added, x.byteStrings
		written.features, written.outer, written.version = x.features, x.outer, x.version
		x = written
	default:
		return x, changed
	}
	return x, true
}

// Saved returns the extras as Pulumi saves them, with renamed references rewritten.
func (x Extras) Saved(rename func(urn string) string) Extras {
	x.extensions, x.added = merged(x.added, x.extensions), nil
	x.Snippets = slices.Clone(x.Snippets)
	for i := range x.Snippets {
		references := maps.Clone(x.Snippets[i].References)
		for key, urn := range references {
			references[key] = rename(urn)
		}
		x.Snippets[i].References = references
	}
	return x
}

// ForRun returns the extras that a journal starts from: it reports byte strings anew.
func (x Extras) ForRun() Extras {
	x.byteStrings = false
	return x
}

func merged(under, over map[string]json.RawMessage) map[string]json.RawMessage {
	both := make(map[string]json.RawMessage, len(under)+len(over))
	maps.Copy(both, under)
	maps.Copy(both, over)
	return both
}

// setMember takes one member of a deployment, other than its resources.
func (c *converter) setMember(s *Snapshot, name string, value []byte) (err error) {
	switch name {
	case "manifest":
		s.Extras.manifest = slices.Clone(value)
	case "secrets_providers":
		s.Extras.secretsProviders = slices.Clone(value)
	case "extensions":
		err = json.Unmarshal(value, &s.Extras.extensions)
	case "snippets":
		s.Extras.Snippets, err = decodeSnippets(value)
	case "pending_operations":
		s.Pending, err = c.decodePending(value)
	default:
		s.Extras.inner.set(name, slices.Clone(value))
	}
	return err
}

type wireOperation struct {
	Type     string        `json:"type"`
	Resource *wireResource `json:"resource"`
}

func (c *converter) decodePending(list []byte) ([]Pending, error) {
	return decodeEach(list, func(body []byte) (Pending, error) {
		var w wireOperation
		err := json.Unmarshal(body, &w)
		r := c.resource(cmp.Or(w.Resource, new(wireResource)), c.spool.keep(body).at(pendingResource))
		return Pending{w.Type, r}, cmp.Or(c.lateError(), err)
	})
}

func decodeSnippets(list []byte) ([]Snippet, error) {
	return decodeEach(list, func(body []byte) (Snippet, error) {
		snippet := Snippet{raw: body}
		err := json.Unmarshal(body, &snippet)
		return snippet, err
	})
}

// decodeEach decodes the elements of a JSON array, which may be absent.
func decodeEach[T Pending | Snippet | *Resource](list []byte, decode func([]byte) (T, error)) ([]T, error) {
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

// decodeDeployment reads a deployment that is already in memory.
func (c *converter) decodeDeployment(body []byte) (*Snapshot, error) {
	members, err := parseObject(body)
	s := new(Snapshot)
	for _, m := range members {
		switch {
		case err != nil:
		case m.name == "resources":
			s.Resources, err = decodeEach(m.value, c.decodeResource)
		default:
			err = c.setMember(s, m.name, m.value)
		}
	}
	return s, err
}

// Foreign names the version of the state format if it is not one that is understood, or is empty.
func (x Extras) Foreign() string {
	const oldest, newest = 3, 4
	if x.version == 0 || x.version >= oldest && x.version <= newest {
		return ""
	}
	return fmt.Sprintf("state version %d", x.version)
}

// setEnvelope takes the members around a deployment.
func (s *Snapshot) setEnvelope(members object) (err error) {
	for _, m := range members {
		switch {
		case err != nil:
		case m.name == "version":
			err = json.Unmarshal(m.value, &s.Extras.version)
		case m.name == "features":
			err = json.Unmarshal(m.value, &s.Extras.features)
		default:
			s.Extras.outer.set(m.name, m.value)
		}
	}
	s.Extras.byteStrings = slices.Contains(s.Extras.features, "byteString")
	return err
}
