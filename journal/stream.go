package journal

import (
	"bytes"
	"cmp"
	"slices"
)

// stream reads the value at the window's position token by token, so that an
// export or a list of records of any size is held one element at a time. The
// window advances past each element that is done, and no further on an error.
func (d *scanner) stream() error {
	d.origin, d.ahead = d.position, lookahead{&d.window, d.position}
	d.tokens.Reset(&d.ahead, lenient()...)
	if d.unread[0] == '[' {
		return d.streamList()
	}
	return d.streamObject()
}

func (d *scanner) tokenPosition() int64 { return d.origin + d.tokens.InputOffset() }

// commit gives up the text before the next value.
func (d *scanner) commit() {
	d.advanceTo(max(d.position, d.tokenPosition()))
	peeked := d.between(d.position, d.ahead.position)
	d.advance(len(peeked) - len(bytes.TrimLeft(peeked, separators)))
}

func (d *scanner) streamList() error {
	err := eachInside(d.tokens, '[', ']', func() error {
		if d.tokens.PeekKind() != '{' {
			// Skipped to tell nesting past the limit from noise such as "[info] text".
			if err := d.tokens.SkipValue(); err != nil {
				return err
			}
			return errNotObject
		}
		d.commit()
		d.indent = d.column
		return cmp.Or(d.checkCount(), d.streamObject())
	})
	if err == nil {
		d.advanceTo(d.tokenPosition())
	}
	return err
}

// streamObject reads an export, a checkpoint, a request body or a single record.
func (d *scanner) streamObject() error {
	start, line := d.position, d.line
	var export *exportReader
	var others object
	container := false
	err := eachMember(d.tokens, func(name string) error {
		switch kind := d.tokens.PeekKind(); {
		case (name == "entries" || name == "events") && (kind == '[' || kind == 'n'):
			container = true
			return d.streamList()
		case (name == "deployment" || name == "checkpoint") && (kind == '{' || kind == 'n'):
			container, export = true, &exportReader{scanner: d}
			if name == "checkpoint" {
				return export.readCheckpoint()
			}
			return export.readDeployment()
		}
		from := d.tokenPosition()
		if err := d.tokens.SkipValue(); err != nil {
			return err
		}
		value := bytes.TrimLeft(d.between(from, d.tokenPosition()), ": \t\r\n")
		others = append(others, member{name, slices.Clone(value)})
		return nil
	})
	switch {
	case err != nil:
		return err
	case export != nil:
		err = export.finish(others, line)
	case !container:
		err = d.addFlat(d.between(start, d.tokenPosition()))
	}
	if err == nil {
		d.advanceTo(d.tokenPosition())
	}
	return err
}

// addFlat takes a valid JSON object, so a fault in it costs nothing around it.
func (d *scanner) addFlat(text []byte) error {
	record, err := d.convert.decodeRecord(text, false)
	switch {
	case isRefusal(err):
		return err
	case err != nil:
		d.flaw(Broken, err.Error())
	default:
		d.add(record)
	}
	return nil
}

// exportReader collects a snapshot from the scanner's tokens.
type exportReader struct {
	*scanner
	snapshot Snapshot
	secrets  []string
	// listed is true if it has a list of resources.
	listed bool
}

func (x *exportReader) readCheckpoint() error {
	return eachMember(x.tokens, func(name string) error {
		if name == "latest" {
			return x.readDeployment()
		}
		return x.tokens.SkipValue()
	})
}

func (x *exportReader) readDeployment() error {
	return eachMember(x.tokens, func(name string) error {
		if name == "resources" {
			return x.readResources()
		}
		value, err := x.tokens.ReadValue()
		x.secrets = append(x.secrets, plaintextSecrets(value)...)
		if err == nil && x.convert.setMember(&x.snapshot, name, value) != nil {
			return errMalformed
		}
		return err
	})
}

// malformedResource is an error that is found after the scanner has moved on.
type malformedResource struct{ line int }

func (malformedResource) Error() string { return errMalformed.Error() }

func (x *exportReader) readResources() error {
	decoded, count := newResourceDecoder(x.decoder.converter()), 0
	x.listed = true
	err := eachInside(x.tokens, '[', ']', func() error {
		if count++; count > maxResources {
			return tooManyResources()
		}
		x.commit()
		body, err := x.tokens.ReadValue()
		if err == nil {
			decoded.add(body, x.line)
		}
		return err
	})
	decoded.finish()
	x.snapshot.Resources, x.secrets = decoded.resources, append(x.secrets, decoded.secrets...)
	if err == nil && decoded.badLine > 0 {
		return malformedResource{decoded.badLine}
	}
	return err
}

func (x *exportReader) finish(envelope object, line int) error {
	s := &x.snapshot
	if s.setEnvelope(envelope) != nil {
		return errMalformed
	}
	// Other tools have deployments too, and taking one for an empty stack could end in an empty import.
	if s.Extras.manifest == nil && !x.listed && (s.Extras.version == 0 || len(s.Extras.inner) > 0) {
		x.flawAt(line, Broken, errUnrecognised.Error())
		return nil
	}
	x.add(Record{other: &otherRecord{snapshot: s, secrets: x.secrets}})
	if reason := s.Extras.Foreign(); reason != "" {
		x.batch = append(x.batch, Record{notice: &Notice{Kind: Newer, Line: line, Reason: reason}})
	}
	return nil
}
