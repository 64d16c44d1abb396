package replay

import (
	"slices"

	"stacktail/journal/plain"
	"stacktail/journal/property"
)

// masker takes secrets and credentials out of messages. Most are masked when they
// are shown; only those that become part of a finding are masked once and kept.
type masker struct {
	redactor *property.Redactor
	// kept holds those, and revision is the redactor's when they were last checked.
	kept     []string
	revision int
}

func (mk *masker) maskToKeep(message string) string {
	masked := mk.redactor.Mask(message)
	mk.kept = append(mk.kept, masked)
	return masked
}

// isStale reports whether the redactor has learnt a value that a kept message still shows.
func (mk *masker) isStale() bool {
	revision := mk.redactor.Revision()
	shows := func(masked string) bool { return mk.redactor.Redact(masked) != masked }
	if revision != mk.revision && slices.ContainsFunc(mk.kept, shows) {
		return true
	}
	mk.revision = revision
	return false
}

func (mk *masker) brief(message string) string {
	// The patterns get far more than is kept, so no cut exposes what they would mask.
	const examined = 4 << 10
	message = mk.redactor.Redact(message)
	return plain.Summary(property.MaskCredentials(message[:min(len(message), examined)]))
}
