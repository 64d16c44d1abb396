package attach

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	json "github.com/goccy/go-json"

	"stacktail/journal/plain"
	"stacktail/journal/property"
)

// failure is that of a pulumi command.
type failure struct {
	kind    failureKind
	message string
}

func (f failure) Error() string { return f.message }

type failureKind uint8

const (
	unexplained failureKind = iota
	// passing failures are those of the network or of a busy service.
	passing
	// absent means that what was asked for does not exist.
	absent
	// lasting failures need a person.
	lasting
)

func is(err error, kind failureKind) bool {
	f, ok := errors.AsType[failure](err)
	return ok && f.kind == kind
}

// These are not taken from net/http, which would add an HTTP client to a program that opens no connection.
const (
	httpUnauthorized        = 401
	httpForbidden           = 403
	httpNotFound            = 404
	httpRequestTimeout      = 408
	httpTooManyRequests     = 429
	httpInternalServerError = 500
)

// statusOfLogin is how pulumi exits when it is not let in.
const statusOfLogin = 3

// What the commands print, where they give no status.
var (
	httpStatus   = regexp.MustCompile(`\[([45]\d\d)\]`)
	aboutUsage   = regexp.MustCompile(`unknown (command|flag|shorthand flag)`)
	aboutLogin   = regexp.MustCompile("(?i)pulumi login|PULUMI_ACCESS_TOKEN|requires logging in|invalid access token")
	aboutAbsent  = regexp.MustCompile(`no stack named`)
	aboutPassing = regexp.MustCompile(
		`(?i)\bEOF\b|dial tcp|connection (reset|refused)|timeout|timed out|too many requests|rate.?limit|broken pipe`)
)

// failureOf explains the error of a command that ran.
func failureOf(verb string, err error) failure {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return failure{unexplained, "cannot run pulumi: " + err.Error()}
	}
	said, status := readComplaint(plain.Uncoloured(string(exit.Stderr)))
	quoted := fmt.Sprintf("`pulumi %s` says: %s", verb, cmp.Or(property.MaskCredentials(said), exit.Error()))
	switch {
	case aboutUsage.MatchString(said):
		return failure{lasting, "this pulumi is too old to attach with; upgrade it to v3.238 or later"}
	case status == httpTooManyRequests:
		return failure{passing, "the service asks for fewer requests (HTTP 429)"}
	case status >= httpInternalServerError || status == httpRequestTimeout:
		return failure{passing, fmt.Sprintf("the service has a fault (HTTP %d)", status)}
	case status == httpForbidden:
		return failure{lasting, "your login may not read this stack (HTTP 403)"}
	case status == httpNotFound || aboutAbsent.MatchString(said):
		return failure{absent, quoted}
	case status == 0 && aboutPassing.MatchString(said):
		return failure{passing, quoted}
	case status == httpUnauthorized || exit.ExitCode() == statusOfLogin || aboutLogin.MatchString(said):
		return failure{lasting, "you are not logged in to Pulumi, or your login has expired; run `pulumi login`"}
	case status != 0:
		return failure{lasting, quoted}
	default:
		return failure{unexplained, quoted}
	}
}

// readComplaint finds the error among warnings, and any HTTP status. `pulumi api` prints its own as JSON.
func readComplaint(printed string) (said string, status int) {
	said = strings.TrimSpace(printed)
	for line := range strings.Lines(printed) {
		var envelope struct {
			Error struct {
				Message    string
				HTTPStatus int
			}
		}
		if json.Unmarshal([]byte(line), &envelope) == nil && envelope.Error.Message != "" {
			said, status = envelope.Error.Message, envelope.Error.HTTPStatus
			break
		}
		if text, ok := strings.CutPrefix(line, "error: "); ok {
			said = text
			break
		}
	}
	if match := httpStatus.FindStringSubmatch(said); match != nil && status == 0 {
		status, _ = strconv.Atoi(match[1]) // It is three digits.
	}
	return plain.Summary(said), status
}
