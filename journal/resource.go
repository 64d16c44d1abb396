package journal

import (
	"cmp"
	"strings"

	json "github.com/goccy/go-json"
	"github.com/zeebo/xxh3"
)

// Resource is the identity and the references of one state of a resource.
// It is shared, so copy it to change it.
type Resource struct {
	URN, ID, Type string

	Parent, Provider     string
	DeletedWith, ViewOf  string
	Dependencies         []string
	PropertyDependencies []PropertyDependency
	ReplaceWith          []string
	Aliases              []string

	// Modified is a checksum of the time of the last change, which a refresh
	// moves only when it finds drift.
	Modified uint32

	Custom, Delete, PendingReplacement bool
	// External marks a resource that the stack reads and does not own.
	External bool
	// Retained marks a resource whose delete only drops it from the state.
	Retained bool
	// FromEvent marks a state that has no dependencies, and masked and cut values.
	FromEvent bool
	// Edited marks a copy whose fields differ from the bytes it was read from.
	Edited bool

	features feature
	raw      rawValue
	// rare is nil for nearly all, which keeps a large stack small.
	rare *rare
}

type rare struct {
	initError   string
	outputsFrom *Resource
}

// InitError is what a partial failure reported, or empty.
func (r *Resource) InitError() string { return cmp.Or(r.rare, &rare{}).initError }

func (r *Resource) outputsFrom() *Resource { return cmp.Or(r.rare, &rare{}).outputsFrom }

// PropertyDependency says that one property depends on one resource. A
// property that is listed with no dependencies has an empty URN.
type PropertyDependency struct {
	Property, URN string
}

// WithOutputsOf returns a copy of r that has the outputs of other.
func (r *Resource) WithOutputsOf(other *Resource) *Resource {
	merged := *r
	merged.rare, merged.Edited = &rare{r.InitError(), other}, true
	return &merged
}

// properties reads the resource's inputs and outputs as JSON. They hold
// secrets as stored; package property masks them.
func (r *Resource) properties() (inputs, outputs []byte, err error) {
	body, err := r.raw.bytes()
	if err != nil {
		return nil, nil, err
	}
	var properties struct{ Inputs, Outputs json.RawMessage }
	if err := json.Unmarshal(body, &properties); err != nil {
		return nil, nil, err
	}
	if r.outputsFrom() != nil {
		_, properties.Outputs, err = r.outputsFrom().properties()
	}
	return properties.Inputs, properties.Outputs, err
}

// wireResource is decoded without copying, so its strings last only until the
// next read. The converter copies what it keeps.
type wireResource struct {
	URN                  string              `json:"urn"`
	ID                   string              `json:"id"`
	Type                 string              `json:"type"`
	Parent               string              `json:"parent"`
	Provider             string              `json:"provider"`
	DeletedWith          string              `json:"deletedWith"`
	ViewOf               string              `json:"viewOf"`
	Dependencies         []string            `json:"dependencies"`
	PropertyDependencies json.RawMessage     `json:"propertyDependencies"`
	ReplaceWith          []string            `json:"replaceWith"`
	Aliases              []string            `json:"aliases"`
	InitErrors           []string            `json:"initErrors"`
	ResourceHooks        map[string][]string `json:"resourceHooks"`
	ExtensionRef         string              `json:"extensionRef"`
	SnippetID            string              `json:"snippetID"`
	Modified             string              `json:"modified"`
	Custom               bool                `json:"custom"`
	Delete               bool                `json:"delete"`
	PendingReplacement   bool                `json:"pendingReplacement"`
	External             bool                `json:"external"`
	RetainOnDelete       bool                `json:"retainOnDelete"`
	Taint                bool                `json:"taint"`
	RefreshBeforeUpdate  bool                `json:"refreshBeforeUpdate"`
}

// emptied keeps the memory of the lists that most resources have.
func (w *wireResource) emptied() *wireResource {
	clear(w.Dependencies) // A null item would leave the string that was there.
	*w = wireResource{Dependencies: w.Dependencies[:0], PropertyDependencies: w.PropertyDependencies[:0]}
	return w
}

// decodeResource reads the resource that is the whole of body.
func (c *converter) decodeResource(body []byte) (*Resource, error) {
	// Not c.state, which may be in use for the record around it.
	w := c.listed.emptied()
	if err := json.UnmarshalOf(body, w, json.DecodeNoCopyString()); err != nil {
		return nil, err
	}
	r := c.resource(w, c.spool.keep(body))
	return r, c.lateError()
}

// lateError reports, once, that a resource has been malformed.
func (c *converter) lateError() error {
	if !c.malformed {
		return nil
	}
	c.malformed = false
	return errMalformed
}

func (c *converter) resource(w *wireResource, raw rawValue) *Resource {
	if w == nil {
		return nil
	}
	var uncommon *rare
	if len(w.InitErrors) > 0 {
		uncommon = &rare{initError: strings.Clone(strings.Join(w.InitErrors, "\n"))}
	}
	return &Resource{
		URN:                  c.intern(w.URN),
		ID:                   strings.Clone(w.ID),
		Type:                 c.intern(w.Type),
		Parent:               c.intern(w.Parent),
		Provider:             c.intern(w.Provider),
		DeletedWith:          c.intern(w.DeletedWith),
		ViewOf:               c.intern(w.ViewOf),
		Dependencies:         c.internAll(w.Dependencies),
		PropertyDependencies: c.propertyDependencies(w.PropertyDependencies),
		ReplaceWith:          c.internAll(w.ReplaceWith),
		Aliases:              c.internAll(w.Aliases),
		rare:                 uncommon,
		Modified:             uint32(xxh3.HashString(w.Modified)),
		Custom:               w.Custom,
		Delete:               w.Delete,
		PendingReplacement:   w.PendingReplacement,
		External:             w.External,
		Retained:             w.RetainOnDelete,
		features:             w.features(),
		raw:                  raw,
	}
}
