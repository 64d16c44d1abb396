package tofu

import (
	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/internal/parallel"
)

// stateObject is one object of a state, live or deposed, without its sensitive values.
type stateObject struct {
	resource *entry.Resource
	id       identity
	// blocks are its dependencies, which a state gives without any keys.
	blocks []string
}

// decodedObjects is what one element of a state's list of resources gives.
type decodedObjects struct {
	objects []stateObject
	secrets []string
	// provider is the address of the provider, whose registry tells the two tools apart.
	provider string
}

// wireShownObject is an object as `show -json` prints it, and as a recording holds it.
type wireShownObject struct {
	Address    string          `json:"address"`
	DeposedKey string          `json:"deposed_key,omitempty"`
	Tainted    bool            `json:"tainted,omitempty"`
	Provider   string          `json:"provider_name,omitempty"`
	DependsOn  []string        `json:"depends_on,omitempty"`
	Values     json.RawMessage `json:"values,omitempty"`
	Sensitive  json.RawMessage `json:"sensitive_values,omitempty"`
}

// conceal takes the sensitive values out of w.
func (w *wireShownObject) conceal(sensitive *mask) (id identity, secrets []string) {
	var c concealer
	written := w.Values
	w.Values, w.Sensitive = c.concealCopies(c.conceal(w.Values, nil, sensitive)), w.Sensitive[:0]
	return identityOf(written, w.Values), c.secrets
}

func (r *reader) shownObject(w *wireShownObject, sensitive *mask, into *decodedObjects) {
	id, secrets := w.conceal(sensitive)
	resource := newResource(w.Address, id.shown)
	resource.Delete, resource.Tainted, resource.LacksReferences = w.DeposedKey != "", w.Tainted, false
	resource.Raw = r.shared.keeper.Keep(w.Values)
	into.objects = append(into.objects, stateObject{resource, id, r.strings.KeepAll(w.DependsOn)})
	into.secrets, into.provider = append(into.secrets, secrets...), w.Provider
}

// newResource returns a resource of which only the address and the ID are known.
func newResource(address, id string) *entry.Resource {
	var names addresses
	return &entry.Resource{
		URN: address, ID: id, Type: names.Type(address), Parent: names.FolderOf(address),
		Custom: true, External: names.Role(address) == entry.Implicit, LacksReferences: true,
	}
}

func (r *reader) decodeShownObject(text []byte) (decoded decodedObjects, err error) {
	w := &r.shown
	*w = wireShownObject{Values: reused(w.Values), Sensitive: reused(w.Sensitive)}
	if json.Unmarshal(text, w) != nil || w.Address == "" {
		return decoded, entry.ErrMalformed
	}
	r.shownObject(w, parseMask(w.Sensitive), &decoded)
	return decoded, nil
}

// wireBlock is one resource of a state file, with all its instances.
type wireBlock struct {
	Module    string         `json:"module"`
	Mode      string         `json:"mode"`
	Type      string         `json:"type"`
	Name      string         `json:"name"`
	Provider  string         `json:"provider"`
	Instances []wireInstance `json:"instances"`
}

type wireInstance struct {
	Key          json.RawMessage  `json:"index_key"`
	Deposed      string           `json:"deposed"`
	Status       string           `json:"status"`
	Attributes   json.RawMessage  `json:"attributes"`
	Sensitive    [][]wirePathStep `json:"sensitive_attributes"`
	Dependencies []string         `json:"dependencies"`
}

// emptied keeps the memory of the instances, which are decoded into even beyond the length of their list.
func (w *wireBlock) emptied() *wireBlock {
	for i, instance := range w.Instances {
		w.Instances[i] = wireInstance{Attributes: reused(instance.Attributes)}
	}
	*w = wireBlock{Instances: w.Instances[:0]}
	return w
}

func (r *reader) decodeBlock(text []byte) (decoded decodedObjects, err error) {
	w := r.block.emptied()
	if json.Unmarshal(text, w) != nil {
		*w = wireBlock{}
		return decoded, entry.ErrMalformed
	}
	block := w.Type + "." + w.Name
	if w.Mode != "managed" {
		block = w.Mode + "." + block
	}
	if w.Module != "" {
		block = w.Module + "." + block
	}
	for _, instance := range w.Instances {
		shown := wireShownObject{
			Address: block + formatKey(instance.Key), DeposedKey: instance.Deposed, Tainted: instance.Status == "tainted",
			Provider: w.Provider, DependsOn: instance.Dependencies, Values: instance.Attributes,
		}
		if len(instance.Sensitive) > 0 {
			shown.Values = unwrapDynamic(shown.Values) // The paths skip the wrappers.
		}
		r.shownObject(&shown, maskOfPaths(instance.Sensitive), &decoded)
	}
	return decoded, nil
}

// stateContents collects the objects of one state.
type stateContents struct {
	reader *reader
	decodedObjects
}

func (s *stateContents) readList(stream entry.Stream, decode func(*reader, []byte) (decodedObjects, error)) error {
	newDecoder := func() func([]byte) (decodedObjects, error) {
		r := s.reader.shared.newReader()
		return func(text []byte) (decodedObjects, error) { return decode(r, text) }
	}
	err := parallel.DecodeElements(stream, newDecoder, func(some decodedObjects) {
		s.objects, s.secrets = append(s.objects, some.objects...), append(s.secrets, some.secrets...)
		s.provider = preferTelling(s.provider, some.provider)
	})
	if err == nil && len(s.objects) > entry.MaxResources {
		return entry.ErrTooManyResources
	}
	return err
}

// readValues reads the member "values" of what `show -json` prints.
func (s *stateContents) readValues(stream entry.Stream) error {
	return stream.Members(func(name string) error {
		switch name {
		case "root_module":
			return s.readModule(stream)
		case "outputs":
			outputs, err := stream.Value()
			s.secrets = append(s.secrets, sensitiveOutputs(outputs)...)
			return err
		default:
			return stream.Skip()
		}
	})
}

func (s *stateContents) readModule(stream entry.Stream) error {
	return stream.Members(func(name string) error {
		switch name {
		case "resources":
			return s.readList(stream, (*reader).decodeShownObject)
		case "child_modules":
			return stream.Elements(func(int) error { return s.readModule(stream) })
		default:
			return stream.Skip()
		}
	})
}
