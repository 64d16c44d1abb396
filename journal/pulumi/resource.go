package pulumi

import (
	"cmp"
	"slices"
	"strings"

	json "github.com/goccy/go-json"
	"github.com/zeebo/xxh3"

	"stacktail/journal/entry"
)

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
	Created              string              `json:"created"`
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
func (c *reader) decodeResource(body []byte) (*entry.Resource, error) {
	// Not c.state, which may be in use for the record around it.
	w := c.listed.emptied()
	if err := json.UnmarshalOf(body, w, json.DecodeNoCopyString()); err != nil {
		return nil, err
	}
	r := c.resource(w, c.shared.keeper.Keep(body))
	return r, c.lateError()
}

// lateError reports, once, that a resource has been malformed.
func (c *reader) lateError() error {
	if !c.malformed {
		return nil
	}
	c.malformed = false
	return entry.ErrMalformed
}

func (c *reader) resource(w *wireResource, raw entry.Raw) *entry.Resource {
	if w == nil {
		return nil
	}
	r := &entry.Resource{
		URN:                  c.strings.Keep(w.URN),
		ID:                   strings.Clone(w.ID),
		Type:                 c.strings.Keep(w.Type),
		Parent:               c.strings.Keep(w.Parent),
		Provider:             c.provider(w.Provider),
		Dependencies:         c.strings.KeepAll(w.Dependencies),
		PropertyDependencies: c.propertyDependencies(w.PropertyDependencies),
		Modified:             checksum(w.Modified),
		Created:              checksum(w.Created),
		Custom:               w.Custom,
		Delete:               w.Delete,
		PendingReplacement:   w.PendingReplacement,
		IsProvider:           isProviderType(w.Type),
		External:             w.External,
		Retained:             w.RetainOnDelete,
		Tainted:              w.Taint,
		Raw:                  raw,
	}
	r.SetOptional(entry.Optional{
		DeletedWith: c.strings.Keep(w.DeletedWith),
		ViewOf:      c.strings.Keep(w.ViewOf),
		ReplaceWith: c.strings.KeepAll(w.ReplaceWith),
		Aliases:     c.strings.KeepAll(w.Aliases),
		InitError:   strings.Clone(strings.Join(w.InitErrors, "\n")),
		Features:    w.features(),
	})
	return r
}

// checksum is 0 for a time that is absent.
func checksum(time string) uint32 {
	if time == "" {
		return 0
	}
	return uint32(xxh3.HashString(time))
}

// keptProvider is a reference as it was written and as it was parsed.
type keptProvider struct {
	text   string
	parsed *entry.Provider
}

func (c *reader) provider(reference string) *entry.Provider {
	if reference == "" {
		return nil
	}
	if reference != c.lastProvider.text {
		text, hash := c.strings.Keep(reference), xxh3.HashString(reference)
		parsed, ok := c.shared.providers.Load(hash)
		if !ok {
			parsed = parseProvider(text)
			c.shared.providers.Store(hash, parsed)
		}
		c.lastProvider = keptProvider{text, parsed}
	}
	return c.lastProvider.parsed
}

// propertyDependencies decodes each distinct text once: it is the slowest part
// of a resource, and the same in its base, its begin and its end.
func (c *reader) propertyDependencies(text json.RawMessage) []entry.PropertyDependency {
	if len(text) == 0 {
		return nil
	}
	hash := xxh3.Hash(text)
	if flat, ok := c.shared.byProperty.Load(hash); ok {
		return flat
	}
	clear(c.byProperty)
	if json.UnmarshalOf(text, &c.byProperty, json.DecodeNoCopyString()) != nil {
		c.malformed = true
		return nil
	}
	flat := c.flatten(c.byProperty)
	c.shared.byProperty.Store(hash, flat)
	return flat
}

func (c *reader) flatten(byProperty map[string][]string) (flat []entry.PropertyDependency) {
	flat = slices.Grow(flat, len(byProperty))
	for property, urns := range byProperty {
		property = c.strings.Keep(property)
		if len(urns) == 0 {
			flat = append(flat, entry.PropertyDependency{Property: property})
		}
		for _, urn := range urns {
			flat = append(flat, entry.PropertyDependency{Property: property, URN: c.strings.Keep(urn)})
		}
	}
	slices.SortStableFunc(flat, func(a, b entry.PropertyDependency) int { return cmp.Compare(a.Property, b.Property) })
	return flat
}
