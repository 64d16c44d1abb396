package property_test

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"stacktail/journal/internal/standin"
	"stacktail/journal/property"
)

func TestRedactorStrikesWholeDistinctiveValues(t *testing.T) {
	r := new(property.Redactor)
	r.Learn([]string{
		"prod", "production", "5432", "us-east-1", "hunter2", "hunter2-and-more", `say "a<b" now`, "p@ss/w0rd!",
		"the first line\nand the second", "abcd-1234", "1234-wxyz", "redis://u:inner-pw9@host",
	}, []string{"guessed-99", "hunter2"})
	for message, want := range map[string]string{
		"web-prod in production, us-east-1:5432":   "web-prod in production, us-east-1:5432",
		"hunter2, hunter22, xhunter2, db-hunter2":  "[secret], hunter22, xhunter2, db-[secret]",
		"hunter2-and-more guessed-99":              "[secret] [hidden]",
		"a\\nhunter2 %3Dhunter2 \x1b[31mhunter2":   "a\\n[secret] %3D[secret] \x1b[31m[secret]",
		`say \"a<b\" now, say \"a\u003cb\" now`:    "[secret], [secret]",
		"p%40ss%2Fw0rd%21 aHVudGVyMg==":            "[secret] [secret]",
		"  the first line\n  and the second":       "  [secret]\n  [secret]",
		"abcd-1234-wxyz and inner-pw9 were denied": "[secret] and [secret] were denied",
	} {
		if got := r.Redact(message); got != want {
			t.Errorf("%q became %q, want %q", message, got, want)
		}
	}
	if got := r.RedactSecrets("hunter2 guessed-99"); got != "[secret] guessed-99" {
		t.Error(got)
	}
	const message, want = "password=hunter2 token=other-1", "password=[secret] token=[hidden]"
	if got, inTurn := r.Mask(message), property.MaskCredentials(r.Redact(message)); got != want || inTurn != want {
		t.Errorf("got %q and %q", got, inTurn)
	}
}

func TestLearnReportsChanges(t *testing.T) {
	r := property.NewRedactor(nil)
	value := []string{"MADEUP-1"}
	got := []bool{
		r.Learn(nil, value), r.Learn(nil, value), r.Learn(value, nil), r.Learn(value, value),
		r.Learn([]string{"dev"}, nil),
	}
	if want := []bool{true, false, true, false, false}; !slices.Equal(got, want) || r.Revision() == 0 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRedactorIsReadWhileItLearns(t *testing.T) {
	r := property.NewRedactor([]string{"MADEUP-first"})
	var learner sync.WaitGroup
	learner.Go(func() {
		for i := range 500 {
			r.Learn([]string{fmt.Sprint("MADEUP-", i)}, nil)
		}
	})
	for range 500 {
		if got := r.Redact("MADEUP-first"); got != "[secret]" {
			t.Error(got)
		}
	}
	learner.Wait()
}

func TestRevealShowsOnlyKnownCredentials(t *testing.T) {
	options := property.Options{Redactor: new(property.Redactor), Reveal: true}
	options.Redactor.Learn([]string{"marked-1", `{"a":"whole"}`}, []string{"guessed-1"})
	got := diff(`{}`, `{"a":"marked-1 guessed-1","b":"{\"a\":\"whole\"}"}`, options)
	if want := "+ a: \"[secret] guessed-1\"\n+ b: [secret]\n"; got != want {
		t.Error(got)
	}
}

var record = `{"address":"db-marked-1","uses":{"password":["other-resource"]},"keyring":{"inner":{"salt":"MADEUP"}},
	"class":"kubernetes_secret","message":"marked-1 and guessed-1 were refused",
	"old":{"given":{"a":"exposed-1","httpTokens":"required","data":{"x":"ZGVjb2RlZC0x"}}},
	"new":{"given":{"a":` + secret(`"marked-1"`) + `,"password":"guessed-1","address":"x://u:guessed-2@h/marked-1"}}}`

func TestSensitiveTellsSecretsFromCredentials(t *testing.T) {
	secrets, credentials := parse(record).Sensitive()
	const want = "[exposed-1 marked-1] [ZGVjb2RlZC0x decoded-1 guessed-1 guessed-2]"
	if got := fmt.Sprint(secrets, credentials); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestShowRecordMasksPropertiesAndKeyringsButNotNames(t *testing.T) {
	got := render(property.ShowRecord(property.Options{}, parse(record)))
	for _, want := range []string{"other-resource", "inner: [secret]", "a: [secret]", "x: [hidden]", `"required"`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in\n%s", want, got)
		}
	}
}

func TestBlindedWithStrikesSecretsButNotIdentities(t *testing.T) {
	r := new(property.Redactor)
	r.Learn(parse(record).Sensitive())
	got := string(parse(record).BlindedWith(r))
	for _, want := range []string{
		`"address":"db-marked-1"`, `"[secret] and guessed-1 were refused"`, `"a":"[secret]"`,
		`"a":{"$mark":"marked-secret","sealed":"[secret]"}`, `"address":"x://u:guessed-2@h/[secret]"`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
	embedded := parse(fmt.Sprintf(`{"a":%q}`, `[`+secret(`"x1"`)+`]`))
	if got := string(embedded.BlindedWith(nil)); strings.Contains(got, "x1") {
		t.Error(got)
	}
}

func TestQuotesRuleOutOnlyWhatARedactorWouldNotFind(t *testing.T) {
	const value = " made up <a/b> \"x\"\nthe second line 42\n"
	for _, message := range []string{
		"got " + value, `got made up \u003ca/b\u003e \"x\"\nthe second line 42.`, "in the second line 42",
		"?q=" + url.QueryEscape(strings.TrimSpace(value)), base64.StdEncoding.EncodeToString([]byte(value)),
		"made up <a/b>", "the second line 43", "short", "",
	} {
		quotes := new(property.Quotes)
		quotes.Add("an unrelated message")
		quotes.Add(message)
		isFound := property.NewRedactor([]string{value}).Redact(message) != message
		if quotes.MayHold(value) != isFound {
			t.Errorf("%q: a redactor finds the value: %t", message, isFound)
		}
	}
}

func TestTheStandInsOfASharedCopyAreNeitherHiddenNorLearned(t *testing.T) {
	table := standin.NewTable(dialect, "token", nil)
	shared := string(table.AppendProperties(nil, []byte(`{"password":"MADEUP-1","token":"MADEUP-2"}`), "db"))
	options := property.Options{Redactor: new(property.Redactor)}
	if options.Redactor.Learn(parse(`{"given":` + shared + `}`).Sensitive()) {
		t.Errorf("learned from %s", shared)
	}
	if got := diff(`{}`, shared, options); strings.Contains(got, "[hidden]") {
		t.Error(got)
	}
}
