package journal_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"stacktail/journal"
)

func TestWriterNumbersConcurrentAppendsInOrder(t *testing.T) {
	const writers, each = 8, 200
	var out bytes.Buffer
	w := journal.NewWriter(&out)
	if err := w.WriteBase([]byte("{\n \"version\": 3, \"deployment\": {}\n}")); err != nil {
		t.Fatal(err)
	}
	var all sync.WaitGroup
	for range writers {
		all.Go(func() {
			for range each {
				if _, err := w.Append([]byte(`{"version":1,"kind":0,"sequenceID":7}`)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	all.Wait()
	if err := w.WriteBase([]byte(`{}`)); !errors.Is(err, journal.ErrBaseOrder) {
		t.Errorf("a second base gave %v", err)
	}
	log, err := read(&out)
	if p := log.Epochs[0]; err != nil || p.Base == nil || len(p.Entries) != writers*each {
		t.Fatalf("%d entries: %v", len(p.Entries), err)
	}
	for i, e := range log.Epochs[0].Entries {
		if e.Seq != int64(i+1) || int(e.Line) != i+2 {
			t.Fatalf("entry %d is on line %d", e.Seq, e.Line)
		}
	}
}

func TestWriterKeepsConfigurationAndSecretsOut(t *testing.T) {
	var out strings.Builder
	w := journal.NewWriter(&out)
	for _, event := range []string{
		`{"sequence":0,"preludeEvent":{"config":{"key":"private"}}}`,
		`{"sequence":1,"x":{"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270","plaintext":"\"private-value\""},"n":1.50}`,
		`{"sequence":2,"diagnosticEvent":{"message":"private-value was refused"}}`,
		`{"sequence":3,"errorEvent":{"error":"mismatch: map[pin:private]"}}`,
	} {
		if err := w.AppendEvent([]byte(event), time.UnixMilli(1234)); err != nil {
			t.Fatal(err)
		}
	}
	if text := out.String(); strings.Contains(text, "private") || !strings.Contains(text, `"n":1.50,"arrived":1234}`) {
		t.Error(text)
	}
	if err := w.AppendEvent([]byte(`{"sequence":2,"prelu`), time.Now()); !errors.Is(err, journal.ErrNotJSON) {
		t.Errorf("a torn event gave %v", err)
	}
}

func ExampleWriter() {
	w := journal.NewWriter(os.Stdout)
	_ = w.WriteBase([]byte(`{"version": 3, "deployment": {}}`))
	sequence, _ := w.Append([]byte(`{"version": 1, "kind": 0, "operationID": 1}`))
	fmt.Println(sequence)
	// Output:
	// {"version":3,"deployment":{}}
	// {"version":1,"kind":0,"operationID":1,"sequenceID":1}
	// 1
}
