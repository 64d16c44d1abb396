package property

import (
	"slices"
	"strings"

	"github.com/goccy/go-json/jsontext"
)

const (
	// malformed stands for the end of a value that has none.
	malformed      = -1
	deepestNesting = 1000
	// largeValue is the size from which a value's end is remembered.
	largeValue = 4 << 10
)

// document is JSON text whose values are found by skipping over them. A decoder would build them all, which
// takes many frames for a resource of megabytes; see BenchmarkFirstScreen. Only its first crossing changes it.
type document struct {
	dialect *Dialect
	source  string
	// ends maps the start of each large value to its end, so that going a level deeper does not cross it again.
	ends map[int]int
	// pageStarts maps the start of a large value to those of its pages after the first.
	pageStarts map[int][]int
	// signatures are the offsets of the strings that mark secrets, in ascending order.
	signatures []int
}

func (d *document) byteAt(at int) byte { return byteAt(d.source, at) }

func (d *document) skipSpace(at int) int {
	for at < len(d.source) && isSpace(d.source[at]) {
		at++
	}
	return at
}

// value returns the value between two offsets, with none of its items read.
func (d *document) value(start, end int) *Value {
	v := &Value{doc: d, source: d.source[start:end], start: start}
	switch v.source[0] {
	case '"':
		v.kind = text
	case '[':
		v.kind = list
	case '{':
		v.kind = dictionary
	}
	return v
}

// endOfKnownValue is endOfValue for a document that has been checked.
func (d *document) endOfKnownValue(start int) int {
	if end, ok := d.ends[start]; ok {
		return end
	}
	return d.endOfValue(start, 0)
}

func (d *document) endOfValue(start, depth int) (end int) {
	switch d.byteAt(start) {
	case '"':
		end = d.endOfString(start)
		d.noteSignature(start, end)
	case '[':
		end = d.endOfItems(start, ']', depth)
	case '{':
		end = d.endOfItems(start, '}', depth)
	default:
		return d.endOfLiteral(start)
	}
	if end-start >= largeValue {
		if d.ends == nil {
			d.ends = map[int]int{}
		}
		d.ends[start] = end
	}
	return end
}

func (d *document) noteSignature(start, end int) {
	if end == malformed || d.source[start+1:end-1] != d.dialect.SecretSignature {
		return
	}
	if count := len(d.signatures); count == 0 || d.signatures[count-1] < start {
		d.signatures = append(d.signatures, start)
	}
}

// hasSignature reports whether a string between two offsets marks a secret.
func (d *document) hasSignature(start, end int) bool {
	next, _ := slices.BinarySearch(d.signatures, start)
	return next < len(d.signatures) && d.signatures[next] < end
}

func (d *document) endOfString(start int) int {
	for at := start + 1; ; at++ {
		distance := strings.IndexByte(d.source[at:], '"')
		if distance < 0 {
			return malformed
		}
		at += distance
		if backslashesBefore(d.source, at)%2 == 0 {
			return at + 1
		}
	}
}

func (d *document) endOfLiteral(start int) int {
	end := start
	for isWordByte(d.byteAt(end)) || d.byteAt(end) == '+' {
		end++
	}
	switch word := d.source[start:end]; {
	case word == "true", word == "false", word == "null", word == "0", isDigits(word) && word[0] != '0':
		return end
	case jsontext.Value(word).IsValid():
		return end
	default:
		return malformed
	}
}

func (d *document) endOfItems(start int, closer byte, depth int) int {
	at := d.skipSpace(start + 1)
	if d.byteAt(at) == closer {
		return at + 1
	}
	var pageStarts []int
	for count := 1; depth < deepestNesting; count++ {
		if closer == '}' {
			if _, at = d.key(at); at == malformed {
				return malformed
			}
		}
		if at = d.endOfValue(at, depth+1); at == malformed {
			return malformed
		}
		if count%pageSize == 0 {
			pageStarts = append(pageStarts, at)
		}
		at = d.skipSpace(at)
		switch d.byteAt(at) {
		case closer:
			d.notePages(start, at+1, pageStarts)
			return at + 1
		case ',':
			at = d.skipSpace(at + 1)
		default:
			return malformed
		}
	}
	return malformed
}

func (d *document) notePages(start, end int, pageStarts []int) {
	if pageStarts == nil || end-start < largeValue {
		return
	}
	if d.pageStarts == nil {
		d.pageStarts = map[int][]int{}
	}
	d.pageStarts[start] = pageStarts
}

// key returns the quoted key that begins at start, and where its value begins.
func (d *document) key(start int) (quoted string, valueStart int) {
	if d.byteAt(start) != '"' {
		return "", malformed
	}
	end := d.endOfString(start)
	if end == malformed {
		return "", malformed
	}
	colon := d.skipSpace(end)
	if d.byteAt(colon) != ':' {
		return "", malformed
	}
	return d.source[start:end], d.skipSpace(colon + 1)
}

func unquote(quoted string) string {
	inner := quoted[1 : len(quoted)-1]
	if !strings.Contains(inner, `\`) {
		return inner
	}
	out, err := jsontext.AppendUnquote(make([]byte, 0, len(inner)), quoted)
	if err == nil {
		return frozen(out)
	}
	// A decoder can be told to put up with invalid UTF-8. Anything worse is shown as it was written.
	token, err := jsontext.NewDecoder(strings.NewReader(quoted), jsontext.AllowInvalidUTF8(true)).ReadToken()
	if err != nil {
		return inner
	}
	return token.String()
}

func quote(out []byte, s string) []byte {
	out, _ = jsontext.AppendQuote(out, s) // It replaces invalid UTF-8.
	return out
}
