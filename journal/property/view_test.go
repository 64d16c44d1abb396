package property_test

import (
	"fmt"
	"strings"
	"testing"

	"stacktail/journal/property"
)

func secret(plaintext string) string {
	return fmt.Sprintf(`{"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270","plaintext":%q}`, plaintext)
}

func diff(before, after string, options property.Options) string {
	a, b := property.Parse([]byte(before)), property.Parse([]byte(after))
	var out strings.Builder
	for _, line := range property.NewView(options, a, b).Diff(a, b) {
		fmt.Fprintf(&out, "%s %s%s\n", line.Mark, strings.Repeat("  ", line.Depth), line.Text)
	}
	return out.String()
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
		for _, got := range []string{diff(sides[0], sides[1], property.Options{Reveal: true}), diff(sides[1], sides[0], property.Options{Reveal: true})} {
			if strings.Contains(got, "hunter2") || !strings.Contains(got, "[secret]") {
				t.Errorf("%s:\n%s", name, got)
			}
		}
	}
}

func TestCredentialsAreMaskedUntilRevealed(t *testing.T) {
	for _, properties := range []string{
		`{"masterPassword":"hunter2"}`, `{"auth":{"api_key":["hunter2"]}}`, `{"env":[{"name":"DB_TOKEN","value":"hunter2"}]}`,
		`{"url":"postgres://shop:hunter2@db/shop"}`, `{"script":"set -e\nexport SECRET_KEY=hunter2\n"}`, `{"values":"db:\n  password: hunter2\n"}`,
		`{"pem":"-----BEGIN RSA PRIVATE KEY-----\nhunter2\n-----END RSA PRIVATE KEY-----"}`, `{"config":"{\"clientSecret\":\"hunter2\"}"}`,
		`{"dbPwd":"hunter2"}`, `{"p":{"parameterKey":"DBPassword","parameterValue":"hunter2"}}`, `{"c":"Server=x;Pwd=hunter2;Port=1"}`,
		`{"run":"psql --password hunter2 -v"}`, `{"args":["--api-token","hunter2"]}`, `{"url":"amqp://shop:a/hunter2@mq"}`,
		`{"values":"password: |\n  one\n  hunter2\nport: 1\n"}`, `{"env":"PASSWORD=\"a\\\"hunter2\""}`,
	} {
		if got := diff(`{}`, properties, property.Options{}); strings.Contains(got, "hunter2") || !strings.Contains(got, "[hidden]") {
			t.Errorf("not masked:\n%s", got)
		}
		if got := diff(`{}`, properties, property.Options{Reveal: true}); !strings.Contains(got, "hunter2") {
			t.Errorf("not revealed:\n%s", got)
		}
	}
	if got := diff(`{}`, `{"secretArn":"arn:1","passwordLength":16}`, property.Options{}); strings.Contains(got, "[hidden]") {
		t.Errorf("these only describe a credential:\n%s", got)
	}
}

func TestMessagesLoseCredentialsAndKeepExplanations(t *testing.T) {
	for _, message := range []string{
		"Authorization: Bearer hunter2 was refused", "bad password: hunter2", "map[password:hunter2]", `{Password:"hunter2" Port:1}`,
		`{\"token\": \"hunter2\"}`, `{"plaintext":"\"hunter2\""}`,
	} {
		if got := property.MaskCredentials(message); strings.Contains(got, "hunter2") {
			t.Errorf("%s became %s", message, got)
		}
	}
	for _, message := range []string{
		"ExpiredToken: it has expired", "invalid password: must be longer", "arn:aws:secretsmanager:eu:1:secret:db", "bypass=true",
		"random:index/randomPassword:RandomPassword failed", "see https://example.com:8080/users/@me",
	} {
		if got := property.MaskCredentials(message); got != message {
			t.Errorf("%s became %s", message, got)
		}
	}
}

func TestRedactorKnowsOtherSpellings(t *testing.T) {
	redactor := property.NewRedactor([]string{`say "hunter2"`, "the first line\nhunter2 again"})
	if got := redactor.Redact(`"say \"hunter2\""` + "\n    the first line\n    hunter2 again"); strings.Contains(got, "hunter2") {
		t.Error(got)
	}
}

func Example() {
	fmt.Print(diff(
		`{"size":1.50,"password":"old","policy":"{\"allow\":[\"read\"]}","script":"one\ntwo\nthree\n"}`,
		`{"size":2,"password":"new","policy":"{\"allow\":[\"read\",\"write\"]}","script":"one\n2\nthree\n"}`, property.Options{}))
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
