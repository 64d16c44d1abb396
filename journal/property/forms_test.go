package property_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"stacktail/journal/property"
)

// form is one line of testdata/forms.txt, which describes them.
type form struct {
	line                   int
	verdict, where, marked string
}

var (
	credentialInText = regexp.MustCompile(`‹[^›]*›`)
	credentialInJSON = regexp.MustCompile(`"‹[^›]*›"|‹[^›]*›`)
	unmark           = strings.NewReplacer("‹", "", "›", "")
)

func readForms(t *testing.T) (forms []form) {
	t.Helper()
	table, err := os.ReadFile("testdata/forms.txt")
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range strings.Split(string(table), "\n") {
		fields := strings.SplitN(strings.TrimSpace(line), " ", 3)
		if len(fields) == 3 && fields[0] != "#" {
			forms = append(forms, form{i + 1, fields[0], fields[1], strings.ReplaceAll(fields[2], "⏎", "\n")})
		}
	}
	return forms
}

func TestForms(t *testing.T) {
	for _, f := range readForms(t) {
		t.Run(strconv.Itoa(f.line), func(t *testing.T) {
			if (f.verdict == "hide") != credentialInText.MatchString(f.marked) {
				t.Fatal("a form to hide, and no other, must mark its credentials")
			}
			source, want := unmark.Replace(f.marked), credentialInText.ReplaceAllString(f.marked, "[hidden]")
			if got := property.MaskCredentials(source); f.where == "text" && got != want {
				t.Fatalf("got\n%s\nwant\n%s", got, want)
			}
			properties := f.marked
			if f.where == "text" || f.where == "file" {
				properties = fmt.Sprintf(`{"a":%q}`, f.marked)
			}
			checkProperties(t, properties, f.where)
		})
	}
}

// checkProperties compares the masked view with a revealed one, whose marked parts were replaced beforehand.
func checkProperties(t *testing.T, marked, typeName string) {
	t.Helper()
	got := diff(`{}`, unmark.Replace(marked), property.Options{Type: typeName})
	struck := credentialInJSON.ReplaceAllStringFunc(marked, func(credential string) string {
		if _, err := strconv.Atoi(unmark.Replace(credential)); err == nil || credential[0] == '"' {
			return `"[hidden]"`
		}
		return "[hidden]"
	})
	want := diff(`{}`, struck, property.Options{Type: typeName, Reveal: true})
	// A value that is struck out may no longer need a block of its own, or quotes.
	layout := strings.NewReplacer(`"`, "", " ", "", "\n+", "")
	if got == "" || layout.Replace(got) != layout.Replace(want) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	revealed := diff(`{}`, unmark.Replace(marked), property.Options{Type: typeName, Reveal: true})
	if strings.Contains(revealed, "[hidden]") {
		t.Errorf("not revealed:\n%s", revealed)
	}
}

func TestBrokenFormsAreMaskedWithoutHarm(t *testing.T) {
	forms := readForms(t)
	random := rand.New(rand.NewPCG(3, 4))
	piece := func() string {
		source := unmark.Replace(forms[random.IntN(len(forms))].marked)
		return source[random.IntN(2)*random.IntN(len(source)):]
	}
	known := property.NewRedactor([]string{"user:pass"})
	for range 20000 {
		first, second := piece(), piece()
		source := first[:random.IntN(len(first)+1)] + second[:random.IntN(len(second)+1)]
		known.Redact(source) // It must not panic on a run of base64 that is cut short.
		// What is left must be the source's own text, in its order.
		rest := source
		for kept := range strings.SplitSeq(property.MaskCredentials(source), "[hidden]") {
			var found bool
			if _, rest, found = strings.Cut(rest, kept); !found {
				t.Fatalf("%q became %q", source, property.MaskCredentials(source))
			}
		}
	}
}
