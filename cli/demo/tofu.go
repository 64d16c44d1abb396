package demo

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"os"
	"regexp"
	"time"

	"stacktail/journal"
)

//go:embed tofu.jsonl
var tofuApply []byte

var timestamp = regexp.MustCompile(`"@timestamp":"([^"]*)"`)

// PlayTofu writes a failing apply to path at its own pace, times speed, as if it ran now.
func PlayTofu(ctx context.Context, path string, speed float64, _ func() bool) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	writer := journal.NewWriter(file)
	var clock time.Time
	for line := range bytes.Lines(tofuApply) {
		header, exit, _ := journal.ParseMarker(line) // It is of this version.
		stamp := timestamp.FindSubmatch(line)
		switch {
		case err != nil || ctx.Err() != nil:
		case header != nil:
			header.Started = time.Now().UnixMilli()
			err = writer.WriteHeader(*header)
		case exit != nil:
			exit.Ended = time.Now().UnixMilli()
			err = writer.WriteExit(*exit)
		case stamp != nil:
			written, _ := time.Parse(time.RFC3339Nano, string(stamp[1]))
			if !clock.IsZero() {
				sleep(ctx, time.Duration(float64(written.Sub(clock))/speed))
			}
			clock = written
			err = writer.AppendRecord(bytes.Replace(line, stamp[1], []byte(time.Now().Format(time.RFC3339Nano)), 1))
		default:
			err = writer.AppendRecord(line)
		}
	}
	return errors.Join(err, file.Close())
}
