package journal

import (
	"stacktail/journal/entry"
	"stacktail/journal/pulumi"
)

// These are the names that package record still uses.
type (
	Entry  = entry.Entry  //nolint:revive // See above.
	Detail = entry.Detail //nolint:revive // See above.
	Result = entry.Result //nolint:revive // See above.
)

// These are the names that package record still uses.
const (
	Succeeded, Failed, Canceled    = entry.Succeeded, entry.Failed, entry.Canceled
	Prelude, Summary, End, Message = entry.Prelude, entry.Summary, entry.End, entry.Message
	Error                          = entry.Error
)

// StackOf is a name that package record still uses.
func StackOf(urn string) string { return pulumi.Engine{}.StackOf(urn) }
