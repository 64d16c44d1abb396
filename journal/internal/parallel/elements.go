package parallel

import "stacktail/journal/entry"

// elementBatch is the text of some elements of an array, and what they decode to.
type elementBatch[T any] struct {
	decode func([]byte) (T, error)

	text     []byte
	elements []element
	decoded  []T
	// badLine is that of the first element that could not be decoded, or 0.
	badLine int
}

type element struct{ end, line int }

func (b *elementBatch[T]) work() {
	start := 0
	for _, e := range b.elements {
		value, err := b.decode(b.text[start:e.end])
		if err != nil && b.badLine == 0 {
			b.badLine = e.line
		}
		b.decoded, start = append(b.decoded, value), e.end
	}
}

// DecodeElements decodes the array of resources that comes next in a stream, on
// other cores, while this one finds where each ends. newDecoder makes a function
// for one goroutine at a time, and take is given the results in order.
func DecodeElements[T any](stream entry.Stream, newDecoder func() func([]byte) (T, error), take func(T)) error {
	const batchSize = 256 << 10
	count, badLine := 0, 0
	pipeline := Pipeline[elementBatch[T]]{
		New:  func() *elementBatch[T] { return &elementBatch[T]{decode: newDecoder()} },
		Work: (*elementBatch[T]).work,
		Take: func(b *elementBatch[T]) {
			if badLine == 0 {
				badLine = b.badLine
			}
			for i := 0; i < len(b.decoded) && badLine == 0; i++ {
				take(b.decoded[i])
			}
			b.text, b.elements, b.decoded = b.text[:0], b.elements[:0], b.decoded[:0]
		},
	}
	batch := pipeline.Next()
	err := stream.Elements(func(line int) error {
		count++
		if count > entry.MaxResources {
			return entry.ErrTooManyResources
		}
		text, err := stream.Value()
		if err != nil {
			return err
		}
		batch.text = append(batch.text, text...)
		batch.elements = append(batch.elements, element{len(batch.text), line})
		if len(batch.text) >= batchSize {
			pipeline.Start(batch)
			batch = pipeline.Next()
		}
		return nil
	})
	pipeline.Finish(batch)
	if err == nil && badLine > 0 {
		return entry.MalformedAt{Line: badLine}
	}
	return err
}
