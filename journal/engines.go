package journal

import (
	"stacktail/journal/entry"
	"stacktail/journal/pulumi"
	"stacktail/journal/tofu"
)

// engines are those whose input is read. The first is the one that a recording has if it names none.
var engines = []entry.Engine{pulumi.Engine{}, tofu.OpenTofu, tofu.Terraform}

// EngineNamed returns the engine that has an ID, as in [Header.Engine], or else the first.
func EngineNamed(id string) entry.Engine {
	for _, engine := range engines {
		if engine.Terms().ID == id {
			return engine
		}
	}
	return engines[0]
}
