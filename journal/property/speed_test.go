package property_test

import (
	"fmt"
	"strings"
	"testing"

	"stacktail/journal/property"
)

// repeated fills in a number for each # until the text has the given size.
func repeated(form string, size int) string {
	var out strings.Builder
	for i := 0; out.Len() < size; i++ {
		out.WriteString(strings.ReplaceAll(form, "#", fmt.Sprint(i)))
	}
	return out.String()
}

// BenchmarkFirstScreen times a resource of 7 MB from its bytes to 60 lines. In a diff, each version is that large.
func BenchmarkFirstScreen(b *testing.B) {
	const size, screen = 7 << 20, 60
	const rule = `{"name":"rule-#","ports":[80,443],"description":"lets traffic in from office #"},`
	objects := "[" + repeated(rule, size) + `"END"]`
	for _, shape := range []struct{ name, value string }{
		{"list", objects},
		{"table", "{" + repeated(`"key-#":"an ordinary value of some length, number #",`, size) + `"last":"END"}`},
		{"text", fmt.Sprintf("%q", repeated("service-#:\n  image: registry.example/app:#\n", size)+"END")},
		{"blob", fmt.Sprintf("%q", repeated("q83vEjRWeJq8#", size)+" END")},
		{"embedded", fmt.Sprintf("%q", objects)},
	} {
		source := `{"spec":{"template":` + shape.value + `}}`
		b.Run(shape.name+"/show", func(b *testing.B) {
			text := []byte(source)
			for b.Loop() {
				v := dialect.Parse(text)
				firstLines(property.NewView(property.Options{}, v).Show(v), screen)
			}
		})
		for name, changed := range map[string]string{
			"all-changed": strings.ReplaceAll(source, "1", "2"),
			"end-changed": strings.Replace(source, "END", "FIN", 1),
		} {
			b.Run(shape.name+"/"+name, func(b *testing.B) {
				old, current := []byte(source), []byte(changed)
				for b.Loop() {
					before, after := dialect.Parse(old), dialect.Parse(current)
					firstLines(property.NewView(property.Options{}, before, after).Diff(before, after), screen)
				}
			})
		}
	}
}

const buildOutput = "[#/500000] Compiling src/components/widget-#.ts: done in 12ms\n"

func BenchmarkMaskCredentials(b *testing.B) {
	output := repeated(buildOutput, 500_000*(len(buildOutput)+10))
	b.Run("lines", func(b *testing.B) {
		b.SetBytes(int64(len(output)))
		for b.Loop() {
			for line := range strings.Lines(output) {
				property.MaskCredentials(line)
			}
		}
	})
	for name, message := range map[string]string{
		"message":     output,
		"credentials": repeated(`{"name":"DB_PASSWORD","value":"made-up-#"},`, 7<<20),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(message)))
			for b.Loop() {
				property.MaskCredentials(message)
			}
		})
	}
}

func BenchmarkRedact(b *testing.B) {
	r := property.NewRedactor(strings.Fields(repeated("#-made-up-secret made-up-secret-# ", 15_000*42)))
	output := repeated(buildOutput, 1<<20)
	for name, text := range map[string]string{
		"redact":  output,
		"base64":  encode(output),
		"wrapped": strings.Join(wrapped(encode(output), 76), "\n"),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				r.Redact(text)
			}
		})
	}
	b.Run("learn", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			r.Learn([]string{fmt.Sprint("another-secret-", i)}, nil)
		}
	})
}
