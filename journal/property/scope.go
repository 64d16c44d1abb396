package property

import (
	"regexp"
	"slices"
	"strings"
)

// scope is what a value's surroundings say about masking it.
type scope struct {
	secrets   *secretPaths
	suspicion suspicion
	// inKubernetesSecret is true anywhere in one, since providers repeat its data at other depths.
	inKubernetesSecret bool
	// inReference is true in a structure that only points to a credential, such as secretKeyRef.
	inReference bool
	// typeName is the resource's type. It is "" below the top of its properties.
	typeName string
	// record is set outside the properties of a record, and has the secrets of those properties.
	record *secretPaths
	// onlyNames is true where the keys of a record are names of properties.
	onlyNames bool
}

func propertyScope(secrets *secretPaths, typeName string) scope {
	return scope{secrets: secrets, typeName: typeName, inKubernetesSecret: secretType.MatchString(typeName)}
}

// inside returns the scope of the item at an index of parent.
func (s scope) inside(parent *Value, index int) scope {
	item := parent.item(index)
	if s.record != nil {
		return s.insideRecord(parent, item)
	}
	inner := s
	inner.secrets = s.secrets.at(item.key)
	if item.key != "properties" { // Azure wraps a resource's own properties in these.
		inner.typeName = ""
	}
	if parent.kind == list {
		if previous := parent.item(index - 1); previous.is(text) && !strings.HasPrefix(item.source, `"-`) {
			inner.suspicion = max(s.suspicion, suspectFlag(previous.scalar()))
		}
		return inner
	}
	if kind := parent.member("kind"); isSecretKind(kind.scalar()) {
		inner.inKubernetesSecret = true
	}
	inner.inReference = isReferenceKey(item.key)
	inner.suspicion = s.suspectMember(parent, item)
	if inner.inKubernetesSecret && isDataKey(item.key) {
		inner.suspicion = certain
	}
	return inner
}

func (s scope) insideRecord(parent, item *Value) scope {
	dialect := item.doc.dialect
	inner := s
	inner.secrets = s.secrets.at(item.key)
	if typeName := parent.member(dialect.TypeKey); typeName.is(text) {
		inner.typeName = typeName.scalar()
	}
	switch {
	case s.onlyNames:
	case slices.Contains(dialect.PropertyKeys, item.key):
		return propertyScope(s.record, inner.typeName)
	case slices.Contains(dialect.KeyringKeys, item.key):
		inner.secrets = &secretPaths{inside: map[string]*secretPaths{dialect.KeyringState: {here: true}}}
	case slices.Contains(dialect.NameKeys, item.key):
		inner.onlyNames = true
	case parent.kind == dictionary:
		inner.suspicion = suspect(item.key, unsuspected)
	}
	return inner
}

func (s scope) suspectMember(parent, item *Value) suspicion {
	level := suspect(item.key, s.suspicion)
	switch {
	case level == certain:
		return level
	case level == named && (s.inReference || namesASecret(parent, item)):
		return hinted
	case isPayloadKey(item.key) && suspectType(s.typeName) >= named:
		return certain
	case item.key == "certificate" && item.hasItems() && vaultCertificateType.MatchString(s.typeName):
		return named // What is imported into a vault has the private key in it.
	case isValueKey(item.key) || item.key == "result":
		return max(level, suspectPair(parent, item), suspectType(s.typeName))
	case item.key == "key" || item.key == "keyString" || item.key == "key_string":
		return max(level, min(hinted, suspectType(s.typeName)))
	default:
		return level
	}
}

// vaultCertificateType matches azure:keyvault/certificate:Certificate and azurerm_key_vault_certificate.
var vaultCertificateType = regexp.MustCompile(`(?i)key_?vault\S*certificate$`)

// isPayloadKey is true of the members in which a stored secret, such as Vault's or Docker's, holds its values.
func isPayloadKey(key string) bool {
	return slices.Contains([]string{"data", "dataJson", "dataJsonWo", "data_json", "data_json_wo"}, key)
}

func isReferenceKey(key string) bool {
	return hasSuffixFold(key, "ref") || hasSuffixFold(key, "selector")
}

// namesASecret is true of a member that says which stored secret to use, going by the members beside it.
func namesASecret(parent, item *Value) bool {
	if item.key != "secret" && item.key != "secretKey" {
		return false
	}
	beside := []string{"version", "versions", "items", "remoteRef", "secretData", "secret_data"}
	return slices.ContainsFunc(beside, func(key string) bool { return parent.member(key) != nil })
}

// secrecyFlags are the keys, in lower case, of the booleans that declare the value beside them a secret.
var secrecyFlags = setOf("secret issecret is_secret sensitive secured masked")

// suspectPair judges a value by the name beside it, or by a type or a flag that says that it is stored as a secret.
func suspectPair(parent, value *Value) (level suspicion) {
	for _, other := range parent.first(mostFields) {
		switch {
		case other.source == "true" && secrecyFlags[strings.ToLower(other.key)]:
			level = max(level, password)
		case other == value || !other.is(text):
		case isNameKey(other.key):
			level = max(level, suspect(other.scalar(), unsuspected))
		case strings.EqualFold(other.key, "type") && strings.EqualFold(other.scalar(), "SecureString"):
			return certain
		}
	}
	return level
}

// suspectType judges the value of a resource that is a credential, such as a generated password or an API key.
func suspectType(typeName string) suspicion {
	// The slash in a type's module would make it look like an annotation.
	if level := suspect(typeName[strings.LastIndexByte(typeName, '/')+1:], unsuspected); level >= named {
		return level
	}
	return unsuspected
}

// hides reports whether v as a whole is taken for a credential. A document is judged by what is in it.
func (s scope) hides(v *Value) bool {
	switch {
	case v.hasItems() || s.suspicion == unsuspected || v.isUnknown() || v.source == "null":
		return false
	case s.suspicion == hinted && v.embedded() != nil:
		return false
	default:
		return s.suspicion.hides(v.scalar())
	}
}

// joined returns the scope that masks whatever either does, for two versions of one item.
func (s scope) joined(other scope) scope {
	s.suspicion = max(s.suspicion, other.suspicion)
	s.inKubernetesSecret = s.inKubernetesSecret || other.inKubernetesSecret
	return s
}
