package journal

import "strings"

// StackType is the type of the resource at the root of every stack.
const StackType = "pulumi:pulumi:Stack"

const urnPrefix = "urn:pulumi:"

// URN is a resource's name taken apart.
type URN struct {
	Stack, Project string
	// QualifiedType is the types of the ancestors and the resource, joined by "$".
	QualifiedType string
	Name          string
}

// ParseURN takes urn apart. If it is malformed, all of it is the name.
func ParseURN(urn string) (parsed URN, ok bool) {
	rest, prefixed := strings.CutPrefix(urn, urnPrefix)
	parsed.Stack, rest, _ = strings.Cut(rest, "::")
	parsed.Project, rest, _ = strings.Cut(rest, "::")
	parsed.QualifiedType, parsed.Name, ok = strings.Cut(rest, "::")
	if !prefixed || !ok {
		return URN{Name: urn}, false
	}
	return parsed, true
}

// NameOf returns the last part of urn, which is the name that people know.
func NameOf(urn string) string {
	parsed, _ := ParseURN(urn)
	return parsed.Name
}

// StackOf returns "project/stack" of urn, or "" if it is malformed.
func StackOf(urn string) string {
	if parsed, ok := ParseURN(urn); ok {
		return parsed.Project + "/" + parsed.Stack
	}
	return ""
}

// Type is the resource's own type.
func (u URN) Type() string {
	return u.QualifiedType[strings.LastIndexByte(u.QualifiedType, '$')+1:]
}

// ShortType is the type as Pulumi displays it: "aws:s3:Bucket" for "aws:s3/bucket:Bucket".
func (u URN) ShortType() string {
	full := u.Type()
	slash, colon := strings.LastIndexByte(full, '/'), strings.LastIndexByte(full, ':')
	if slash < 0 || colon < slash || !strings.EqualFold(full[slash+1:colon], full[colon+1:]) {
		return full
	}
	return full[:slash] + full[colon:]
}

func (u URN) String() string {
	return urnPrefix + u.Stack + "::" + u.Project + "::" + u.QualifiedType + "::" + u.Name
}

// IsProviderType reports whether resources of this type are providers.
func IsProviderType(typ string) bool {
	name, ok := strings.CutPrefix(typ, "pulumi:providers:")
	return ok && name != ""
}

// IsProviderURN reports whether urn is well formed and names a provider.
func IsProviderURN(urn string) bool {
	parsed, ok := ParseURN(urn)
	return ok && IsProviderType(parsed.Type())
}

// SplitProvider takes a provider reference apart. The URN is empty if the
// reference has no ID.
func SplitProvider(reference string) (urn, id string) {
	cut := strings.LastIndex(reference, "::")
	if cut < 0 {
		return "", reference
	}
	return reference[:cut], reference[cut+2:]
}
