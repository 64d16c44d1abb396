package parallel

import (
	"bytes"

	"stacktail/journal/entry"
	"stacktail/journal/internal/object"
)

// DecodeElements decodes the array of resources that comes next in a stream, and gives
// take the results in order. newDecoder makes a function for one goroutine at a time.
// That function is also tried on guesses, so it must fail unless its text is one valid JSON value.
func DecodeElements[T any](stream entry.Stream, newDecoder func() func([]byte) (T, error), take func(T)) error {
	decode := newDecoder()
	ahead := NewPieces(func() func([]byte) (T, error) { return afterComma(newDecoder()) })
	_, start := stream.AtHand()
	count, badLine := 0, 0
	add := func(value T) {
		count++
		if badLine == 0 {
			take(value)
		}
	}
	err := stream.Elements(func(line int) error {
		text, err := stream.Value()
		if err != nil {
			return err
		}
		value, err := decode(text)
		if err != nil && badLine == 0 {
			badLine = line
		}
		add(value)
		takeGuessed(stream, start, ahead, add)
		if count > entry.MaxResources {
			return entry.ErrTooManyResources
		}
		return nil
	})
	if err == nil && badLine > 0 {
		return entry.MalformedAt{Line: badLine}
	}
	return err
}

// takeGuessed takes the next elements for as long as their ends have been guessed right. Finding
// each end token by token would read the text twice, and add a fifth to the time of `check`.
func takeGuessed[T any](stream entry.Stream, arrayStart int64, ahead *Pieces[T], take func(T)) {
	text, start := stream.AtHand()
	if !ahead.HasTried(start) {
		cut := cutLikeNext(text)
		if cut == nil {
			return
		}
		// The array may end anywhere. Going no further than it has come bounds what is decoded in vain.
		ahead.Try(text[:min(int64(len(text)), start-arrayStart)], start, cut)
	}
	position := start
	for value, end, ok := ahead.At(position); ok; value, end, ok = ahead.At(position) {
		take(value)
		position = end
	}
	if position > start {
		stream.PassElements(position)
	}
}

// cutLikeNext takes the text after an element, and guesses that every later element opens as the
// next one does, up to its first colon: `},{"urn":`. It returns nil if no element follows.
func cutLikeNext(text []byte) Cut {
	const longestOpening = 200
	opening, _, found := bytes.Cut(text[:min(len(text), longestOpening)], []byte(":"))
	if !found || !bytes.HasPrefix(bytes.TrimLeft(opening, object.WhiteSpace), []byte(",")) {
		return nil
	}
	seam := append([]byte("}"), opening...)
	return func(text []byte) int { return bytes.Index(text, seam) + len("}") }
}

func afterComma[T any](decode func([]byte) (T, error)) func([]byte) (T, error) {
	return func(text []byte) (T, error) {
		_, element, _ := bytes.Cut(text, []byte(","))
		return decode(bytes.TrimLeft(element, object.WhiteSpace))
	}
}
