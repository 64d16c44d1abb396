package tofu

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
)

// outputChanges holds what a plan does to each output, and none of their values.
type outputChanges map[string]outputChange

type outputChange struct {
	Actions []string `json:"actions"`
}

func parseOutputChanges(text []byte) (changes outputChanges) {
	_ = json.Unmarshal(text, &changes) // A plan need not have any.
	return changes
}

// message returns nil if no output changes.
func (changes outputChanges) message() *entry.Detail {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if action := strings.Join(changes[name].Actions, ", "); action != "" && action != noAction && action != "noop" {
			lines = append(lines, fmt.Sprintf("  %s (%s)", name, action))
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return &entry.Detail{Text: "Changes to outputs:\n" + strings.Join(lines, "\n"), HoldsOutputs: true}
}

func (t *translator) takeOutputs(outputs map[string]wireOutput) {
	// The command `refresh` has neither a plan nor a summary, and ends with the outputs.
	if !t.stream.hasPlanned && !t.stream.isApplying && t.stream.hasVersion {
		t.takeSummary(&wireSummary{Operation: "refresh"})
	}
	if !t.stream.isApplying {
		t.takePlannedOutputs(outputs)
		return
	}
	lines := []string{"Outputs:"}
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		value := string(outputs[name].Value)
		if outputs[name].Sensitive {
			value = secretText
		}
		lines = append(lines, fmt.Sprintf("  %s = %s", name, value))
	}
	if len(outputs) > 0 {
		t.say(entry.Detail{Text: strings.Join(lines, "\n"), HoldsOutputs: true})
	}
}

func (t *translator) takePlannedOutputs(outputs map[string]wireOutput) {
	changes := outputChanges{}
	for name, output := range outputs {
		changes[name] = outputChange{[]string{output.Action}}
	}
	if message := changes.message(); message != nil {
		t.say(*message)
	}
}
