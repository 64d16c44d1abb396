package pulumi

import (
	"cmp"
	"strings"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/internal/object"
	"stacktail/journal/internal/parallel"
)

// digestDocument is what `pulumi preview --json` prints, and what `pulumi up
// --json` prints before its events. It becomes the entries of a preview.
type digestDocument struct {
	reader *reader
	steps  []*entry.Entry
	// secrets are those that --show-secrets left readable.
	secrets []string
}

func isDigestMember(name string) bool {
	return name == "steps" || name == "changeSummary" || name == "diagnostics"
}

type wireDigestStep struct {
	Op             string              `json:"op"`
	URN            string              `json:"urn"`
	Old            *wireResource       `json:"oldState"`
	New            *wireResource       `json:"newState"`
	ReplaceReasons []string            `json:"replaceReasons"`
	DetailedDiff   map[string]wireDiff `json:"detailedDiff"`
}

func (d *digestDocument) Member(name string, stream entry.Stream) (bool, error) {
	if name != "steps" {
		return false, nil
	}
	type decoded struct {
		step    *entry.Entry
		secrets []string
	}
	newDecoder := func() func([]byte) (decoded, error) {
		c := d.reader.shared.newReader()
		return func(body []byte) (decoded, error) {
			step, err := c.digestStep(body)
			return decoded{step, plaintextSecrets(body)}, err
		}
	}
	return true, parallel.DecodeElements(stream, newDecoder, func(one decoded) {
		d.steps, d.secrets = append(d.steps, one.step), append(d.secrets, one.secrets...)
	})
}

func (c *reader) digestStep(body []byte) (*entry.Entry, error) {
	var w wireDigestStep
	if err := json.UnmarshalOf(body, &w, json.DecodeNoCopyString()); err != nil || w.URN == "" {
		return nil, entry.ErrMalformed
	}
	e := &entry.Entry{Planning: true, Instant: true, Raw: c.shared.keeper.Keep(body)}
	acts := c.setStep(e, w.Op)
	c.setForced(e, w.DetailedDiff, w.ReplaceReasons)
	if !acts {
		c.setNote(e, w.URN)
		return e, nil
	}
	e.Old, e.State = c.resource(w.Old, e.Raw.At(digestOld)), c.resource(w.New, e.Raw.At(digestNew))
	if e.Old == nil && e.State == nil {
		e.State = c.eventResource(&wireResource{URN: w.URN, Custom: true}, entry.Raw{})
	}
	if e.Op == entry.Refresh {
		e.State = cmp.Or(e.State, e.Old) // It lists a refresh as it begins, which says nothing of the outcome.
	}
	arrangeStates(e, w.URN, len(w.DetailedDiff) > 0)
	e.SetSucceeded()
	return e, c.lateError()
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
	entries := append([]*entry.Entry{{Kind: entry.Prelude}}, d.steps...)
	// It does not say how the preview ended, and a failure may have no more to show for it than one error.
	summary := &entry.Detail{Result: entry.Succeeded, Unchanged: cmp.Or(rest.Changes, new(wireChanges)).Same}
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
	return records, nil
}
