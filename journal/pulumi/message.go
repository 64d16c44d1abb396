package pulumi

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
)

type wireMessage struct {
	URN         string `json:"urn"`
	ResourceURN string `json:"resourceUrn"`
	Message     string `json:"message"`
	Severity    string `json:"severity"`
	Ephemeral   bool   `json:"ephemeral"`
	Policy      string `json:"policyName"`
	Pack        string `json:"policyPackName"`
	Enforcement string `json:"enforcementLevel"`
}

func (c *reader) eventMessage(w *wireEvent) *entry.Detail {
	m := w.message()
	d := c.diagnostic(m)
	switch {
	case w.Progress != nil:
		d.Ephemeral = true
	case w.Policy != nil:
		d.Text, d.Severity = fmt.Sprintf("policy %s/%s (%s): %s", m.Pack, m.Policy, m.Enforcement, d.Text), entry.Warning
		if m.Enforcement == "mandatory" {
			d.Severity, d.Result = entry.Error, entry.Failed
		}
	case w.Remedy != nil:
		d.Text = fmt.Sprintf("policy %s/%s changed the resource's inputs", m.Pack, m.Policy)
	case w.Error != nil:
		d.Text, d.Debug = internalError, true
	}
	return d
}

// internalError stands for the text of an errorEvent. That is for Pulumi's own developers: its
// display never shows one, a run that succeeds can have one, and it quotes resources unmasked.
const internalError = "the engine noted an internal error"

func (c *reader) diagnostic(m *wireMessage) *entry.Detail {
	d := &entry.Detail{
		URN: c.strings.Keep(cmp.Or(m.URN, m.ResourceURN)), Ephemeral: m.Ephemeral, Policy: m.Policy != "",
		Text: strings.Clone(strings.TrimRight(uncoloured(m.Message), " \r\n")),
	}
	switch m.Severity {
	case "error":
		d.Severity = entry.Error
		if d.URN == "" || (Engine{}).Role(d.URN) == entry.Root {
			d.Result, d.OnlyVerdict = verdictOf(d.Text)
		}
	case "warning":
		d.Severity = entry.Warning
	case "debug":
		d.Debug = true
	default:
		d.ChangesState = strings.HasPrefix(d.Text, "State migration applied")
	}
	return d
}

// verdictOf recognises the errors with which the engine itself ends a run. Before
// May 2026 nothing else said how a run had ended. only is true if it gives no cause.
func verdictOf(message string) (result entry.Result, only bool) {
	message = strings.TrimPrefix(message, "error: ")
	switch phase, outcome, _ := strings.Cut(message, " "); phase {
	case "update", "preview", "refresh", "destroy", "import":
		if result := entry.ParseResult(outcome); result == entry.Failed || result == entry.Canceled {
			return result, true
		}
	}
	firstLine, _, _ := strings.Cut(message, "\n")
	if strings.HasPrefix(firstLine, "an unhandled error occurred") ||
		strings.Contains(firstLine, "with an unhandled exception") {
		return entry.Failed, false
	}
	return "", false
}

// colourTag matches a whole tag, then the pieces that a cut leaves of one.
var colourTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<\{%[\w ]{0,24}%\}>|<\{%(?:[fb]g ?\d*|reset|bold|underline)?%?\}?|%\}>`)
})

// uncoloured removes Pulumi's colour tags and terminal escape sequences.
func uncoloured(message string) string {
	// Nearly every line of output is wrapped in this tag, and the pattern is slow.
	const reset = "<{%reset%}>"
	message = strings.ReplaceAll(message, reset, "")
	if strings.Contains(message, "<{%") || strings.Contains(message, "%}>") {
		message = colourTag().ReplaceAllString(message, "")
	}
	return plain.Uncoloured(message)
}

// Text recognises an error or a warning that the CLI printed among its JSON output.
func (*reader) Text(line []byte, _ func() []byte) entry.Record {
	const longest = 4 << 10
	switch text := plain.Uncoloured(string(line[:min(len(line), longest)])); {
	case strings.HasPrefix(text, "error:"):
		return &entry.Notice{Kind: entry.PrintedError, Reason: text}
	case strings.HasPrefix(text, "warning:"):
		return &entry.Notice{Kind: entry.PlainText, Reason: "it is a warning in plain text", FromEngine: true}
	default:
		return nil
	}
}
