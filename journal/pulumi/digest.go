package pulumi

import (
	"cmp"
	"strings"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/internal/object"
	"stacktail/journal/internal/parallel"
	"stacktail/journal/plain"
)

// digestDocument is what `pulumi preview --json` prints, and what `pulumi up
// --json` prints before its events. It becomes the entries of a preview.
type digestDocument struct {
	reader *reader
	steps  []digestStep
	// secrets are those that --show-secrets left readable.
	secrets []string
}

func isDigestMember(name string) bool {
	return name == "steps" || name == "changeSummary" || name == "diagnostics"
}

func (d *digestDocument) Member(name string, stream entry.Stream) (bool, error) {
	if name != "steps" {
		return false, nil
	}
	type decoded struct {
		step    digestStep
		secrets []string
	}
	newDecoder := func() func([]byte) (decoded, error) {
		c := d.reader.shared.newReader()
		return func(body []byte) (decoded, error) {
			step, err := c.readDigestStep(body)
			return decoded{step, plaintextSecrets(body)}, err
		}
	}
	return true, parallel.DecodeElements(stream, newDecoder, func(one decoded) {
		d.steps, d.secrets = append(d.steps, one.step), append(d.secrets, one.secrets...)
	})
}

func (d *digestDocument) Finish(others object.Object) (entry.Record, error) {
	var rest struct {
		Diagnostics []wireMessage `json:"diagnostics"`
		Changes     *wireChanges  `json:"changeSummary"`
		Duration    *int64        `json:"duration"`
	}
	if json.Unmarshal(others.Text(), &rest) != nil {
		return nil, entry.ErrMalformed
	}
	hasSeverity := len(rest.Diagnostics) > 0 && rest.Diagnostics[0].Severity != "" && rest.Diagnostics[0].Message != ""
	if len(d.steps) == 0 && rest.Changes == nil && rest.Duration == nil && !hasSeverity {
		return nil, entry.ErrUnrecognised
	}
	steps := wholeSteps(d.steps)
	restoreRefreshes(steps)
	entries := append([]*entry.Entry{{Kind: entry.Prelude}}, steps...)
	changes := cmp.Or(rest.Changes, new(wireChanges))
	// It does not say how the preview ended, and a failure may have no more to show for it than one error.
	summary := &entry.Detail{Result: entry.Succeeded, Unchanged: changes.Same}
	for _, m := range rest.Diagnostics {
		m.Message = strings.TrimPrefix(uncoloured(m.Message), m.Severity+": ")
		message := d.reader.diagnostic(&m)
		if message.Severity == entry.Error {
			summary.Result = entry.Failed
		}
		entries = append(entries, &entry.Entry{Kind: entry.Message, Detail: message})
	}
	entries = append(entries, &entry.Entry{Kind: entry.Summary, Planning: true, Detail: summary})
	entries = append(entries, &entry.Entry{Kind: entry.End})
	records := entry.Several{&entry.Sensitive{Secrets: d.secrets}, entry.NewRun{}}
	for i, e := range entries {
		e.Format, e.Seq = digestFormat, int64(i)
		records = append(records, e)
	}
	if unnamed := unnamedDrift(steps, changes); unnamed > 0 {
		reason := "it counts " + plain.Count(unnamed, "resource", "resources") + " as drifted without saying which"
		records = append(records, &entry.Notice{Kind: entry.Lacking, Reason: reason})
	}
	return records, nil
}
