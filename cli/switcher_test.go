package cli

import (
	"testing"

	"stacktail/record"
)

func TestOnlyAnUnapprovedRunMayAsk(t *testing.T) {
	for name, c := range map[string]struct {
		described record.Description
		happen    func(*record.Progress)
		want      bool
	}{
		"a preview before an update": {happen: (*record.Progress).NotePreview, want: true},
		"approved with a flag":       {described: record.Description{Approved: true}, happen: (*record.Progress).NotePreview},
		"only a preview":             {described: record.Description{PreviewOnly: true}, happen: (*record.Progress).NotePreview},
		"answered":                   {happen: (*record.Progress).NoteChange},
		"interrupted":                {happen: (*record.Progress).NoteStopping},
	} {
		session := &record.Session{Description: c.described}
		c.happen(&session.Progress)
		if got := (&switcher{deployment: &deployment{Session: session}}).MayAsk(); got != c.want {
			t.Errorf("%s: it may ask is %v", name, got)
		}
	}
}
