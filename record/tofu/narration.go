package tofu

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	json "github.com/goccy/go-json"

	"stacktail/journal/plain"
)

// line is a line of the stream, with nothing sensitive in it but perhaps its Message.
type line struct {
	Type string    `json:"type"`
	Time time.Time `json:"@timestamp"`
	lineWords
	Hook *struct {
		Resource struct {
			Address string `json:"addr"`
		} `json:"resource"`
		ID     string `json:"id_value"`
		Output string `json:"output"`
	} `json:"hook"`
	Diagnostic *diagnostic `json:"diagnostic"`
	Outputs    map[string]struct {
		Sensitive bool            `json:"sensitive"`
		Value     json.RawMessage `json:"value"`
	} `json:"outputs"`
}

// lineWords is the part of a line that a recording has no use for.
type lineWords struct {
	Message string `json:"@message"`
	Changes *struct {
		Remove int `json:"remove"`
	} `json:"changes"`
}

type diagnostic struct {
	Severity string `json:"severity"`
	Summary  string `json:"summary"`
	Detail   string `json:"detail"`
	Address  string `json:"address"`
	Range    *struct {
		Filename string `json:"filename"`
		Start    struct {
			Line int `json:"line"`
		} `json:"start"`
	} `json:"range"`
}

func readLine(text, scrubbed []byte) *line {
	// The scrubber has read the one and written the other. A field that is odd is only left out.
	l := new(line)
	_ = json.Unmarshal(scrubbed, l)
	_ = json.Unmarshal(text, &l.lineWords)
	return l
}

// repeatsThePlan is true of what the plan's own stream has already said.
func (l *line) repeatsThePlan() bool { return l.Type == "version" || l.Type == "planned_change" }

// narrate prints a line for people.
func (j *job) narrate(l *line) {
	out := j.session.Stdout()
	switch {
	case l.repeatsThePlan() || l.Type == "planned_action_invocation":
	case l.Diagnostic != nil && l.Diagnostic.Severity == "error":
		printText(j.session.Stderr(), l.Diagnostic.text())
	case l.Diagnostic != nil:
		printText(out, l.Diagnostic.text())
	case l.Changes != nil && j.destroys():
		// The stream calls every saved plan an apply.
		printText(out, fmt.Sprintf("\nDestroy complete! Resources: %d destroyed.", l.Changes.Remove))
	case l.Changes != nil:
		printText(out, "\n"+l.Message)
	case l.Type == "outputs":
		printText(out, l.outputsText())
	case l.Hook != nil:
		printText(out, j.scrubber.Strike(l.hookText()))
	default:
		printText(out, j.scrubber.Strike(l.Message))
	}
}

// printText keeps a provider's or a provisioner's text from steering the terminal.
func printText(to io.Writer, text string) {
	if text != "" {
		lines := plain.Lines(strings.TrimRight(plain.Uncoloured(text), "\r\n"))
		_, _ = io.WriteString(to, strings.Join(lines, "\n")+"\n") // The user's output may be closed.
	}
}

func (l *line) hookText() string {
	subject := l.Hook.Resource.Address + ": "
	if l.Type == "provision_progress" {
		return subject + l.Hook.Output
	}
	words, isAboutResource := strings.CutPrefix(l.Message, subject)
	if !isAboutResource {
		return l.Message
	}
	// The brackets hold the ID, which may be a copy of a secret, and after it any time.
	words, details, _ := strings.Cut(words, " [")
	switch {
	case strings.HasSuffix(details, " elapsed]"):
		parts := strings.Split(details, ", ")
		return subject + words + " [" + parts[len(parts)-1]
	case l.Hook.ID != "":
		return subject + words + " [id=" + l.Hook.ID + "]"
	default:
		return subject + words
	}
}

func (l *line) outputsText() string {
	if len(l.Outputs) == 0 {
		return ""
	}
	lines := []string{"", "Outputs:", ""}
	for _, name := range slices.Sorted(maps.Keys(l.Outputs)) {
		value := string(l.Outputs[name].Value)
		if l.Outputs[name].Sensitive {
			value = "<sensitive>"
		}
		lines = append(lines, name+" = "+value)
	}
	return strings.Join(lines, "\n")
}

func (d *diagnostic) text() string {
	lines := []string{"", plain.Capitalised(d.Severity) + ": " + d.Summary}
	if d.Address != "" {
		lines = append(lines, "  with "+d.Address)
	}
	if d.Range != nil {
		lines = append(lines, fmt.Sprintf("  on %s line %d", d.Range.Filename, d.Range.Start.Line))
	}
	return strings.Join(append(lines, d.Detail), "\n")
}
