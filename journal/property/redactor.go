package property

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A known value shorter than these could be there by chance, and to strike it out would show what it is.
const (
	shortestKnown  = 7
	shortestNumber = 8
	shortestWord   = 12
)

// filterBits is the logarithm of the size of a Redactor's filter.
const filterBits = 22

// Redactor masks known values inside other text: secrets as [secret], and credentials as [hidden]. The zero
// value is ready to learn, and a nil one knows nothing. It is safe for concurrent use.
type Redactor struct {
	mu sync.RWMutex
	// masks has each spelling of each value, and what stands in for it.
	masks map[string]string
	// lengths has the lengths of the spellings that begin with each prefix, in ascending order.
	lengths map[prefix][]int
	// encoded has the prefixes with which a spelling can begin inside base64.
	encoded map[prefix]bool
	// longest is the length of the longest spelling.
	longest int
	// filter has a bit set for each prefix of either kind. It spares a map lookup at nearly every byte;
	// see BenchmarkRedact.
	filter   *[1 << filterBits / 64]uint64
	revision int
}

// prefix is the first shortestKnown bytes of a text, packed.
type prefix uint64

func prefixOf(s string) (p prefix) {
	for i := range shortestKnown {
		p = p.shifted(s[i])
	}
	return p
}

func (p prefix) shifted(next byte) prefix { return (p<<8 | prefix(next)) & (1<<(8*shortestKnown) - 1) }

// bitAmong gives the prefix a place in a set of 1<<bits bits.
func (p prefix) bitAmong(bits int) (word int, bit uint64) {
	const goldenRatio = 0x9e3779b97f4a7c15
	hash := uint64(p) * goldenRatio >> (64 - bits)
	return int(hash / 64), 1 << (hash % 64)
}

// NewRedactor returns a redactor that knows the given secrets.
func NewRedactor(secrets []string) *Redactor {
	r := new(Redactor)
	r.Learn(secrets, nil)
	return r
}

// Learn adds values, at a cost that does not depend on how many are known, and reports whether any text may now
// be masked differently. A value that is given as both kinds, in any order, is a secret.
func (r *Redactor) Learn(secrets, credentials []string) (changed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.revision
	for _, secret := range secrets {
		r.learn(secret, secretMask)
		// A message may quote only the password of a secret URL or document.
		for _, part := range credentialsIn(secret) {
			r.learn(part, secretMask)
		}
	}
	for _, credential := range credentials {
		r.learn(credential, credentialMask)
	}
	return r.revision != before
}

// Revision rises whenever [Redactor.Learn] reports a change, so it can be part of the key of a cache.
func (r *Redactor) Revision() int {
	if r == nil {
		return 0
	}
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.revision
}

func (r *Redactor) learn(value, mask string) {
	if !isDistinctive(strings.TrimSpace(value)) {
		return
	}
	if r.masks == nil {
		r.masks = map[string]string{}
		r.lengths = map[prefix][]int{}
		r.encoded = map[prefix]bool{}
		r.filter = new([1 << filterBits / 64]uint64)
	}
	for _, spelling := range spellings(value) {
		if r.learnSpelling(spelling, mask) {
			r.learnEncodedStarts(spelling)
		}
	}
	for _, spelling := range encodedSpellings(value) {
		r.learnSpelling(spelling, mask)
	}
}

func (r *Redactor) learnSpelling(spelling, mask string) (changed bool) {
	if known := r.masks[spelling]; known == mask || known == secretMask {
		return false
	}
	r.masks[strings.Clone(spelling)] = mask
	r.longest = max(r.longest, len(spelling))
	r.revision++
	start := prefixOf(spelling)
	r.addToFilter(start)
	if at, found := slices.BinarySearch(r.lengths[start], len(spelling)); !found {
		r.lengths[start] = slices.Insert(r.lengths[start], at, len(spelling))
	}
	return true
}

func (r *Redactor) learnEncodedStarts(spelling string) {
	// Base64 is longer than its text, so these few bytes give more than a prefix at any alignment.
	for _, core := range encodedCores(spelling[:shortestKnown]) {
		for _, start := range [...]prefix{prefixOf(core), prefixOf(toURLAlphabet.Replace(core))} {
			r.encoded[start] = true
			r.addToFilter(start)
		}
	}
}

func (r *Redactor) addToFilter(start prefix) {
	word, bit := start.bitAmong(filterBits)
	r.filter[word] |= bit
}

// commonValue matches what is longer than a word and still turns up everywhere.
var commonValue = regexp.MustCompile(`^(?:(?:[a-z]{2,12}-){1,2}(?:north|south|east|west|central){1,2}-?\d[a-z]?|` +
	`127\.0\.0\.1|0\.0\.0\.0(?:/0)?|\[secret]|\[hidden]|-----[A-Z ]+-----|apiVersion: \S+|` + sharedValue + `)$`)

// isDistinctive reports whether a value is too long to be an ordinary word or number.
func isDistinctive(value string) bool {
	switch {
	case len(value) < shortestKnown:
		return false
	case isDigits(value):
		return len(value) >= shortestNumber
	case isPlainWord(value):
		return len(value) >= shortestWord
	default:
		return !commonValue.MatchString(value)
	}
}

// spellings lists the forms in which a message may quote a value: as it is, escaped, or line by line.
func spellings(value string) []string {
	trimmed := strings.TrimSpace(value)
	quoted := quote(nil, trimmed)
	escaped := string(quoted[1 : len(quoted)-1])
	forms := []string{trimmed, escaped, escapeHTML.Replace(escaped), url.QueryEscape(trimmed), url.PathEscape(trimmed)}
	for line := range strings.Lines(trimmed) {
		line = strings.TrimSpace(line)
		if len(line) >= shortestWord && isDistinctive(line) {
			forms = append(forms, line)
		}
	}
	return slices.Compact(forms)
}

// escapeHTML does what Go's JSON encoder does to a string, and most providers are written in Go.
var escapeHTML = strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "&", `\u0026`)

// Redact returns s with the known secrets and credentials masked.
func (r *Redactor) Redact(s string) string { return masker{known: r}.mask(s) }

// RedactSecrets returns s with only the known secrets masked.
func (r *Redactor) RedactSecrets(s string) string { return masker{known: r, reveal: true}.mask(s) }

// Mask returns a message with the known values masked, and whatever [MaskCredentials] would mask.
func (r *Redactor) Mask(message string) string { return masker{known: r, guess: true}.mask(message) }

// appendMatches adds the known values that begin in s[from:to]. They may overlap, and may end after to.
func (r *Redactor) appendMatches(found []strike, s string, from, to int, onlySecrets bool) []strike {
	if r == nil || len(s) < shortestKnown {
		return found
	}
	r.mu.RLock()
	defer r.mu.RUnlock()
	if r.masks == nil {
		return found
	}
	found, hints := r.scan(found, s, from, to, onlySecrets)
	return r.appendEncoded(found, s, from, to, hints, onlySecrets)
}

// scan adds the spellings that begin in s[from:to], and returns the offsets at which one may begin in base64.
func (r *Redactor) scan(found []strike, s string, from, to int, onlySecrets bool) (_ []strike, hints []int) {
	// A hint at to still counts, since the character before it may hold the first bits of the value.
	last := min(to, len(s)-shortestKnown)
	for at := r.nextInFilter(s, from, last); at <= last; at = r.nextInFilter(s, at+1, last) {
		start := prefixOf(s[at:])
		if r.encoded[start] {
			hints = append(hints, at)
		}
		for _, length := range r.lengths[start] {
			if at == to || at+length > len(s) {
				break
			}
			match := strike{from: at, to: at + length, mask: r.masks[s[at:at+length]]}
			if (match.mask == secretMask || match.mask != "" && !onlySecrets) && isWhole(s, match) {
				found = append(found, match)
			}
		}
	}
	return found, hints
}

// nextInFilter returns the first offset up to last whose prefix may be known, or else a greater one.
func (r *Redactor) nextInFilter(s string, from, last int) int {
	if from > last {
		return from
	}
	filter, start := r.filter, prefixOf(s[from:])>>8
	for i, next := range []byte(s[from+shortestKnown-1 : last+shortestKnown]) {
		start = start.shifted(next)
		if word, bit := start.bitAmong(filterBits); filter[word]&bit != 0 {
			return from + i
		}
	}
	return last + 1
}

// escapeAtEnd matches the escapes that end in a letter or a digit and are still no part of the next word.
var escapeAtEnd = regexp.MustCompile(`(?:\\[nrt]|\\u[[:xdigit:]]{4}|%[[:xdigit:]]{2}|\[[\d;]*m|\s-[a-zA-Z])$`)

// isWhole is false of a match that may be a chance part of a longer word or number.
func isWhole(s string, match strike) bool {
	const beyondChance = 16
	if match.to-match.from >= beyondChance {
		return true
	}
	joinedAt := func(at int) bool { return isAlphanumeric(byteAt(s, at-1)) && isAlphanumeric(byteAt(s, at)) }
	return !joinedAt(match.to) && (!joinedAt(match.from) || escapeAtEnd.MatchString(lineBefore(s, match.from)))
}

// maskOf returns what stands in for a value that is known as a whole, and otherwise "".
func (r *Redactor) maskOf(value string) string {
	if r == nil {
		return ""
	}
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.masks[strings.TrimSpace(value)]
}
