package entry

import (
	"bytes"
	"encoding/binary"

	json "github.com/goccy/go-json"
	"github.com/zeebo/xxh3"
)

// Digest tells a resend of a record from another record with the same number.
// The first text is gone when the second arrives, and sorting the members of
// every record would mean parsing it twice, so it is three checksums.
type Digest struct {
	// text covers every byte in order, and anyOrder every byte in any order.
	text     uint32
	anyOrder uint16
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
	return Digest{uint32(xxh3.Hash(text)), sumBytes(text), uint16(xxh3.Hash(first) + 3*xxh3.Hash(second))}
}

// Repeats reports whether two records are the same but for white space, or the same
// bytes with their members in another order.
func (d Digest) Repeats(other Digest) bool {
	return d.anyOrder == other.anyOrder && (d.text == other.text || d.opening != other.opening)
}

// sumBytes adds eight bytes at a time, in four lanes of 16 bits that a block cannot overflow.
func sumBytes(text []byte) (sum uint16) {
	const lanes, block = 0x00ff00ff00ff00ff, 1024
	for len(text) >= 8 {
		var partial uint64
		words := text[:min(len(text), block)&^7]
		text = text[len(words):]
		for ; len(words) >= 8; words = words[8:] {
			word := binary.LittleEndian.Uint64(words)
			partial += word&lanes + word>>8&lanes
		}
		sum += uint16(partial) + uint16(partial>>16) + uint16(partial>>32) + uint16(partial>>48)
	}
	for _, b := range text {
		sum += uint16(b)
	}
	return sum
}
