package property

var pulumi = Dialect{
	SecretKey:       "4dabf18193072939515e22adb298388d",
	SecretSignature: "1b47061264138c4ac30d75fd1eb44270",
	PlaintextKey:    "plaintext",
	CiphertextKey:   "ciphertext",
	Unknown:         "04da6b54-80e4-46f7-96ec-b56ff0331ba9",
	PropertyKeys:    []string{"inputs", "outputs"},
	TypeKey:         "type",
	KeyringKeys:     []string{"secretsProvider", "secrets_providers", "secrets"},
	KeyringState:    "state",
	NameKeys:        []string{"propertyDependencies", "detailedDiff"},
	IdentityKeys:    []string{"urn", "type", "parent", "provider", "op"},
}

// Parse is [Dialect.Parse] with Pulumi's marks.
func Parse(source []byte) *Value { return pulumi.Parse(source) }
