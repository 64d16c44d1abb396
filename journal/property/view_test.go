package property_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stacktail/journal/property"
)

var dialect = &property.Dialect{
	SecretKey: "$mark", SecretSignature: "marked-secret", PlaintextKey: "clear", CiphertextKey: "sealed",
	Unknown: "not-yet-known", PropertyKeys: []string{"given", "got"}, TypeKey: "class",
	KeyringKeys: []string{"keyring"}, KeyringState: "inner", NameKeys: []string{"uses"},
	IdentityKeys: []string{"address", "class"},
}

func parse(source string) *property.Value { return dialect.Parse([]byte(source)) }

func secret(plaintext string) string {
	return fmt.Sprintf(`{"$mark":"marked-secret","clear":%q}`, plaintext)
}

func sealed(ciphertext string) string {
	return fmt.Sprintf(`{"$mark":"marked-secret","sealed":%q}`, ciphertext)
}

func render(lines iter.Seq[property.Line]) string {
	var out strings.Builder
	for line := range lines {
		fmt.Fprintf(&out, "%s %s%s\n", line.Mark, strings.Repeat("  ", line.Depth), line.Text)
	}
	return out.String()
}

func diff(before, after string, options property.Options) string {
	a, b := parse(before), parse(after)
	return render(property.NewView(options, a, b).Diff(a, b))
}

func TestSecretsAreMaskedEvenWhenRevealing(t *testing.T) {
	hidden := secret(`"hunter2"`)
	for name, sides := range map[string][2]string{
		"added":              {`{}`, `{"a":` + hidden + `}`},
		"became secret":      {`{"a":"hunter2"}`, `{"a":` + hidden + `}`},
		"a secret structure": {`{"a":{"b":["hunter2"]}}`, `{"a":` + secret(`{"b":["hunter2"]}`) + `}`},
		"moved in a list":    {`{"a":["hunter2","x"]}`, `{"a":["x",` + hidden + `]}`},
		"copied elsewhere":   {`{"a":"hunter2","url":"x"}`, `{"a":` + hidden + `,"url":"db?p=hunter2"}`},
		"all of the inputs":  {`{"a":"hunter2"}`, secret(`{"a":"hunter2"}`)},
		"in embedded JSON":   {`{}`, fmt.Sprintf(`{"a":%q}`, `{"b":`+hidden+`}`)},
	} {
		reveal := property.Options{Reveal: true}
		for _, got := range []string{diff(sides[0], sides[1], reveal), diff(sides[1], sides[0], reveal)} {
			if strings.Contains(got, "hunter2") || !strings.Contains(got, "[secret]") {
				t.Errorf("%s:\n%s", name, got)
			}
		}
	}
}

func TestParseAgreesWithTheStandardLibraryOnStructure(t *testing.T) {
	const sample = ` {"a":[1,-2.5e+3,true,null,{}],"b" : {"c":"d e","f":[[]]},"g":0} `
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		source := []byte(sample)
		source[random.IntN(len(source))] = sample[random.IntN(len(sample))]
		v := dialect.Parse(source)
		if (v != nil) != json.Valid(source) {
			t.Fatalf("%s: parsed is %t", source, v != nil)
		}
		var want bytes.Buffer
		if json.Compact(&want, source) == nil && want.String() != string(v.BlindedWith(nil)) {
			t.Fatalf("%s became %s", source, v.BlindedWith(nil))
		}
	}
}

func TestADialectWithoutMarksSeesNoSecrets(t *testing.T) {
	v := new(property.Dialect).Parse([]byte(`{"":"","a":{"":""}}`))
	if got := render(property.NewView(property.Options{}, v).Show(v)); strings.ContainsAny(got, "[(") {
		t.Error(got)
	}
}

func TestDiffFindsWhatWasInsertedInAList(t *testing.T) {
	var items []string
	for i := range 3000 {
		items = append(items, fmt.Sprintf(`{"port":%d}`, i))
	}
	list := func(items []string) string { return `{"a":[` + strings.Join(items, ",") + `]}` }
	edited := slices.Insert(slices.Delete(slices.Clone(items), 2000, 2001), 1, `"new"`)
	edited[5] = `{"port":-4}`
	want := "~ a:\n+   [1]: \"new\"\n~   [5]:\n~     port: 4 → -4\n-   [2000]:\n-     port: 2000\n"
	if got := diff(list(items), list(edited), property.Options{}); got != want {
		t.Errorf("got\n%.500s", got)
	}
	shortened := slices.Delete(slices.Clone(items), 10, 1010)
	if got := diff(list(items), list(shortened), property.Options{}); strings.Count(got, "\n") != 1+2*1000 {
		t.Errorf("got\n%.500s", got)
	}
}

func TestSequencesStopWhereTheirReaderDoes(t *testing.T) {
	before := parse(`{"a":[1,2],"b":"1\n2\n3\n4\n5\n6\n7\n8","c":"{\"d\":1}","e":[1],"f":{"g":"x\ny"}}`)
	after := parse(`{"a":[2,3],"b":"0\n2\n3\n4\n5\n6\n7\n9","c":"{\"d\":2}","e":"x\ny"}`)
	view := property.NewView(property.Options{}, before, after)
	for _, lines := range []iter.Seq[property.Line]{view.Diff(before, after), view.Show(before)} {
		all := slices.Collect(lines)
		for count := 1; count <= len(all); count++ {
			if got := firstLines(lines, count); !slices.Equal(got, all[:count]) {
				t.Errorf("the first %d lines are\n%s", count, render(slices.Values(got)))
			}
		}
	}
}

func firstLines(lines iter.Seq[property.Line], count int) (first []property.Line) {
	for line := range lines {
		if first = append(first, line); len(first) == count {
			break
		}
	}
	return first
}

func TestLongTextIsMaskedAcrossItsParts(t *testing.T) {
	options := property.Options{Redactor: property.NewRedactor([]string{"MADEUP-known"})}
	const tail = " MADEUP-known password=MADEUP-1 " +
		"-----BEGIN PRIVATE KEY-----\nMADEUP\nMADEUP\n-----END PRIVATE KEY-----"
	for length := 8<<10 - len(tail); length < 8<<10+2; length++ {
		got := diff(`{}`, fmt.Sprintf(`{"a":%q}`, strings.Repeat("x", length)+tail), options)
		if strings.Contains(got, "MADEUP") || strings.Count(got, "x") != length || !strings.Contains(got, "END") {
			t.Fatalf("after %d bytes: %s", length, strings.ReplaceAll(got, "x", ""))
		}
	}
}

func TestADifferenceThatNoLineShowsIsNamed(t *testing.T) {
	for after, want := range map[string]string{
		`a\r\npassword=one`:     "only the line endings differ",
		`a\r\npassword=one\r\n`: "only the line endings differ",
		`a\npassword=one`:       "only the line break at the end differs",
		`a\npassword=two\n`:     "only a masked part differs",
	} {
		got := diff(`{"a":"a\npassword=one\n"}`, `{"a":"`+after+`"}`, property.Options{})
		if got != "~ a:\n    "+want+"\n" {
			t.Errorf("%s:\n%s", after, got)
		}
	}
}

func TestAChangeLateInALongTextIsMaskedAndInContext(t *testing.T) {
	filler := strings.Repeat("an ordinary line\n", 20000)
	for name, form := range map[string]string{
		"a private key": "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat("MADEUP0\n", 30000) +
			"%s\n-----END PRIVATE KEY-----",
		"a block":    "password: |\n" + strings.Repeat("  MADEUP0\n", 30000) + "  %s\n",
		"a manifest": "kind: Secret\n" + filler + "data:\n  a: %s\n",
	} {
		text := func(value string) string { return fmt.Sprintf(`{"a":%q}`, filler+fmt.Sprintf(form, value)) }
		got := diff(text("MADEUP1"), text("MADEUP2"), property.Options{})
		if got != "~ a:\n    only a masked part differs\n" {
			t.Errorf("%s:\n%.300s", name, got)
		}
	}
	text := func(value string) string { return fmt.Sprintf(`{"a":%q}`, filler+value+"\n"+filler) }
	context := "    an ordinary line\n    an ordinary line\n"
	want := "~ a:\n    …\n" + context + "-   one\n+   two\n" + context
	if got := diff(text("one"), text("two"), property.Options{}); got != want {
		t.Errorf("got\n%.300s", got)
	}
}

func TestChangedPaths(t *testing.T) {
	const unknowns = `{"a":{"b":"not-yet-known"},"c":["not-yet-known"]}`
	var many []string
	for i := range 500 {
		many = append(many, fmt.Sprintf(`"k%d":1`, i))
	}
	for _, c := range []struct{ before, after, want string }{
		{`{"tags":{"env":"a","x":1},"n":1}`, `{"n":1,"tags":{"x":1,"env":"b"}}`, "tags.env"},
		{`{"a":[1,2,3],"gone":{"b":1}}`, `{"a":[1,9,2,3],"new":1}`, "a[1] gone new"},
		{`{"a":{"b.c":1}}`, `{"a":{"b.c":2}}`, `a["b.c"]`},
		{unknowns, unknowns, "a.b c"},
		{`{"a":{"name":1}}`, `{"a":` + secret(`{"name":2}`) + `}`, "a"},
		{`{"a":{},"z":1}`, `{"a":{` + strings.Join(many, ",") + `},"z":2}`, "a z"},
		{``, `{"a":1}`, "a"},
		{`{"a":{"b":` + sealed("x") + `},"c":1}`, `{"a":{"b":` + sealed("y") + `},"c":2}`, "c"},
		{`{"a":[` + sealed("x") + `,1]}`, `{"a":[` + sealed("y") + `,2]}`, "a[1]"},
		{`{"a":` + secret(`1`) + `}`, `{"a":` + secret(`2`) + `}`, "a"},
		{`{"a":"\u0062"}`, `{ "a": "b" }`, ""},
	} {
		before, after := parse(c.before), parse(c.after)
		got := property.NewView(property.Options{}, before, after).ChangedPaths(before, after)
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s to %.80s: got %q, want %s", c.before, c.after, got, c.want)
		}
	}
}

func Example() {
	fmt.Print(diff(
		`{"size":1.50,"password":"old","policy":"{\"allow\":[\"read\"]}","script":"one\ntwo\nthree\n"}`,
		`{"size":2,"password":"new","policy":"{\"allow\":[\"read\",\"write\"]}","script":"one\n2\nthree\n"}`,
		property.Options{}))
	// Output:
	// ~ size: 1.50 → 2
	// ~ password: [hidden] → [hidden]
	// ~ policy (JSON):
	// ~   allow:
	// +     [1]: "write"
	// ~ script:
	//     one
	// -   two
	// +   2
	//     three
}
