package tofu

import (
	"stacktail/journal/entry"
	"stacktail/journal/plain"
)

// Sharing says what a shared copy keeps of the records that a [Scrubber] makes.
func (*Engine) Sharing() *entry.Sharing {
	members := entry.Treatments(map[entry.Treatment]string{
		entry.Kept: `@level @module @timestamp type hook change changes diagnostic state
			resource previous_resource addr action reason importing operation
			severity range filename start line sensitive

			format_version terraform_version errored prior_state values root_module child_modules resources
			address deposed_key tainted provider_name depends_on
			resource_changes resource_drift previous_address deposed action_reason has_unknown_secret actions
			` + engineMember + " " + graphMember,
		entry.KeptByName: ".outputs",
		entry.KeptWhole:  "after_unknown replace_paths unknown_secrets",
		entry.Masked:     "@message summary detail output",
		entry.Properties: "resources.values before after value",
		entry.Identifier: "id_value",
	})
	return &entry.Sharing{Members: members, Owner: "address", IDProperty: "id", Uncoloured: plain.Uncoloured}
}
