package pulumi

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/internal/object"
)

// The versions of the state that are understood.
const oldestState, newestState = 3, 4

// metadata is everything in a state but its resources and pending operations, as an [entry.Metadata].
type metadata struct {
	manifest         json.RawMessage
	secretsProviders json.RawMessage
	snippets         []snippet
	extensions       map[string]json.RawMessage
	// added holds the extensions of this run, which outlast a write entry.
	added       map[string]json.RawMessage
	features    []string
	byteStrings bool
	// version is that of the export, or 0 if it gave none.
	version int64
	// These are the members that are not understood, of the deployment and of the object around it.
	inner, outer object.Object
}

// metadataOf returns empty metadata for none, and for another engine's.
func metadataOf(m entry.Metadata) metadata {
	x, _ := m.(metadata)
	return x
}

// amend makes e change the metadata, after any change that it makes already.
func amend(e *entry.Entry, change func(*metadata)) {
	if e.Detail == nil {
		e.Detail = new(entry.Detail)
	}
	if e.Detail.Change == nil {
		e.Detail.Change = new(entry.Change)
	}
	earlier := e.Detail.Change.Amend
	e.Detail.Change.Amend = func(before entry.Metadata) entry.Metadata {
		if earlier != nil {
			before = earlier(before)
		}
		after := metadataOf(before)
		change(&after)
		return after
	}
}

// overwrite takes the deployment of a write entry, and keeps what lies outside a deployment.
func (x *metadata) overwrite(written metadata) {
	written.added, written.byteStrings = x.added, x.byteStrings
	written.features, written.outer, written.version = x.features, x.outer, x.version
	*x = written
}

// ForRun forgets byte strings, which a journal reports anew.
func (x metadata) ForRun() entry.Metadata {
	x.byteStrings = false
	return x
}

func (x metadata) Saved(rename func(urn string) string) entry.Metadata {
	x.extensions, x.added = merged(x.added, x.extensions), nil
	x.snippets = slices.Clone(x.snippets)
	for i := range x.snippets {
		references := maps.Clone(x.snippets[i].References)
		for key, urn := range references {
			references[key] = rename(urn)
		}
		x.snippets[i].References = references
	}
	return x
}

func (x metadata) Flaw(asExported bool) (rule string) {
	// Pulumi writes a new manifest with each state, so only an export's can be wrong.
	if manifest := x.parsedManifest(); asExported && manifest.Magic != manifest.rightMagic() {
		rule = "the manifest's magic does not match its version"
	}
	seen := map[string]bool{}
	for i, s := range x.snippets {
		if s.UUID == "" || seen[s.UUID] {
			rule = fmt.Sprintf("snippet %d has no UUID, or the same as another", i)
		}
		seen[s.UUID] = true
	}
	return rule
}

func (x metadata) Foreign() string {
	if x.version == 0 || x.version >= oldestState && x.version <= newestState {
		return ""
	}
	return fmt.Sprintf("state version %d", x.version)
}

func merged(under, over map[string]json.RawMessage) map[string]json.RawMessage {
	both := make(map[string]json.RawMessage, len(under)+len(over))
	maps.Copy(both, under)
	maps.Copy(both, over)
	return both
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

func (x metadata) parsedManifest() (m wireManifest) {
	_ = json.Unmarshal(x.manifest, &m) // An absent manifest is an empty one.
	return m
}

// snippet is a piece of program that a state carries.
type snippet struct {
	UUID       string
	References map[string]string
	raw        json.RawMessage
}

func decodeSnippets(list []byte) ([]snippet, error) {
	return decodeEach(list, func(body []byte) (snippet, error) {
		s := snippet{raw: body}
		err := json.Unmarshal(body, &s)
		return s, err
	})
}
