package property

// Dialect is how one engine marks values inside JSON.
type Dialect struct {
	// A secret is an object whose member SecretKey is the string SecretSignature.
	SecretKey, SecretSignature string
	// PlaintextKey is the member in which a secret may hold its value, as JSON text.
	// CiphertextKey is the one that stands in for it in a blinded secret.
	PlaintextKey, CiphertextKey string
	// Unknown is the string that stands for a value that is not known until the deployment.
	Unknown string

	// PropertyKeys are the members of a record that hold a resource's properties.
	// TypeKey is the member beside them that holds the resource's type.
	PropertyKeys []string
	TypeKey      string
	// KeyringKeys are the members of a record whose own member KeyringState holds a salt or an encrypted key.
	KeyringKeys  []string
	KeyringState string
	// NameKeys are the members of a record whose keys are names of properties, with no values.
	NameKeys []string
}

// Parse returns nil unless source is one JSON value.
func (*Dialect) Parse(source []byte) *Value { return Parse(source) }
