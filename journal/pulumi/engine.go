// Package pulumi reads what Pulumi writes: its journal, the 2023 draft of that
// journal, its event log, the JSON of a preview, and its stack exports and checkpoints. It also holds
// Pulumi's names, secrets, integrity rules and advice, and writes its states.
package pulumi

import (
	"stacktail/journal/entry"
	"stacktail/journal/property"
)

// Engine is Pulumi, as an [entry.Engine].
type Engine struct{}

// The formats.
var (
	stateFormat    = &entry.Format{Name: "state", Engine: Engine{}, Rules: rules{}, Exact: true}
	shippingFormat = &entry.Format{
		Name: "journal", Engine: Engine{}, Rules: rules{},
		FirstSequence: 1, Exact: true, UnnamedSteps: true, DeletesLast: true,
	}
	draftFormat = &entry.Format{
		Name: "draft journal", Engine: Engine{}, Rules: rules{of2023: true},
		FirstSequence: 1, FirstIndex: 1, Exact: true, DeletesLast: true,
	}
	eventFormat = &entry.Format{
		Name: "event log", Engine: Engine{}, Rules: rules{},
		Narrated: true, SkipsNumbers: true, MayBeUnnumbered: true, DeletesLast: true, ReportsSkippedCreates: true,
	}
	digestFormat = &entry.Format{Name: "preview", Engine: Engine{}, Rules: rules{}, Narrated: true, DeletesLast: true}
)

var terms = &entry.Terms{
	ID: "pulumi", Title: "Pulumi", Preview: "preview", Update: "update", UpdateCommand: "up",
	URN: "URN", OldCopy: "old copy", OldCopies: "old copies", Renamed: "renamed",
	LastLabel: "Duration",
	Inputs:    "a Pulumi journal, event log or stack export",
}

// unknownValue stands for a value that is not known until the deployment.
const unknownValue = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"

var dialect = &property.Dialect{
	SecretKey: "4dabf18193072939515e22adb298388d", SecretSignature: "1b47061264138c4ac30d75fd1eb44270",
	PlaintextKey: "plaintext", CiphertextKey: "ciphertext", Unknown: unknownValue,
	PropertyKeys: []string{"inputs", "outputs"}, TypeKey: "type",
	KeyringKeys: []string{"secretsProvider", "secrets_providers", "secrets"}, KeyringState: "state",
	NameKeys:     []string{"propertyDependencies", "detailedDiff"},
	IdentityKeys: []string{"urn", "resourceUrn", "type", "parent", "provider", "op", "severity"},
}

// Terms are Pulumi's words.
func (Engine) Terms() *entry.Terms { return terms }

// StateFormat is that of a stack export.
func (Engine) StateFormat() *entry.Format { return stateFormat }

// Dialect is how Pulumi marks secrets and unknown values.
func (Engine) Dialect() *property.Dialect { return dialect }
