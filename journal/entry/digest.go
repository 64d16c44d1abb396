package entry

import (
	"bytes"
	"cmp"

	json "github.com/goccy/go-json"
	"github.com/zeebo/xxh3"
)

// Digest tells a resend of a record from another record with the same number.
// The first text is gone when the second arrives, and sorting the members of
// every record would mean parsing it twice, so it is a size and two checksums.
type Digest struct {
	// text covers every byte in order. size is all that is left of them in any order.
	text uint32
	size uint16
	// opening covers the names of the first two members.
	opening uint16
}

// DigestOf takes a JSON object, and ignores its white space.
func DigestOf(text []byte) Digest {
	// A record that has any white space has some in its first member.
	var compact bytes.Buffer
	firstMember := text[:min(len(text), bytes.IndexByte(text, ':')+2)]
	if bytes.ContainsAny(firstMember, " \t\r\n") && json.Compact(&compact, text) == nil {
		text = compact.Bytes()
	}
	first, rest, _ := bytes.Cut(text, []byte(":"))
	_, rest, _ = bytes.Cut(rest, []byte(`"`))
	second, _, _ := bytes.Cut(rest, []byte(":"))
	return Digest{uint32(xxh3.Hash(text)), uint16(len(text)), uint16(xxh3.Hash(first) + 3*xxh3.Hash(second))}
}

// Repeats reports whether two entries come from the same record, but for its white space or the order of its members.
func (e *Entry) Repeats(other *Entry) bool {
	a, b := e.Digest, other.Digest
	if a.opening == b.opening {
		return a == b
	}
	return a.size == b.size && e.Kind == other.Kind && e.Operation == other.Operation && e.Remove == other.Remove &&
		e.subject() == other.subject()
}

// subject is the URN of the resource that e is about, or its message.
func (e *Entry) subject() string {
	if r := cmp.Or(e.State, e.Old); r != nil {
		return r.URN
	}
	return cmp.Or(e.Detail, new(Detail)).Text
}
