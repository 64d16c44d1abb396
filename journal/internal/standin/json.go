package standin

import (
	"bytes"

	"github.com/goccy/go-json/jsontext"

	"stacktail/journal/internal/object"
)

// Text returns what a JSON string holds, and any other value as it is written.
func Text(value []byte) string {
	if len(value) == 0 || value[0] != '"' {
		return string(value)
	}
	text, _ := jsontext.AppendUnquote(nil, value) // It replaces invalid UTF-8.
	return string(text)
}

// Items returns the texts of the items of a JSON array that is known to be valid. They point into list.
func Items(list []byte) (items [][]byte) {
	tokens := object.NewTokens(bytes.NewBuffer(list))
	_ = object.EachInside(tokens, '[', ']', func() error {
		item, err := tokens.ReadValue()
		end := int(tokens.InputOffset())
		items = append(items, list[end-len(item):end])
		return err
	})
	return items
}

// Separate adds a comma to an unfinished list or object, unless that has only just been opened.
func Separate(out []byte) []byte {
	if last := out[len(out)-1]; last == '[' || last == '{' {
		return out
	}
	return append(out, ',')
}

// AppendName begins a member of an unfinished object.
func AppendName(out []byte, name string) []byte {
	out, _ = jsontext.AppendQuote(Separate(out), name) // It replaces invalid UTF-8.
	return append(out, ':')
}
