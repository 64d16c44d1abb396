package pulumi

import (
	"bytes"
	"cmp"
	"slices"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"

	"stacktail/journal/entry"
	"stacktail/journal/internal/intern"
	"stacktail/journal/internal/object"
)

// dependencyDecoder decodes the lists of one resource after another in the same memory.
type dependencyDecoder struct {
	urns       []string
	byProperty []entry.PropertyDependency
	// tokens takes each text as the next value of one stream. It is nil at first, and after an error.
	tokens *jsontext.Decoder
	text   bytes.Reader
}

func (d *dependencyDecoder) decode(r *entry.Resource, w *wireResource, strings *intern.Strings) error {
	if len(w.Dependencies) > 0 {
		if err := d.decodeURNs(w.Dependencies); err != nil {
			return err
		}
		r.Dependencies = strings.KeepAll(d.urns)
	}
	if len(w.PropertyDependencies) > 0 {
		if err := d.decodeByProperty(w.PropertyDependencies, strings); err != nil {
			d.tokens = nil
			return err
		}
		r.PropertyDependencies = append(r.PropertyDependencies, d.byProperty...)
	}
	return nil
}

func (d *dependencyDecoder) decodeURNs(list []byte) error {
	clear(d.urns) // A null item would leave the string that was there.
	return json.UnmarshalOf(list, &d.urns, json.DecodeNoCopyString())
}

func (d *dependencyDecoder) decodeByProperty(text []byte, strings *intern.Strings) error {
	if d.tokens == nil {
		d.tokens = object.NewTokens(&d.text)
	}
	d.text.Reset(text)
	d.byProperty = d.byProperty[:0]
	err := object.EachMember(d.tokens, func(name string) error {
		property := strings.Keep(name)
		list, err := d.tokens.ReadValue()
		if err := cmp.Or(err, d.decodeURNs(list)); err != nil {
			return err
		}
		if len(d.urns) == 0 {
			d.byProperty = append(d.byProperty, entry.PropertyDependency{Property: property})
		}
		for _, urn := range d.urns {
			d.byProperty = append(d.byProperty, entry.PropertyDependency{Property: property, URN: strings.Keep(urn)})
		}
		return nil
	})
	slices.SortStableFunc(d.byProperty, func(a, b entry.PropertyDependency) int {
		return cmp.Compare(a.Property, b.Property)
	})
	return err
}
