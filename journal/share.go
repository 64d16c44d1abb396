package journal

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/internal/frame"
	"stacktail/journal/internal/object"
	"stacktail/journal/internal/standin"
	"stacktail/journal/property"
)

// ErrNotARecording is the error for sharing anything else.
var ErrNotARecording = errors.New("only a recording can be shared")

// Original is a recording that is to be shared, and what a replay of it knows.
type Original struct {
	Text io.Reader
	// Redactor masks the secrets that the recording has in the clear.
	// [Share] teaches it every other value that a message quotes.
	Redactor *property.Redactor
	// Resource returns the same text for all the URNs that one resource has had.
	Resource func(urn string) string
}

// Share writes a copy of a recording that has its names, structure and times, and none of its values.
// Values that were equal get equal stand-ins, so the copy still shows which properties changed.
func Share(w io.Writer, original Original) error {
	s := &sharer{Original: original, quotes: new(property.Quotes)}
	defer s.spool.Close()
	if err := s.firstPass(); err != nil {
		return err
	}
	for value := range s.standIns.Replaced() {
		if s.quotes.MayHold(value) {
			s.Redactor.Learn(nil, []string{value})
		}
	}
	s.quotes = nil
	return s.secondPass(w)
}

type sharer struct {
	Original
	// rules and standIns are nil until the header has named the engine.
	rules    *entry.Sharing
	standIns *standin.Table
	// quotes gathers the messages during the first pass, and is nil afterwards. messages counts them.
	quotes   *property.Quotes
	messages int
	// lines wait in spool for the second pass.
	lines []sharedLine
	spool Spool
}

// sharedLine locates a line of the copy, or the line of the original if that has a message.
type sharedLine struct {
	offset     int64
	size       int
	isOriginal bool
}

// firstPass replaces every value. It leaves the messages for later, since one may quote a value that comes after it.
func (s *sharer) firstPass() error {
	if err := frame.EachLine(s.Text, s.keep); err != nil {
		return err
	}
	if s.rules == nil {
		return ErrNotARecording
	}
	return s.spool.Err()
}

func (s *sharer) keep(line []byte) error {
	line = bytes.TrimSpace(line)
	messages := s.messages
	kept, err := s.line(line)
	hasMessage := s.messages > messages
	if hasMessage {
		kept = line
	}
	s.lines = append(s.lines, sharedLine{s.spool.Keep(kept), len(kept), hasMessage})
	return err
}

func (s *sharer) secondPass(w io.Writer) error {
	out := bufio.NewWriter(w)
	var text []byte
	for i, line := range s.lines {
		text = slices.Grow(text[:0], line.size)[:line.size]
		if err := s.spool.ReadAt(text, line.offset); err != nil {
			return err
		}
		shared := text
		if line.isOriginal {
			shared, _ = s.line(text) // The first pass has found any error.
		}
		if i > 0 {
			_ = out.WriteByte('\n') // Flush reports the first error.
		}
		_, _ = out.Write(shared)
	}
	return out.Flush()
}

func (s *sharer) line(line []byte) ([]byte, error) {
	header, exit, err := ParseMarker(line)
	switch {
	case err != nil || len(line) == 0:
		return nil, err
	case header != nil:
		return s.header(header)
	case s.rules == nil && line[0] == '{':
		return nil, ErrNotARecording
	case exit != nil:
		exit.Error, exit.Lost = s.mask(exit.Error), s.mask(exit.Lost)
		return json.Marshal(marker{Exit: exit})
	}
	return s.record(line), nil
}

func (s *sharer) record(line []byte) []byte {
	// What cannot be read cannot be cleaned. It stays a flaw of the same kind in the same place.
	members, err := object.Parse(line)
	switch {
	case line[0] != '{':
		return []byte("(a line of text was removed)")
	case err != nil:
		return []byte(`{"a damaged record was removed"}`)
	}
	shared := s.appendMembers(append(make([]byte, 0, len(line)), '{'), members, scope{})
	for _, m := range members {
		isKind := s.rules.KindSuffix != "" && strings.HasSuffix(m.Name, s.rules.KindSuffix)
		if isKind && s.treatmentOf(m, scope{}) == entry.Dropped {
			shared = append(standin.AppendName(shared, m.Name), "{}"...)
		}
	}
	return append(shared, '}')
}

func (s *sharer) header(header *Header) ([]byte, error) {
	engine := EngineNamed(header.Engine)
	sharing, ok := engine.(entry.Sharer)
	if !ok || header.Engine != "" && header.Engine != engine.Terms().ID {
		return nil, fmt.Errorf("a recording of %.40q cannot be shared", header.Engine)
	}
	s.rules, header.Shared = sharing.Sharing(), true
	s.standIns = standin.NewTable(engine.Dialect(), s.rules.IDProperty, s.Redactor)
	return json.Marshal(marker{Header: header})
}

// scope is where an object is: the name of the member that holds it, and the resource that it is about.
type scope struct{ parent, owner string }

func (s *sharer) treatmentOf(m object.Member, at scope) entry.Treatment {
	return cmp.Or(s.rules.Members[at.parent+"."+m.Name], s.rules.Members[m.Name])
}

// appendMembers treats what is between the braces of an object outside the properties.
func (s *sharer) appendMembers(out []byte, members object.Object, at scope) []byte {
	if owner := members.Get(s.rules.Owner); owner != nil {
		at.owner = s.Resource(standin.Text(owner))
	}
	for _, m := range members {
		if treatment := s.treatmentOf(m, at); treatment != entry.Dropped {
			out = s.appendValue(standin.AppendName(out, m.Name), m.Value, treatment, scope{m.Name, at.owner})
		}
	}
	return out
}

func (s *sharer) appendValue(out, value []byte, treatment entry.Treatment, at scope) []byte {
	switch {
	case treatment == entry.KeptWhole || string(value) == "null":
		return append(out, value...)
	case treatment == entry.Properties:
		return s.standIns.AppendProperties(out, value, at.owner)
	case value[0] == '[':
		out = append(out, '[')
		for _, item := range standin.Items(value) {
			out = s.appendValue(standin.Separate(out), item, treatment, at)
		}
		return append(out, ']')
	case value[0] == '{':
		members, _ := object.Parse(value) // The whole record has been parsed.
		out = append(out, '{')
		if treatment != entry.KeptByName {
			return append(s.appendMembers(out, members, at), '}')
		}
		for _, m := range members {
			out = s.appendValue(standin.AppendName(out, m.Name), m.Value, entry.Kept, scope{at.parent, m.Name})
		}
		return append(out, '}')
	case treatment == entry.Kept:
		return append(out, value...)
	case treatment == entry.Masked:
		return append(out, object.Encode(s.mask(standin.Text(value)))...)
	case treatment == entry.ProviderReference:
		return append(out, object.Encode(s.standIns.Provider(standin.Text(value)))...)
	default:
		return append(out, object.Encode(s.standIns.ID(standin.Text(value)))...)
	}
}

// mask only takes note of a message during the first pass.
func (s *sharer) mask(message string) string {
	message = s.rules.Uncoloured(message)
	if s.quotes == nil {
		return s.Redactor.Mask(message)
	}
	s.messages++
	s.quotes.Add(message)
	return ""
}
