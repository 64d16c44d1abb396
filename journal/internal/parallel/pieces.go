package parallel

// shareSize is small enough that the cores finish a text together. With twice as much, `show` takes a twentieth longer.
const shareSize = 128 << 10

// Cut returns the length of the first piece of a text, or 0 if that piece is not whole yet.
type Cut func(text []byte) int

// Pieces decodes ahead of time, on all cores, the pieces that a text is guessed to consist of.
// It keeps those that decode, and passes over the rest, which the caller reads in a slower way.
// A wrong guess is never used, because the caller asks only at places where something does begin.
type Pieces[T any] struct {
	pipeline Pipeline[share[T]]
	// decoded holds the pieces of the latest text, of which those from next on are still ahead.
	decoded []piece[T]
	next    int
	// tried is the position of the end of that text.
	tried int64
}

type piece[T any] struct {
	start, end int64
	value      T
}

// share is the pieces that one goroutine decodes.
type share[T any] struct {
	decode func([]byte) (T, error)
	cut    Cut
	// text goes on past its size, since a cut may need to see what follows a piece.
	text     []byte
	size     int
	position int64
	decoded  []piece[T]
}

// NewPieces takes a function that makes a decoder for one goroutine at a time.
func NewPieces[T any](newDecoder func() func([]byte) (T, error)) *Pieces[T] {
	p := new(Pieces[T])
	p.pipeline = Pipeline[share[T]]{
		New:  func() *share[T] { return &share[T]{decode: newDecoder()} },
		Work: (*share[T]).work,
		Take: func(s *share[T]) { p.decoded = append(p.decoded, s.decoded...) },
	}
	return p
}

// HasTried reports whether a position is inside the latest text.
func (p *Pieces[T]) HasTried(position int64) bool { return position < p.tried }

// Try decodes a text that starts at a position, and forgets the text before it.
func (p *Pieces[T]) Try(text []byte, position int64, cut Cut) {
	p.decoded, p.next, p.tried = p.decoded[:0], 0, position+int64(len(text))
	for {
		s := p.pipeline.Next()
		s.cut, s.text, s.size, s.position = cut, text, len(text), position
		overhang := 0
		if len(text) >= 2*shareSize {
			overhang = cut(text[shareSize:])
		}
		if overhang == 0 {
			p.pipeline.Finish(s)
			return
		}
		s.size = shareSize + overhang
		text, position = text[s.size:], position+int64(s.size)
		p.pipeline.Start(s)
	}
}

// At returns the piece that starts at a position, and the position of its end. Positions must not go back.
func (p *Pieces[T]) At(position int64) (value T, end int64, ok bool) {
	for p.next < len(p.decoded) && p.decoded[p.next].start < position {
		p.next++
	}
	if p.next == len(p.decoded) || p.decoded[p.next].start != position {
		return value, 0, false
	}
	return p.decoded[p.next].value, p.decoded[p.next].end, true
}

func (s *share[T]) work() {
	s.decoded = s.decoded[:0]
	for start := 0; start < s.size; {
		end := start + s.cut(s.text[start:])
		if end == start {
			return
		}
		if value, err := s.decode(s.text[start:end]); err == nil {
			s.decoded = append(s.decoded, piece[T]{s.position + int64(start), s.position + int64(end), value})
		}
		start = end
	}
}
