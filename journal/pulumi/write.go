package pulumi

import (
	"strconv"

	"stacktail/journal/internal/object"
	"stacktail/journal/property"
)

// Numbered returns a journal entry with a sequence number in place of any that it had.
func Numbered(journalEntry []byte, sequence int64) ([]byte, error) {
	members, err := object.Parse(journalEntry)
	members.Set("sequenceID", object.Encode(sequence))
	return members.Text(), err
}

// EventCleaner makes the events of one run fit for a recording. The zero value is ready.
type EventCleaner struct {
	// revealed knows the secrets that events have shown so far, which a later message may quote.
	revealed *property.Redactor
}

// Clean takes an event on one line. It leaves out configuration values and internal errors,
// and masks again the secrets that --show-secrets revealed. arrived is in Unix milliseconds.
func (c *EventCleaner) Clean(event []byte, arrived int64) ([]byte, error) {
	if secrets := plaintextSecrets(event); len(secrets) > 0 {
		if c.revealed == nil {
			c.revealed = property.NewRedactor(nil)
		}
		c.revealed.Learn(secrets, nil)
	}
	if mayHoldPlaintext(event) || c.revealed != nil {
		event = dialect.Parse(event).BlindedWith(c.revealed)
	}
	members, err := object.Parse(event)
	for i, m := range members {
		switch m.Name {
		case "preludeEvent", "startDebuggingEvent":
			members[i].Value = []byte(`{"config":{}}`)
		case "errorEvent":
			members[i].Value = []byte(`{"error":"` + internalError + `"}`)
		}
	}
	members.Set("arrived", object.Encode(arrived))
	if stamp, _ := strconv.ParseInt(string(members.Get("timestamp")), 10, 64); stamp*second > arrived+slack {
		members.Set("clockStepped", object.Encode(true))
	}
	return members.Text(), err
}
