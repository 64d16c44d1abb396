package journal

import (
	"bytes"
	"maps"
	"reflect"
	"slices"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
)

// identity is what lasts through a resource's updates and renames.
type identity struct {
	id      string
	created uint32
	// resourceType stands in where the time of creation is not known.
	resourceType string
}

func identityOf(r *entry.Resource) identity {
	if r.Created == 0 {
		return identity{id: r.ID, resourceType: r.Type}
	}
	return identity{id: r.ID, created: r.Created}
}

// pairing gives for each resource of a state what it was in the state before, if it was there.
type pairing map[*entry.Resource]*entry.Resource

func pairResources(before, after []*entry.Resource) pairing {
	former := make(pairing, len(after))
	unpaired := groupByURN(before)
	// Each test takes what the earlier ones left. Old copies come first, as a replacement may have the same ID.
	for _, isSame := range []func(old, r *entry.Resource) bool{
		func(old, r *entry.Resource) bool { return isSameInstance(old, r) && old.Delete && r.Delete },
		func(old, r *entry.Resource) bool { return isSameInstance(old, r) && r.Delete },
		func(old, r *entry.Resource) bool { return isSameInstance(old, r) && !old.Delete },
		// A refresh may find a new ID.
		func(old, r *entry.Resource) bool {
			return r.Created != 0 && old.Created == r.Created && old.Modified != r.Modified && old.Delete == r.Delete
		},
	} {
		for _, r := range after {
			if former[r] != nil {
				continue
			}
			i := slices.IndexFunc(unpaired[r.URN], func(old *entry.Resource) bool { return isSame(old, r) })
			if i >= 0 {
				former[r] = unpaired[r.URN][i]
				unpaired[r.URN] = slices.Delete(unpaired[r.URN], i, i+1)
			}
		}
	}
	pairRenamed(unpaired, after, former)
	return former
}

func isSameInstance(old, r *entry.Resource) bool {
	return old.ID == r.ID && (old.Created == r.Created || old.Created == 0 || r.Created == 0)
}

// pairRenamed pairs what vanished under one URN and appeared under another, if nothing else is like it.
func pairRenamed(unpaired map[string][]*entry.Resource, after []*entry.Resource, former pairing) {
	vanished, appeared := map[identity][]*entry.Resource{}, map[identity][]*entry.Resource{}
	for _, olds := range unpaired {
		for _, old := range olds {
			vanished[identityOf(old)] = append(vanished[identityOf(old)], old)
		}
	}
	for _, r := range after {
		if former[r] == nil {
			appeared[identityOf(r)] = append(appeared[identityOf(r)], r)
		}
	}
	for key, news := range appeared {
		olds := vanished[key]
		if len(olds) == 1 && len(news) == 1 && (key.id != "" || key.created != 0) && olds[0].URN != news[0].URN {
			former[news[0]] = olds[0]
		}
	}
}

// renamedFrom returns r with the alias that a saved state forgets. old may be nil.
func renamedFrom(old, r *entry.Resource) *entry.Resource {
	if old == nil || old.URN == r.URN {
		return r
	}
	renamed := *r
	renamed.SetAliases(old.URN)
	return &renamed
}

// wasChanged reports whether the resource itself differs. States from before
// engines noted that tell only by their inputs, which a reader may not have kept.
func wasChanged(engine entry.Engine, old, r *entry.Resource) (changed, known bool) {
	if old.Modified != 0 || r.Modified != 0 {
		return old.Modified != r.Modified, true
	}
	oldInputs, _, oldErr := engine.Properties(old)
	inputs, _, err := engine.Properties(r)
	known = oldErr == nil && err == nil
	if !known || bytes.Equal(oldInputs, inputs) {
		return false, known
	}
	return !reflect.DeepEqual(substanceOf(oldInputs), substanceOf(inputs)), true
}

// substanceOf decodes JSON without its empty members, which a provider writes now one way and now another.
func substanceOf(text []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // A resource may have no inputs.
	return withoutEmpty(value)
}

// withoutEmpty returns nil for a value that is empty.
func withoutEmpty(value any) any {
	switch v := value.(type) {
	case map[string]any:
		for name, member := range v {
			v[name] = withoutEmpty(member)
		}
		maps.DeleteFunc(v, func(_ string, member any) bool { return member == nil })
		if len(v) == 0 {
			return nil
		}
	case []any:
		for i, element := range v {
			v[i] = withoutEmpty(element)
		}
		if len(v) == 0 {
			return nil
		}
	case string:
		if v == "" {
			return nil
		}
	}
	return value
}

// wasAmended reports whether a resource that no provider has changed needs to be shown anew.
func wasAmended(old, r *entry.Resource) bool {
	sameReferences := old.Parent == r.Parent && old.Provider.String() == r.Provider.String() &&
		slices.Equal(old.Dependencies, r.Dependencies) && slices.Equal(old.PropertyDependencies, r.PropertyDependencies)
	// Nothing but its length shows that a component has new outputs.
	return !sameReferences || old.Retained != r.Retained || !r.Custom && old.Raw.Size() != r.Raw.Size()
}
