package pulumi

import (
	"bytes"

	"stacktail/journal/entry"
)

// mayHoldPlaintext is a quick test for the key of a revealed secret. The search
// starts at its rarest letter, which makes it several times faster.
func mayHoldPlaintext(text []byte) bool {
	const start, end = `"plainte`, `xt"`
	for {
		i := bytes.Index(text, []byte(end))
		if i < 0 {
			return false
		}
		if bytes.HasSuffix(text[:i], []byte(start)) {
			return true
		}
		text = text[i+len(end):]
	}
}

// plaintextSecrets returns the secrets that --show-secrets left readable in a record.
func plaintextSecrets(text []byte) []string {
	if !mayHoldPlaintext(text) {
		return nil
	}
	return dialect.Parse(text).Plaintexts()
}

// withSensitive puts before e the values in its text that must be masked wherever else they turn up.
func withSensitive(e *entry.Entry, text []byte) entry.Record {
	found := entry.Sensitive{Secrets: plaintextSecrets(text)}
	if e.Kind == entry.Failure || e.Partial || e.State != nil && e.State.Optional().InitError != "" {
		secrets, credentials := dialect.Parse(text).Sensitive()
		found.Secrets, found.Credentials = append(found.Secrets, secrets...), credentials
	}
	if len(found.Secrets)+len(found.Credentials) == 0 {
		return e
	}
	return entry.Several{new(found), e}
}
