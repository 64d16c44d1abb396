package tofu

import (
	"fmt"
	"strconv"
	"strings"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
)

const modulePrefix = "module."

// addresses takes addresses apart, as [entry.Names]. An address is any number of
// module calls and then a resource, each with an optional key: module.a["x"].aws_vpc.main[0].
type addresses struct{}

// ShortName is the whole address, since that is what people know and type.
func (addresses) ShortName(address string) string { return address }

func (addresses) QualifiedName(address string) string { return address }

// LeafName leaves out the modules above it.
func (a addresses) LeafName(address string) string {
	return strings.TrimPrefix(address[len(a.FolderOf(address)):], ".")
}

func (addresses) Type(address string) string {
	resource := resourceOf(address)
	if resource == "" {
		return "module"
	}
	typ, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(resource, "data."), "ephemeral."), ".")
	return typ
}

func (a addresses) ShortType(address string) string { return a.Type(address) }

func (addresses) Role(address string) entry.Role {
	switch resource := resourceOf(address); {
	case resource == "" && address != "":
		return entry.Folder
	case strings.HasPrefix(resource, "data.") || strings.HasPrefix(resource, "ephemeral."):
		return entry.Implicit
	default:
		return entry.Ordinary
	}
}

func (addresses) StackOf(string) string { return "" }

// UnderParent is empty because a moved module lists each of its resources as moved.
func (addresses) UnderParent(string, string) string { return "" }

// FolderOf returns the instance of the module that a resource or a module is in, or "" for the root.
func (addresses) FolderOf(address string) string {
	folder := ""
	for end := endOfModule(address, 0); end > 0 && end < len(address); end = endOfModule(address, end+1) {
		folder = address[:end]
	}
	return folder
}

// endOfModule returns where the module call that starts at an index ends, or 0 if none starts there.
func endOfModule(address string, start int) int {
	if start > len(address) || !strings.HasPrefix(address[start:], modulePrefix) {
		return 0
	}
	end := start + len(modulePrefix)
	for end < len(address) && address[end] != '.' {
		if address[end] == '[' {
			return endOfKey(address, end)
		}
		end++
	}
	return end
}

// endOfKey returns the index after the key whose bracket is at start. A quoted key may hold any character.
func endOfKey(address string, start int) int {
	quoted := false
	for i := start; i < len(address); i++ {
		switch c := address[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == ']' && !quoted:
			return i + 1
		}
	}
	return len(address)
}

// resourceOf leaves out the modules. It is empty for the address of a module.
func resourceOf(address string) string {
	start := 0
	for end := endOfModule(address, 0); end > 0; end = endOfModule(address, start) {
		start = end + 1
	}
	return address[min(start, len(address)):]
}

// keyOf returns the resource's own key with its brackets, or "".
func keyOf(address string) string {
	resource := resourceOf(address)
	if start := strings.IndexByte(resource, '['); start >= 0 {
		return resource[start:]
	}
	return ""
}

// blockOf leaves out every key, which gives the name of the block in the configuration.
func blockOf(address string) string {
	var block strings.Builder
	for {
		start := strings.IndexByte(address, '[')
		if start < 0 && block.Len() == 0 {
			return address
		} else if start < 0 {
			return block.String() + address
		}
		block.WriteString(address[:start])
		address = address[endOfKey(address, start):]
	}
}

// modulesOf lists the instances of the modules that a resource is in, from the root, which is "", down.
func modulesOf(address string) []string {
	modules := []string{""}
	for end := endOfModule(address, 0); end > 0; end = endOfModule(address, end+1) {
		modules = append(modules, address[:end])
	}
	return modules
}

// formatKey writes an instance's key as an address has it, which is as a string in the configuration language.
func formatKey(key []byte) string {
	var text string
	switch {
	case len(key) == 0 || string(key) == "null":
		return ""
	case json.Unmarshal(key, &text) != nil:
		return "[" + string(key) + "]"
	}
	var out strings.Builder
	for i, c := range text {
		switch {
		case strings.ContainsRune("\n\r\t\"\\", c):
			quoted := strconv.Quote(string(c))
			out.WriteString(quoted[1 : len(quoted)-1])
		case (c == '$' || c == '%') && strings.HasPrefix(text[i+1:], "{"):
			out.WriteString(string(c) + string(c))
		case !strconv.IsPrint(c) && c <= 0xffff:
			fmt.Fprintf(&out, `\u%04x`, c)
		case !strconv.IsPrint(c):
			fmt.Fprintf(&out, `\U%08x`, c)
		default:
			out.WriteRune(c)
		}
	}
	return `["` + out.String() + `"]`
}
