package cli_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stacktail/cli"
)

type outcome struct {
	status         int
	stdout, stderr string
}

func stacktail(args ...string) outcome {
	var stdout, stderr bytes.Buffer
	status := cli.Main(args, strings.NewReader(""), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

// shown is the JSON of show, of which that of check is a part.
type shown struct {
	Epoch, Epochs int
	Sequence      int64
	Integrity     string
	Resources     []shownResource
	Pending       []shownPending
	Findings      []shownFinding
}

type shownPending struct{ Type, URN string }

type shownResource struct {
	URN, ID, Parent, Provider  string
	Delete, PendingReplacement bool
	Dependencies, Aliases      []string
	Requires                   []shownEdge
}

type shownEdge struct {
	URN, ID   string
	Uncertain bool
}

type shownFinding struct {
	Code, Severity, URN, Message string
	Epoch, Line, Count           int
	Sequence                     int64
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatalf("%v in %.300q", err, text)
	}
	return value
}

func show(t *testing.T, args ...string) shown {
	t.Helper()
	out := stacktail(append([]string{"show", "--json"}, args...)...)
	if out.status != 0 {
		t.Fatalf("show %v: status %d: %s", args, out.status, out.stderr)
	}
	return decode[shown](t, out.stdout)
}

func (s shown) named(t *testing.T, name string) shownResource {
	t.Helper()
	i := slices.IndexFunc(s.Resources, func(r shownResource) bool { return strings.HasSuffix(r.URN, "::"+name) && !r.Delete })
	if i < 0 {
		t.Fatalf("no resource %s", name)
	}
	return s.Resources[i]
}

// alarms lists the findings above info.
func (s shown) alarms() []shownFinding {
	return slices.DeleteFunc(slices.Clone(s.Findings), func(f shownFinding) bool { return f.Severity == "info" })
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}
