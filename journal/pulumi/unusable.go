package pulumi

import (
	"bytes"
	"fmt"

	"stacktail/journal/entry"
	"stacktail/journal/internal/object"
)

// identifyUnusable names what else Pulumi prints as JSON, or returns nil.
func identifyUnusable(text []byte) entry.Record {
	const largest = 1 << 20
	// Every line of another engine comes here, and to parse each took a sixth of the time of `check`.
	mayBeOne := bytes.Contains(text, []byte(`"startTime"`)) || bytes.Contains(text, []byte(`"duration"`))
	if len(text) > largest || !mayBeOne {
		return nil
	}
	members, _ := object.Parse(text) // What is not an object has no members.
	has := func(name string) bool { return members.Get(name) != nil }
	switch {
	case has("kind") && has("startTime"):
		return entry.CannotUse("it is the output of `pulumi stack history`, which holds no resources; " +
			"`pulumi stack export` prints a state")
	case has("result") && has("duration") && has("summary"):
		return entry.CannotUse("it is the summary that Pulumi prints with `--output json`, which names no resources; " +
			"use the output of `--json`, or record the run")
	default:
		return nil
	}
}

func olderState(version int64) entry.Record {
	return entry.CannotUse(fmt.Sprintf("it is a Pulumi state of version %d, which is older than the versions %d and %d "+
		"that stacktail reads; `pulumi stack export` prints it in a current version", version, oldestState, newestState))
}
