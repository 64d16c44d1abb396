package journal

import (
	"fmt"
	"io"
	"sync/atomic"
)

// Input is one file or pipe, with the name that messages call it by.
type Input struct {
	Name   string
	Reader io.Reader
}

const (
	// inputsAhead is how many inputs are decoded while an earlier one is.
	inputsAhead = 2
	// batchesAhead bounds the memory of an input that waits for its turn.
	batchesAhead = 4096
)

// Read adds the whole of each input to the log, in order. It decodes several at once.
func (l *Log) Read(spool *Spool, inputs ...Input) error {
	var abandoned atomic.Bool
	defer abandoned.Store(true)
	batches, errs := make([]chan []Record, len(inputs)), make([]error, len(inputs))
	start := func(i int) {
		batches[i] = make(chan []Record, batchesAhead)
		go func() {
			defer close(batches[i])
			errs[i] = Decode(abandonable{inputs[i].Reader, &abandoned}, spool, func(batch []Record) { batches[i] <- batch })
		}()
	}
	started := 0
	for i, input := range inputs {
		for ; started < min(len(inputs), i+1+inputsAhead); started++ {
			start(started)
		}
		l.Open(input.Name)
		for batch := range batches[i] {
			l.Add(batch)
		}
		if errs[i] != nil {
			for _, unwanted := range batches[i+1 : started] {
				go discard(unwanted)
			}
			return fmt.Errorf("%s: %w", input.Name, errs[i])
		}
	}
	return nil
}

func discard(batches <-chan []Record) {
	for ok := true; ok; {
		_, ok = <-batches
	}
}

// abandonable ends early when an input before it has failed.
type abandonable struct {
	io.Reader
	abandoned *atomic.Bool
}

func (a abandonable) Read(p []byte) (int, error) {
	if a.abandoned.Load() {
		return 0, io.EOF
	}
	return a.Reader.Read(p)
}
