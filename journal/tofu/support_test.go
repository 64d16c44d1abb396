package tofu_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"stacktail/journal"
	"stacktail/replay"
	"stacktail/replay/live"
	"stacktail/report"
)

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// stream writes a -json stream from lines of "TYPE ADDRESS ACTION [ID]", "error ADDRESS TEXT" and "summary OPERATION".
// A planned change has its former address in place of the ID. The lines are a second apart.
func stream(script string) string {
	var out strings.Builder
	second := 0
	line := func(level, kind, members string) {
		fmt.Fprintf(&out, `{"@level":%q,"@module":"tofu.ui","@timestamp":"2027-01-04T10:00:%02dZ","type":%q,%s}`+"\n",
			level, second, kind, members)
		second++
	}
	line("info", "version", `"tofu":"1.11.5","ui":"1.2"`)
	for text := range strings.Lines(strings.TrimSpace(script)) {
		words := append(strings.Fields(text), "", "", "")
		resource := fmt.Sprintf(`"resource":{"addr":%s},"action":%q`, quote(words[1]), words[2])
		switch words[0] {
		case "summary":
			line("info", "change_summary", fmt.Sprintf(`"changes":{"operation":%q}`, words[1]))
		case "error":
			line("error", "diagnostic", fmt.Sprintf(`"diagnostic":{"severity":"error","address":%s,"summary":%s}`,
				quote(words[1]), quote(strings.TrimSpace(strings.Join(words[2:], " ")))))
		case "planned_change", "resource_drift":
			if words[3] != "" {
				resource += fmt.Sprintf(`,"previous_resource":{"addr":%s}`, quote(words[3]))
			}
			line("info", words[0], `"change":{`+resource+"}")
		default:
			line("info", words[0], fmt.Sprintf(`"hook":{%s,"id_value":%q}`, resource, words[3]))
		}
	}
	return out.String()
}

// stateFile takes resources of the type terraform_data, as the members of each after its mode and type.
func stateFile(resources ...string) string {
	const start = `{"mode":"managed","type":"terraform_data","provider":"provider[\"terraform.io/builtin/terraform\"]",`
	return `{"version":4,"terraform_version":"1.11.5","serial":1,"lineage":"x","resources":[` +
		start + strings.Join(resources, "},"+start) + "}]}"
}

// planFile takes changes of resources of the type terraform_data, as the members of each after its mode and type.
func planFile(changes ...string) string {
	const start = `{"mode":"managed","type":"terraform_data",`
	return `{"format_version":"1.2","terraform_version":"1.11.5","planned_values":{},"resource_changes":[` +
		start + strings.Join(changes, "},"+start) + `}],"timestamp":"2027-01-04T10:00:00Z","errored":false}`
}

func load(files ...string) (*replay.History, error) {
	var inputs []journal.Input
	for i, text := range files {
		inputs = append(inputs, journal.Input{Name: fmt.Sprint("file", i), Reader: strings.NewReader(text)})
	}
	return live.Load(new(journal.Spool), inputs...)
}

func end(t *testing.T, files ...string) replay.Moment {
	t.Helper()
	h, err := load(files...)
	if err != nil {
		t.Fatal(err)
	}
	return h.At(h.Last())
}

// findings lists those of every epoch, one on each line.
func findings(t *testing.T, files ...string) string {
	t.Helper()
	var found strings.Builder
	for _, f := range end(t, files...).History().Findings() {
		fmt.Fprintln(&found, f.Severity, f.Code, f.What)
	}
	return found.String()
}

// told is the state and the post-mortem, as text.
func told(t *testing.T, files ...string) string {
	t.Helper()
	var out bytes.Buffer
	m := end(t, files...)
	if err := report.State(&out, m); err != nil {
		t.Fatal(err)
	}
	if err := report.Markdown(&out, m); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// holds checks that text has each of wanted, except those that begin with "not ".
func holds(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if part, absent := strings.CutPrefix(want, "not "); strings.Contains(text, part) == absent {
			t.Errorf("the text should hold %q:\n%s", want, text)
		}
	}
}
