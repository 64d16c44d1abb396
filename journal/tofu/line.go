package tofu

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
)

// wireLine is one line of a -json stream. It has only the fields that are safe
// to keep once they have been censored, and is also how a recording holds a line.
type wireLine struct {
	Level     string `json:"@level"`
	Message   string `json:"@message,omitempty"`
	Module    string `json:"@module,omitempty"`
	Timestamp string `json:"@timestamp,omitempty"`
	Type      string `json:"type"`

	Hook       *wireHook             `json:"hook,omitempty"`
	Change     *wirePlannedChange    `json:"change,omitempty"`
	Changes    *wireSummary          `json:"changes,omitempty"`
	Diagnostic *wireDiagnostic       `json:"diagnostic,omitempty"`
	Outputs    map[string]wireOutput `json:"outputs,omitempty"`
	// State is true if the line holds the whole state, which could not be saved.
	State present `json:"state,omitempty"`
}

// present is true if its member is there, and keeps nothing of the value.
type present bool

func (p *present) UnmarshalJSON(value []byte) error {
	*p = string(value) != "null"
	return nil
}

type wireAddress struct {
	Address string `json:"addr"`
}

type wireHook struct {
	Resource wireAddress `json:"resource"`
	Action   wireAction  `json:"action,omitempty"`
	ID       string      `json:"id_value,omitempty"`
	Output   string      `json:"output,omitempty"`
}

// wireAction is a word, or in the messages about Terraform's actions an object with an address.
type wireAction string

func (a *wireAction) UnmarshalJSON(value []byte) error {
	if isContainer(value) {
		value = children(value).Get("addr")
	}
	_ = json.Unmarshal(value, (*string)(a)) // Any other form names nothing.
	return nil
}

type wirePlannedChange struct {
	Resource  wireAddress  `json:"resource"`
	Previous  *wireAddress `json:"previous_resource,omitempty"`
	Action    string       `json:"action"`
	Reason    string       `json:"reason,omitempty"`
	Importing *struct{}    `json:"importing,omitempty"`
}

type wireSummary struct {
	Operation string `json:"operation"`
}

type wireDiagnostic struct {
	Severity string `json:"severity"`
	Summary  string `json:"summary"`
	Detail   string `json:"detail,omitempty"`
	Address  string `json:"address,omitempty"`
	Range    *struct {
		Filename string `json:"filename"`
		Start    struct {
			Line int `json:"line"`
		} `json:"start"`
	} `json:"range,omitempty"`
	// Of the snippet, only the heading of the block is kept. The rest quotes code and values.
	Snippet *struct {
		Context string `json:"context"`
	} `json:"snippet,omitempty"`
}

func (d *wireDiagnostic) text() string {
	text := d.Summary
	if d.Detail != "" {
		text += ": " + strings.TrimSpace(d.Detail)
	}
	if d.Range == nil {
		return text
	}
	block := ""
	if d.Address == "" && d.Snippet != nil && d.Snippet.Context != "" {
		block = ", in " + d.Snippet.Context
	}
	return fmt.Sprintf("%s\n(%s line %d%s)", text, d.Range.Filename, d.Range.Start.Line, block)
}

type wireOutput struct {
	Sensitive bool            `json:"sensitive"`
	Value     json.RawMessage `json:"value,omitempty"`
	Action    string          `json:"action,omitempty"`
}

func parseLine(text []byte) (*wireLine, error) {
	if !bytes.Contains(text, []byte(`@level"`)) {
		return nil, entry.ErrUnrecognised
	}
	line := new(wireLine)
	if json.Unmarshal(text, line) != nil {
		return nil, entry.ErrMalformed
	}
	if line.Level == "" || line.Type == "" && line.engine() == nil {
		return nil, entry.ErrUnrecognised
	}
	return line, nil
}

// engine is nil if the line does not say.
func (l *wireLine) engine() *Engine {
	switch program, _, _ := strings.Cut(l.Module, "."); program {
	case OpenTofu.program:
		return OpenTofu
	case Terraform.program:
		return Terraform
	default:
		return nil
	}
}

// time is in Unix milliseconds, or 0.
func (l *wireLine) time() int64 {
	at, err := time.Parse(time.RFC3339Nano, l.Timestamp)
	if err != nil {
		return 0
	}
	return max(0, min(at.UnixMilli(), entry.LatestTime))
}

// address is that of the resource that a hook is about, or empty.
func (l *wireLine) address() string {
	if l.Hook == nil {
		return ""
	}
	return l.Hook.Resource.Address
}
