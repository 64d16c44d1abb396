package journal

import (
	"bufio"
	"bytes"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"

	json "github.com/goccy/go-json"
	"golang.org/x/sync/errgroup"

	"stacktail/journal/plain"
)

const indent = "    "

// WriteExport writes s in the form that `pulumi stack import` takes. Values
// are copied as they were written: unknown fields, numbers and secrets alike.
func WriteExport(w io.Writer, s *Snapshot) error {
	document, err := skeleton(s)
	if err != nil {
		return err
	}
	// The resources are streamed into the place of their empty list.
	list := "\n" + strings.Repeat(indent, 2) + `"resources": [`
	cut := bytes.LastIndex(document, []byte(list+"]")) + len(list)
	out := bufio.NewWriterSize(w, readSize)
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
func skeleton(s *Snapshot) ([]byte, error) {
	x := s.Extras
	deployment := object{{"manifest", x.manifestText()}}
	if len(x.secretsProviders) > 0 && string(x.secretsProviders) != "null" {
		deployment.set("secrets_providers", x.secretsProviders)
	}
	if len(s.Resources) > 0 {
		deployment.set("resources", []byte("[]"))
	}
	if err := setList(&deployment, "pending_operations", s.Pending, Pending.text); err != nil {
		return nil, err
	}
	deployment = append(deployment, x.inner...)
	if err := setList(&deployment, "snippets", x.Snippets, Snippet.text); err != nil {
		return nil, err
	}
	if len(x.extensions) > 0 {
		var extensions object
		for _, ref := range slices.Sorted(maps.Keys(x.extensions)) {
			extensions = append(extensions, member{ref, x.extensions[ref]})
		}
		deployment.set("extensions", extensions.text())
	}

	document := object{{"version", []byte("3")}}
	if features := featuresOf(s); len(features) > 0 {
		document = object{{"version", []byte("4")}, {"features", encode(features)}}
	}
	document = append(append(document, x.outer...), member{"deployment", deployment.text()})
	var indented bytes.Buffer
	err := json.Indent(&indented, document.text(), "", indent)
	return plain.JSON(indented.Bytes()), err
}

func setList[T Pending | Snippet](o *object, name string, items []T, text func(T) ([]byte, error)) (err error) {
	if len(items) == 0 {
		return nil
	}
	texts := make([][]byte, len(items))
	for i, item := range items {
		if texts[i], err = text(item); err != nil {
			return err
		}
	}
	o.set(name, slices.Concat([]byte("["), bytes.Join(texts, []byte(",")), []byte("]")))
	return nil
}

func (x Extras) manifestText() []byte {
	manifest, err := parseObject(x.manifest)
	if err != nil || len(manifest) == 0 {
		return []byte(`{"time":"0001-01-01T00:00:00Z","magic":"","version":""}`)
	}
	manifest.set("magic", encode(x.parsedManifest().rightMagic()))
	return manifest.text()
}

func (p Pending) text() ([]byte, error) {
	switch raw := p.Resource.raw; raw.part {
	case operationResource:
		return raw.at(entryOperation).bytes()
	case pendingResource:
		return raw.at(wholeRecord).bytes()
	default:
		resource, err := raw.bytes()
		return object{{"resource", resource}, {"type", encode(p.Type)}}.text(), err
	}
}

func (s Snippet) text() ([]byte, error) {
	members, err := parseObject(s.raw)
	put(&members, "references", s.References, len(s.References) > 0)
	return members.text(), err
}

// writeResources formats a share of the resources on each core, a round at a time.
func writeResources(out io.Writer, resources []*Resource) error {
	const shareBytes = 1 << 20
	shares := make([]bytes.Buffer, runtime.GOMAXPROCS(0))
	for next := 0; next < len(resources); {
		var round errgroup.Group
		for i := range shares {
			first := next
			for size := 0; next < len(resources) && size < shareBytes; next++ {
				size += int(resources[next].raw.size) + 1
			}
			share := resources[first:next]
			round.Go(func() error { return formatResources(&shares[i], share, first == 0) })
		}
		if err := round.Wait(); err != nil {
			return err
		}
		for i := range shares {
			if _, err := out.Write(plain.JSON(shares[i].Bytes())); err != nil {
				return err
			}
		}
	}
	return nil
}

func formatResources(out *bytes.Buffer, resources []*Resource, first bool) error {
	out.Reset()
	margin := strings.Repeat(indent, 3)
	scratch := make([]byte, 0, 16<<10)
	for i, r := range resources {
		text, err := r.text(scratch)
		if err != nil {
			return err
		}
		if i > 0 || !first {
			out.WriteByte(',')
		}
		out.WriteString("\n" + margin)
		if err := json.Indent(out, text, margin, indent); err != nil {
			return err
		}
	}
	return nil
}

// text returns the resource's JSON with any edits applied.
func (r *Resource) text(scratch []byte) ([]byte, error) {
	text, err := r.raw.read(scratch)
	if err != nil || !r.Edited {
		return text, err
	}
	o, err := parseObject(text)
	if err != nil {
		return nil, err
	}
	byProperty := map[string][]string{}
	for _, d := range r.PropertyDependencies {
		if d.URN == "" {
			byProperty[d.Property] = []string{}
		} else {
			byProperty[d.Property] = append(byProperty[d.Property], d.URN)
		}
	}
	put(&o, "urn", r.URN, true)
	put(&o, "delete", r.Delete, r.Delete)
	put(&o, "pendingReplacement", r.PendingReplacement, r.PendingReplacement)
	put(&o, "parent", r.Parent, r.Parent != "")
	put(&o, "provider", r.Provider, r.Provider != "")
	put(&o, "deletedWith", r.DeletedWith, r.DeletedWith != "")
	put(&o, "viewOf", r.ViewOf, r.ViewOf != "")
	put(&o, "dependencies", r.Dependencies, len(r.Dependencies) > 0)
	put(&o, "propertyDependencies", byProperty, len(byProperty) > 0)
	put(&o, "replaceWith", r.ReplaceWith, len(r.ReplaceWith) > 0)
	o.remove("aliases")
	if r.outputsFrom() != nil {
		_, outputs, err := r.outputsFrom().properties()
		if err != nil {
			return nil, err
		}
		if o.remove("outputs"); len(outputs) > 0 {
			o.set("outputs", outputs)
		}
	}
	return o.text(), nil
}
