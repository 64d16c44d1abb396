package pulumi

import (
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
	Dependencies         json.RawMessage     `json:"dependencies"`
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

// noResource stands in where an operation lacks its resource. It is never changed.
var noResource wireResource

// emptied keeps the memory of the lists that most resources have.
func (w *wireResource) emptied() *wireResource {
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
		Modified:           checksum(w.Modified),
		Created:            checksum(w.Created),
		Custom:             w.Custom,
		Delete:             w.Delete,
		PendingReplacement: w.PendingReplacement,
		IsProvider:         isProviderType(w.Type),
		External:           w.External,
		Retained:           w.RetainOnDelete,
		Tainted:            w.Taint,
		Raw:                raw,
	}
	c.identify(r, w)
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
