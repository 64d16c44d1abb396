package property_test

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"stacktail/journal/property"
)

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func wrapped(text string, width int) (lines []string) {
	for line := range slices.Chunk([]byte(text), width) {
		lines = append(lines, string(line))
	}
	return lines
}

// checkStruck also checks that a shared copy would learn the value.
func checkStruck(t *testing.T, value, message, want string) {
	t.Helper()
	if got := property.NewRedactor([]string{value}).Redact(message); got != want {
		t.Errorf("knowing %q, %q became %q, want %q", value, message, got, want)
	}
	quotes := new(property.Quotes)
	if quotes.Add(message); !quotes.MayHold(value) {
		t.Errorf("%q was ruled out of %q", value, message)
	}
}

func TestAKnownValueIsStruckWithTheBase64AroundIt(t *testing.T) {
	for _, value := range []string{"hunter2", "???>>>~~~made-up", "MADEUP887c6629e3f334"} {
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
			for _, before := range []string{"", ":", "a:", "ab:", "app:"} {
				for _, after := range []string{"", "\n", "@h", " and more"} {
					run := encoding.EncodeToString([]byte(before + value + after))
					checkStruck(t, value, "sent "+run+", in vain", "sent [secret], in vain")
				}
			}
		}
	}
}

func TestWhereStruckBase64BeginsAndEnds(t *testing.T) {
	const value = "MADEUP-known"
	for form, want := range map[string]string{
		"auth=%s&a=b":            "auth=[secret]&a=b",
		`"a\n%s\nb"`:             `"a\n[secret]\nb"`,
		"\x1b[1;31m%s\x1b[0m":    "\x1b[1;31m[secret]\x1b[0m",
		"a%%3D%s":                "a%3D[secret]",
		"https://h.example/a/%s": "https://h.[secret]",
		"[%s]\nfailed":           "[[secret]]\nfailed",
	} {
		checkStruck(t, value, fmt.Sprintf(form, encode("app:"+value)), want)
	}
}

func TestAKnownValueIsFoundInWrappedBase64(t *testing.T) {
	const value = "MADEUP-known"
	for width, lineBreak := range map[int]string{76: "\n", 64: "\r\n  "} {
		for before := range 120 {
			lines := wrapped(encode(strings.Repeat(".", before)+value+strings.Repeat(".", 60)), width)
			checkStruck(t, value, "got "+strings.Join(lines, lineBreak)+"\nError: no", "got [secret]\nError: no")
		}
	}
	long := strings.Repeat("MADEUP-long", 12)
	for _, line := range wrapped(encode(long+"\n"), 76) {
		checkStruck(t, long, line, "[secret]")
	}
}

func TestBase64WithoutAKnownValueStays(t *testing.T) {
	r := property.NewRedactor([]string{"prod", "5432", "hunter2", "MADEUP-known-1"})
	for _, text := range []string{"prod:5432", "hunter3", "hunter22", "MADEUP-known-2", "MADEUP-kn"} {
		for _, before := range []string{"", ":", "a:"} {
			if run := encode(before + text); r.Redact(run) != run {
				t.Errorf("%q was struck in base64", before+text)
			}
		}
	}
}

func TestASecretOutranksACredentialInBase64(t *testing.T) {
	r := new(property.Redactor)
	r.Learn([]string{"marked-1"}, []string{"guessed-1"})
	message := encode("a:guessed-1") + " " + encode("guessed-1:marked-1:guessed-1")
	if got := r.Redact(message); got != "[hidden] [secret]" {
		t.Error(got)
	}
	if got := r.RedactSecrets(message); got != encode("a:guessed-1")+" [secret]" {
		t.Error(got)
	}
}

func TestLongBase64IsMaskedAcrossItsParts(t *testing.T) {
	const value, bytesInAPart = "MADEUP-known", 6 << 10
	options := property.Options{Redactor: property.NewRedactor([]string{value})}
	for before := bytesInAPart - 150; before < bytesInAPart+20; before++ {
		run := encode(strings.Repeat("\x00", before) + value + "\n")
		for _, text := range []string{run, strings.Join(wrapped(run, 76), "\n")} {
			got := diff(`{}`, fmt.Sprintf(`{"a":%q}`, text), options)
			// Zero bytes are all A, so any other character holds bits of the value.
			if rest := strings.NewReplacer(`"`, "", "A", "", "+", "", " ", "", "\n", "").Replace(got); rest != "a:[secret]" {
				t.Fatalf("after %d bytes: %s", before, rest)
			}
		}
	}
}
