package tofu

import (
	"os"
	"regexp"
	"strings"

	"stacktail/journal/plain"
	"stacktail/journal/property"
)

var (
	// frame is what the tools draw around a diagnostic when they use colour.
	frame = regexp.MustCompile(`(?m)^(│ ?|[╷╵]\r?$)|\r`)
	// quotation matches a line of the configuration, or of the values in it, that a diagnostic quotes.
	quotation = regexp.MustCompile(`^\s*(\d+:|├─|│)`)
	// heading matches the first line of a diagnostic or of a crash.
	heading = regexp.MustCompile(`^(Error|Warning|panic|fatal error): `)
)

// errorsIn picks the errors out of what a tool printed for people, fit for a recording.
func (j *job) errorsIn(printed string) string {
	var kept []string
	isError, isProse := false, false
	for text := range strings.SplitSeq(frame.ReplaceAllString(plain.Uncoloured(printed), ""), "\n") {
		label := heading.FindString(text)
		if label != "" {
			isError = label != "Warning: "
		}
		wasProse := isProse
		isProse = label == "" && text != "" && text[0] != ' ' && text[0] != '\t'
		switch {
		case !isError || strings.TrimSpace(text) == "" || quotation.MatchString(text):
		case isProse && wasProse && len(kept) > 0:
			kept[len(kept)-1] += " " + text // A secret that was wrapped is then whole again.
		default:
			kept = append(kept, text)
		}
	}
	text := strings.TrimPrefix(strings.Join(kept, "\n"), "Error: ")
	return j.givenValues().RedactSecrets(j.scrubber.Strike(text))
}

// givenValues knows the variables of the command and of the environment. A plan that fails
// may never say which are sensitive, so all are taken to be.
func (j *job) givenValues() *property.Redactor {
	var values []string
	for _, f := range j.flags {
		if f.name == "var" {
			values = append(values, f.value[strings.Index(f.value, "=")+1:])
		}
	}
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "TF_VAR_") {
			values = append(values, value)
		}
	}
	redactor := property.NewRedactor(nil)
	redactor.Learn(values, nil)
	return redactor
}
