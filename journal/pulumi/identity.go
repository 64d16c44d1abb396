package pulumi

import (
	"encoding/binary"
	"strings"

	"github.com/zeebo/xxh3"

	"stacktail/journal/entry"
)

// identify gives r the names and references of w. They are the slowest part of a resource, and are
// mostly the same in its base, its begin and its end, so each distinct set is decoded and kept once.
func (c *reader) identify(r *entry.Resource, w *wireResource) {
	c.identity = c.identity[:0]
	for _, name := range []string{w.URN, w.ID, w.Type, w.Parent, w.Provider} {
		c.identity = append(binary.AppendUvarint(c.identity, uint64(len(name))), name...)
	}
	c.identity = append(append(append(c.identity, w.Dependencies...), ','), w.PropertyDependencies...)
	hash := xxh3.Hash(c.identity)
	if known, ok := c.shared.identities.Load(hash); ok {
		r.URN, r.ID, r.Type, r.Parent, r.Provider = known.URN, known.ID, known.Type, known.Parent, known.Provider
		r.Dependencies, r.PropertyDependencies = known.Dependencies, known.PropertyDependencies
		return
	}
	r.URN, r.ID, r.Type = c.strings.Keep(w.URN), strings.Clone(w.ID), c.strings.Keep(w.Type)
	r.Parent, r.Provider = c.strings.Keep(w.Parent), c.provider(w.Provider)
	if c.dependencies.decode(r, w, &c.strings) != nil {
		c.malformed = true
		return
	}
	c.shared.identities.Store(hash, r)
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
