package property

import "unsafe"

// Dialect is how one engine marks values inside JSON. A mark that is left empty is one that the engine lacks.
type Dialect struct {
	// A secret is an object whose member SecretKey is the string SecretSignature.
	SecretKey, SecretSignature string
	// PlaintextKey is the member in which a secret may hold its value, as JSON text.
	// CiphertextKey is the one that stands in for it in a blinded secret.
	PlaintextKey, CiphertextKey string
	// SecretsCompare is true if two secrets are written differently only when their values differ.
	SecretsCompare bool
	// Unknown is the string that stands for a value that is not known until the deployment.
	Unknown string

	// PropertyKeys are the members of a record that hold a resource's properties.
	// TypeKey is the member beside or above them that holds the resource's type.
	PropertyKeys []string
	TypeKey      string
	// KeyringKeys are the members of a record whose own member KeyringState holds a salt or an encrypted key.
	KeyringKeys  []string
	KeyringState string
	// NameKeys are the members of a record whose keys are names of properties, with no values.
	NameKeys []string
	// IdentityKeys are the members of a record, outside its properties, that a replay needs as they are.
	// [Value.BlindedWith] strikes nothing out of them.
	IdentityKeys []string
}

// Parse returns nil unless source has the structure of one JSON value. The value keeps no reference to source.
func (d *Dialect) Parse(source []byte) *Value { return d.parse(string(source)) }

// Adopt is [Dialect.Parse] for a source that will never be changed again, which spares a copy of it.
func (d *Dialect) Adopt(source []byte) *Value { return d.parse(frozen(source)) }

// frozen returns bytes that will never change as a string. For a resource of 7 MB, each copy takes a third of a frame.
func frozen(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

func (d *Dialect) parse(source string) *Value {
	doc := &document{dialect: d, source: source}
	start := doc.skipSpace(0)
	end := doc.endOfValue(start, 0)
	if end == malformed || doc.skipSpace(end) < len(source) {
		return nil
	}
	return doc.value(start, end)
}
