// Package demo plays recordings of the real engines into a file.
//
// They come from e2e/samples. The first of Pulumi's two is cut off and lacks a
// few events, to show a gap and a restart.
package demo

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"os"
	"time"

	"stacktail/journal"
)

var (
	//go:embed first.jsonl
	first []byte
	//go:embed second.jsonl
	second []byte
)

// PlayPulumi writes the recordings to path at their own pace, times speed. The second
// replaces the first once opened reports that a reader has the first.
func PlayPulumi(ctx context.Context, path string, speed float64, opened func() bool) error {
	err := play(ctx, path, first, speed)
	for !opened() && err == nil && ctx.Err() == nil {
		sleep(ctx, 10*time.Millisecond)
	}
	sleep(ctx, time.Duration(float64(2*time.Second)/speed))
	if err != nil {
		return err
	}
	// Where an open file cannot be removed, play truncates it, which is a restart too.
	_ = os.Remove(path)
	return play(ctx, path, second, speed)
}

// play stamps each event with the time at which it is written, as a recorder does.
func play(ctx context.Context, path string, recording []byte, speed float64) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	writer := journal.NewWriter(file)
	var decoder journal.Decoder
	var clock int64
	for line := range bytes.Lines(recording) {
		e := decoder.Entry(line)
		switch {
		case err != nil || ctx.Err() != nil:
		case e == nil:
			_, err = file.Write(line)
		default:
			if clock > 0 && !e.Planning {
				sleep(ctx, time.Duration(float64(e.Time-clock)*float64(time.Millisecond)/speed))
			}
			clock, err = e.Time, writer.AppendEvent(line, time.Now())
		}
	}
	return errors.Join(err, file.Close())
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
