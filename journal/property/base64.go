package property

import (
	"encoding/base64"
	"slices"
	"strings"
)

// The widths at which the base64 command and OpenSSL break their lines.
const (
	mimeWidth = 76
	pemWidth  = 64
)

var (
	toURLAlphabet = strings.NewReplacer("+", "-", "/", "_")
	// toBareBase64 leaves one line in the standard alphabet.
	toBareBase64 = strings.NewReplacer("-", "+", "_", "/", "\n", "", "\r", "", " ", "", "\t", "")
)

func isEitherBase64Byte(c byte) bool { return isBase64Byte(c) || c == '-' || c == '_' }

// encodedCores returns what a text becomes inside longer base64, at each of its three alignments. The character at
// either edge is left out if it also depends on a neighbour.
func encodedCores(text string) (cores [3]string) {
	const byteBits, characterBits = 8, 6
	padded := append(make([]byte, len(cores)-1), text...)
	for before := range cores {
		encoded := base64.RawStdEncoding.EncodeToString(padded[len(cores)-1-before:])
		first := (before*byteBits + characterBits - 1) / characterBits
		cores[before] = encoded[first : (before+len(text))*byteBits/characterBits]
	}
	return cores
}

// encodedSpellings returns a value in base64. For a long one it adds the lines that the base64 command prints, with
// and without echo's line break, since an engine may report each line as a message of its own.
func encodedSpellings(value string) []string {
	forms := []string{base64.StdEncoding.EncodeToString([]byte(value))}
	if len(forms[0]) <= mimeWidth {
		return forms
	}
	for _, input := range []string{value, value + "\n"} {
		for line := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, []byte(input)), mimeWidth) {
			if len(line) >= shortestWord {
				forms = append(forms, string(line))
			}
		}
	}
	return forms
}

// appendEncoded adds each run of base64 in s[from:to] that decodes to text with a known value in it. To decode
// every word would be slow, so it tries only the runs at hints, and wrapped ones, where a line break can split a hint.
func (r *Redactor) appendEncoded(found []strike, s string, from, to int, hints []int, onlySecrets bool) []strike {
	// A huge run is masked in parts, and each looks only as far as a value can reach, encoded and indented.
	reach := 2*r.longest + 2*mimeWidth
	nearFrom, near := max(0, from-reach), s[:min(len(s), to+reach)]
	examine := func(start int) (end int) {
		end = endOfBase64(near, start)
		if start >= to || end <= from {
			return end
		}
		if mask := r.maskOfEncoded(s[start:end], onlySecrets); mask != "" {
			end = endOfBase64(s, start)
			found = append(found, strike{max(from, start), end, mask})
		}
		return end
	}
	examined := 0
	for _, hint := range hints {
		if hint >= examined {
			examined = examine(startOfBase64(s, nearFrom, hint))
		}
	}
	for at := nearFrom; at < len(near); {
		lineEnd := endOfLine(near, at)
		if start, ok := fullLineOfBase64(near, at, lineEnd); ok {
			lineEnd = max(lineEnd, examine(start))
		}
		at = lineEnd + 1
	}
	return found
}

// maskOfEncoded returns the mask of the known values in a run of base64, or "" if it has none.
func (r *Redactor) maskOfEncoded(run string, onlySecrets bool) (mask string) {
	const group = 4
	run = toBareBase64.Replace(strings.TrimRight(run, "="))
	// The run may begin with something else, such as a path, so any character of a group may be the first.
	for skipped := range min(group, len(run)) {
		decoded, _ := base64.RawStdEncoding.DecodeString(run[skipped:]) // What comes before a bad end is enough.
		matches, _ := r.scan(nil, string(decoded), 0, len(decoded), onlySecrets)
		for _, match := range matches {
			if mask = match.mask; mask == secretMask {
				return mask
			}
		}
	}
	return mask
}

func isFullLine(line string) bool { return len(line) == mimeWidth || len(line) == pemWidth }

// fullLineOfBase64 returns the start of the run that ends a line, if it may go on in the next.
func fullLineOfBase64(s string, lineStart, lineEnd int) (start int, ok bool) {
	if lineEnd-lineStart < pemWidth || lineEnd == len(s) {
		return 0, false
	}
	if s[lineEnd-1] == '\r' {
		lineEnd--
	}
	start = startOfBase64(s, lineStart, lineEnd)
	return start, isFullLine(s[start:lineEnd])
}

// startOfBase64 goes back from an offset to the start of its run on that line, but no further than limit.
func startOfBase64(s string, limit, at int) int {
	start := at
	for start > limit && isEitherBase64Byte(s[start-1]) {
		start--
	}
	// The end of an escape or a colour looks like base64, and is no part of it.
	afterColour := min(len(s), skipWhile(s, start, isDigit)+len("m"))
	switch before := byteAt(s, start-1); {
	case before == '\\':
		start = skipSeparator(s, start-1)
	case before == '%':
		start += len("3D")
	case (before == '[' || before == ';') && escapeAtEnd.MatchString(lineBefore(s, afterColour)):
		start = afterColour
	}
	return min(start, at)
}

// endOfBase64 returns the end of a run and its padding. After a full line, the run goes on if the next is all base64.
func endOfBase64(s string, start int) int {
	end := skipWhile(s, start, isEitherBase64Byte)
	for isFullLine(s[start:end]) && isOneOf(byteAt(s, end), "\r\n") {
		start = skipAny(s, min(len(s), endOfLine(s, end)+1), " \t")
		next := skipWhile(s, start, isEitherBase64Byte)
		if next == start || next < len(s) && !isOneOf(s[next], "=\r\n\"'") {
			break
		}
		end = next
	}
	return skipAny(s, end, "=")
}
