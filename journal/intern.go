package journal

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	json "github.com/goccy/go-json"
	"github.com/zeebo/xxh3"
)

// pool keeps one copy of the values that recur, for all of a [Decoder]'s
// goroutines. It is sharded so that they seldom wait for each other.
type pool [16]struct {
	mu      sync.Mutex
	strings map[uint64]string
	// byProperty is keyed by the hash of the JSON that it was read from.
	byProperty map[xxh3.Uint128][]PropertyDependency
	_          [64]byte // Shards on one cache line would wait for each other after all.
}

// converter turns wire values into entries. Each goroutine has its own.
type converter struct {
	spool *Spool
	pool  *pool
	// recent spares the pool the strings that nearly every resource has.
	recent [256]string
	// malformed is set when a part that is decoded late turns out to be.
	malformed bool

	// These are used again for each record.
	wire                    wireRecord
	operation               wireOperation
	state, operated, listed wireResource
	byProperty              map[string][]string
}

func (c *converter) intern(s string) string {
	if s == "" {
		return ""
	}
	hash := xxh3.HashString(s)
	recent := &c.recent[hash%uint64(len(c.recent))]
	if *recent == s {
		return *recent
	}
	shard := &c.pool[hash>>32%uint64(len(c.pool))]
	shard.mu.Lock()
	defer shard.mu.Unlock()
	if *recent = shard.strings[hash]; *recent != s {
		if *recent = strings.Clone(s); shard.strings == nil {
			shard.strings = map[uint64]string{}
		}
		shard.strings[hash] = *recent
	}
	return *recent
}

func (c *converter) internAll(list []string) []string {
	if len(list) == 0 {
		return nil
	}
	kept := make([]string, len(list))
	for i, s := range list {
		kept[i] = c.intern(s)
	}
	return kept
}

// propertyDependencies decodes each distinct text once: it is the slowest part
// of a resource, and the same in its base, its begin and its end.
func (c *converter) propertyDependencies(text json.RawMessage) []PropertyDependency {
	if len(text) == 0 {
		return nil
	}
	hash := xxh3.Hash128(text)
	shard := &c.pool[hash.Lo%uint64(len(c.pool))]
	shard.mu.Lock()
	flat, ok := shard.byProperty[hash]
	shard.mu.Unlock()
	if ok {
		return flat
	}
	clear(c.byProperty)
	if json.UnmarshalOf(text, &c.byProperty, json.DecodeNoCopyString()) != nil {
		c.malformed = true
		return nil
	}
	flat = c.flatten(c.byProperty)
	shard.mu.Lock()
	defer shard.mu.Unlock()
	if shard.byProperty == nil {
		shard.byProperty = map[xxh3.Uint128][]PropertyDependency{}
	}
	shard.byProperty[hash] = flat
	return flat
}

func (c *converter) flatten(byProperty map[string][]string) (flat []PropertyDependency) {
	flat = slices.Grow(flat, len(byProperty))
	for property, urns := range byProperty {
		property = c.intern(property)
		if len(urns) == 0 {
			flat = append(flat, PropertyDependency{Property: property})
		}
		for _, urn := range urns {
			flat = append(flat, PropertyDependency{property, c.intern(urn)})
		}
	}
	slices.SortStableFunc(flat, func(a, b PropertyDependency) int { return cmp.Compare(a.Property, b.Property) })
	return flat
}
