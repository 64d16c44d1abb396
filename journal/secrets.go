package journal

import (
	"bytes"

	"stacktail/journal/property"
)

// mayHoldPlaintext is a quick test for the key of a revealed secret. The search
// starts at its rarest letter, which makes it several times faster.
func mayHoldPlaintext(text []byte) bool {
	const before, rare = `"plainte`, `xt"`
	for {
		i := bytes.Index(text, []byte(rare))
		if i < 0 {
			return false
		}
		if bytes.HasSuffix(text[:i], []byte(before)) {
			return true
		}
		text = text[i+len(rare):]
	}
}

// plaintextSecrets returns the secrets that --show-secrets left readable in a
// record, so that they can be masked wherever else they turn up.
func plaintextSecrets(text []byte) []string {
	if !mayHoldPlaintext(text) {
		return nil
	}
	return property.Parse(text).Plaintexts()
}
