package pulumi

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/internal/object"
	"stacktail/journal/internal/parallel"
	"stacktail/journal/plain"
)

const indent = "    "

// WriteState writes s in the form that `pulumi stack import` takes. Values
// are copied as they were written: unknown fields, numbers and secrets alike.
func (Engine) WriteState(w io.Writer, s *entry.Snapshot) error {
	document, err := skeleton(s)
	if err != nil {
		return err
	}
	// The resources are streamed into the place of their empty list.
	list := "\n" + strings.Repeat(indent, 2) + `"resources": [`
	cut := bytes.LastIndex(document, []byte(list+"]")) + len(list)
	out := bufio.NewWriterSize(w, 1<<20)
	if len(s.Resources) > 0 {
		_, _ = out.Write(document[:cut]) // Flush reports the first error.
		if err := writeResources(out, s.Resources); err != nil {
			return err
		}
		_, _ = out.WriteString("\n" + strings.Repeat(indent, 2))
		document = document[cut:]
	}
	_, _ = out.Write(append(document, '\n'))
	return out.Flush()
}

// skeleton returns the indented export with an empty list of resources.
func skeleton(s *entry.Snapshot) ([]byte, error) {
	x := metadataOf(s.Metadata)
	deployment := object.Object{{Name: "manifest", Value: x.manifestText()}}
	if len(x.secretsProviders) > 0 && string(x.secretsProviders) != "null" {
		deployment.Set("secrets_providers", x.secretsProviders)
	}
	if len(s.Resources) > 0 {
		deployment.Set("resources", []byte("[]"))
	}
	if err := setList(&deployment, "pending_operations", s.Pending, pendingText); err != nil {
		return nil, err
	}
	deployment = append(deployment, x.inner...)
	if err := setList(&deployment, "snippets", x.snippets, snippet.text); err != nil {
		return nil, err
	}
	if len(x.extensions) > 0 {
		var extensions object.Object
		for _, ref := range slices.Sorted(maps.Keys(x.extensions)) {
			extensions.Set(ref, x.extensions[ref])
		}
		deployment.Set("extensions", extensions.Text())
	}

	document := object.Object{{Name: "version", Value: []byte("3")}}
	if features := featuresOf(s, x); len(features) > 0 {
		document.Set("version", []byte("4"))
		document.Set("features", object.Encode(features))
	}
	document = append(document, x.outer...)
	document.Set("deployment", deployment.Text())
	var indented bytes.Buffer
	err := json.Indent(&indented, document.Text(), "", indent)
	return plain.JSON(indented.Bytes()), err
}

func setList[T entry.Pending | snippet](
	o *object.Object,
	name string,
	items []T,
	text func(T) ([]byte, error),
) (err error) {
	if len(items) == 0 {
		return nil
	}
	texts := make([][]byte, len(items))
	for i, item := range items {
		if texts[i], err = text(item); err != nil {
			return err
		}
	}
	o.Set(name, object.List(texts))
	return nil
}

func (x metadata) manifestText() []byte {
	manifest, err := object.Parse(x.manifest)
	if err != nil || len(manifest) == 0 {
		return []byte(`{"time":"0001-01-01T00:00:00Z","magic":"","version":""}`)
	}
	manifest.Set("magic", object.Encode(x.parsedManifest().rightMagic()))
	return manifest.Text()
}

func pendingText(p entry.Pending) ([]byte, error) {
	switch raw := p.Resource.Raw; raw.Part {
	case operationResource:
		return textOf(raw.At(entryOperation), nil)
	case pendingResource:
		return raw.Record(nil)
	default:
		resource, err := textOf(raw, nil)
		return object.Object{{Name: "resource", Value: resource}, {Name: "type", Value: object.Encode(p.Type)}}.Text(), err
	}
}

func (s snippet) text() ([]byte, error) {
	members, err := object.Parse(s.raw)
	object.Put(&members, "references", s.References, len(s.References) > 0)
	return members.Text(), err
}

// exportShare is the resources that one goroutine formats.
type exportShare struct {
	resources []*entry.Resource
	// first is true if no resource comes before them.
	first bool
	text  bytes.Buffer
	err   error
}

func writeResources(out io.Writer, resources []*entry.Resource) (err error) {
	const shareBytes = 128 << 10
	pipeline := parallel.Pipeline[exportShare]{
		New:  func() *exportShare { return new(exportShare) },
		Work: func(s *exportShare) { s.err = s.format() },
		Take: func(s *exportShare) {
			err = cmp.Or(err, s.err)
			if err == nil {
				_, err = out.Write(plain.JSON(s.text.Bytes()))
			}
		},
	}
	for next := 0; ; {
		share, start := pipeline.Next(), next
		for size := 0; next < len(resources) && size < shareBytes; next++ {
			size += resources[next].Raw.Size() + 1
		}
		share.resources, share.first = resources[start:next], start == 0
		if next == len(resources) || err != nil {
			pipeline.Finish(share)
			return err
		}
		pipeline.Start(share)
	}
}

func (s *exportShare) format() error {
	s.text.Reset()
	margin := strings.Repeat(indent, 3)
	scratch := make([]byte, 0, 16<<10)
	for i, r := range s.resources {
		text, err := resourceText(r, scratch)
		if err != nil {
			return err
		}
		if i > 0 || !s.first {
			s.text.WriteByte(',')
		}
		s.text.WriteString("\n" + margin)
		if err := json.Indent(&s.text, text, margin, indent); err != nil {
			return err
		}
	}
	return nil
}

// resourceText returns the resource's JSON with any edits applied.
func resourceText(r *entry.Resource, scratch []byte) ([]byte, error) {
	text, err := textOf(r.Raw, scratch)
	if err != nil || !r.Edited {
		return text, err
	}
	o, err := object.Parse(text)
	if err != nil {
		return nil, err
	}
	optional := r.Optional()
	byProperty := map[string][]string{}
	for _, d := range r.PropertyDependencies {
		if d.URN == "" {
			byProperty[d.Property] = []string{}
		} else {
			byProperty[d.Property] = append(byProperty[d.Property], d.URN)
		}
	}
	object.Put(&o, "urn", r.URN, true)
	object.Put(&o, "delete", r.Delete, r.Delete)
	object.Put(&o, "pendingReplacement", r.PendingReplacement, r.PendingReplacement)
	object.Put(&o, "parent", r.Parent, r.Parent != "")
	object.Put(&o, "provider", r.Provider.String(), r.Provider != nil)
	object.Put(&o, "deletedWith", optional.DeletedWith, optional.DeletedWith != "")
	object.Put(&o, "viewOf", optional.ViewOf, optional.ViewOf != "")
	object.Put(&o, "dependencies", r.Dependencies, len(r.Dependencies) > 0)
	object.Put(&o, "propertyDependencies", byProperty, len(byProperty) > 0)
	object.Put(&o, "replaceWith", optional.ReplaceWith, len(optional.ReplaceWith) > 0)
	o.Remove("aliases")
	if optional.OutputsFrom != nil {
		_, outputs, err := Engine{}.Properties(optional.OutputsFrom)
		if err != nil {
			return nil, err
		}
		o.Remove("outputs")
		if len(outputs) > 0 {
			o.Set("outputs", outputs)
		}
	}
	return o.Text(), nil
}
