package tofu_test

import (
	"testing"

	"stacktail/journal/tofu"
)

func scrubbed(t *testing.T, document string) string {
	t.Helper()
	record, err := tofu.OpenTofu.NewScrubber().Document([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	return string(record)
}

func TestAProvidersCopyOfASensitiveValueIsMaskedWhole(t *testing.T) {
	for name, change := range map[string]string{
		"map": `"before":{"input":{"m":{"CANARY":"x"}},"output":{"m":{ "CANARY": "x" },"v":"plain"}},
			"before_sensitive":{"input":{"m":true}}`,
		"set of names": `"before":{"input":{"m":{"CANARY":true}},"output":{"other":[{"CANARY":true}],"v":"plain"}},
			"before_sensitive":{"input":{"m":true}}`,
		"number": `"before":{"input":{"n":73914},"output":{"n":73914,"v":"plain"}},
			"before_sensitive":{"input":{"n":true}}`,
		"tags": `"before":{"tags":{"CANARY":"x"},"tags_all":{"CANARY":"x","team":"shop"},"v":"plain"},
			"before_sensitive":{"tags":true}`,
	} {
		t.Run(name, func(t *testing.T) {
			plan := planFile(`"address":"terraform_data.a","change":{"actions":["update"],"after":{},` + change + "}")
			for _, text := range []string{told(t, plan), scrubbed(t, plan)} {
				holds(t, text, "plain", "not CANARY", "not 73914")
			}
		})
	}
}

func TestARecordingHoldsNoKeyOfASensitiveMap(t *testing.T) {
	record := scrubbed(t, planFile(
		`"address":"terraform_data.copy","change":{"actions":["create"],"after":{"input":{"CANARY":{"a":"x"}}},
			"after_unknown":{"input":{"CANARY":{}}}}`,
		`"address":"terraform_data.a","change":{"actions":["delete","create"],"before":{"input":{}},
			"after":{"input":{"CANARY":{"a":"x"}}},"after_sensitive":{"input":true},
			"after_unknown":{"id":true,"input":{"CANARY":{"b":true}}},"replace_paths":[["input","CANARY"]]}`))
	holds(t, record, `"id":true`, `"replace_paths":[["input"]]`, "not CANARY")
}
