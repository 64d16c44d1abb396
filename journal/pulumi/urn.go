package pulumi

import (
	"strings"

	"stacktail/journal/entry"
)

const (
	// stackType is the type of the resource at the root of every stack.
	stackType      = "pulumi:pulumi:Stack"
	providerPrefix = "pulumi:providers:"
	urnPrefix      = "urn:pulumi:"
)

// urnParts is a resource's URN taken apart.
type urnParts struct {
	stack, project string
	// qualifiedType is the types of the ancestors and the resource, joined by "$".
	qualifiedType string
	name          string
}

// parseURN takes urn apart. If it is malformed, all of it is the name.
func parseURN(urn string) (parts urnParts, ok bool) {
	rest, prefixed := strings.CutPrefix(urn, urnPrefix)
	parts.stack, rest, _ = strings.Cut(rest, "::")
	parts.project, rest, _ = strings.Cut(rest, "::")
	parts.qualifiedType, parts.name, ok = strings.Cut(rest, "::")
	if !prefixed || !ok {
		return urnParts{name: urn}, false
	}
	return parts, true
}

func (u urnParts) ownType() string {
	return u.qualifiedType[strings.LastIndexByte(u.qualifiedType, '$')+1:]
}

func (u urnParts) String() string {
	return urnPrefix + u.stack + "::" + u.project + "::" + u.qualifiedType + "::" + u.name
}

// ShortName is the last part of a URN.
func (Engine) ShortName(urn string) string {
	parts, _ := parseURN(urn)
	return parts.name
}

// QualifiedName is the name with the types of the resource and its ancestors.
func (Engine) QualifiedName(urn string) string {
	parts, _ := parseURN(urn)
	return parts.qualifiedType + "::" + parts.name
}

// Type is the resource's own type.
func (Engine) Type(urn string) string {
	parts, _ := parseURN(urn)
	return parts.ownType()
}

// ShortType is "aws:s3:Bucket" for "aws:s3/bucket:Bucket".
func (e Engine) ShortType(urn string) string {
	full := e.Type(urn)
	slash, colon := strings.LastIndexByte(full, '/'), strings.LastIndexByte(full, ':')
	if slash < 0 || colon < slash || !strings.EqualFold(full[slash+1:colon], full[colon+1:]) {
		return full
	}
	return full[:slash] + full[colon:]
}

// Role tells the stack's own resource and the default providers from the rest.
func (Engine) Role(urn string) entry.Role {
	switch parts, _ := parseURN(urn); {
	case parts.qualifiedType == stackType:
		return entry.Root
	case isProviderType(parts.ownType()) && strings.HasPrefix(parts.name, "default"):
		return entry.Implicit
	default:
		return entry.Ordinary
	}
}

// StackOf returns "project/stack".
func (Engine) StackOf(urn string) string {
	if parts, ok := parseURN(urn); ok {
		return parts.project + "/" + parts.stack
	}
	return ""
}

// UnderParent puts the parent's types into the URN. Children of the stack hold none.
func (Engine) UnderParent(urn, parent string) string {
	above, parentOK := parseURN(parent)
	own, ownOK := parseURN(urn)
	if !parentOK || !ownOK || above.qualifiedType == stackType {
		return ""
	}
	own.qualifiedType = above.qualifiedType + "$" + own.ownType()
	return own.String()
}

func isProviderType(typ string) bool {
	return len(typ) > len(providerPrefix) && strings.HasPrefix(typ, providerPrefix)
}

func isProviderURN(urn string) bool {
	parts, ok := parseURN(urn)
	return ok && isProviderType(parts.ownType())
}

// parseProvider takes apart a reference, which is a URN, two colons and an ID.
func parseProvider(reference string) *entry.Provider {
	cut := strings.LastIndex(reference, "::")
	if cut <= 0 {
		return &entry.Provider{ID: reference}
	}
	return &entry.Provider{URN: reference[:cut], ID: reference[cut+2:]}
}

// LeafName is the short name, which holds nothing of its parent's.
func (e Engine) LeafName(urn string) string { return e.ShortName(urn) }

// FolderOf is empty, since every parent is a resource.
func (Engine) FolderOf(string) string { return "" }
