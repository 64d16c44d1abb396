package journal_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"stacktail/journal"
	"stacktail/journal/entry"
	"stacktail/journal/journaltest"
)

func read(r io.Reader) (*journal.Log, error) {
	log := new(journal.Log)
	err := new(journal.Decoder).Decode(r, log.Add)
	log.Close()
	return log, err
}

// digest lists what a text holds, without the lines that the entries stand on.
func digest(r io.Reader) (found []string) {
	log, err := read(r)
	for _, p := range log.Epochs {
		if p.Base != nil {
			for _, resource := range p.Base.Resources {
				found = append(found, fmt.Sprint(resource.URN, resource.ID, resource.Dependencies, resource.PropertyDependencies))
			}
		}
		for _, e := range p.Entries {
			line := fmt.Sprint(e.Seq, e.Kind, e.Op, e.Remove, e.MarkDelete)
			if e.State != nil {
				line += fmt.Sprint(e.State.URN, e.State.Dependencies, e.State.Aliases())
			}
			found = append(found, line)
		}
		for _, n := range p.Notices {
			found = append(found, fmt.Sprint("line ", n.Line, ": ", n.Reason))
		}
	}
	if err != nil {
		found = append(found, err.Error())
	}
	return found
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func eachLine(text string, change func(line []byte) []byte) string {
	var out []byte
	for line := range bytes.Lines([]byte(text)) {
		out = append(append(out, change(bytes.TrimSpace(line))...), '\n')
	}
	return string(out)
}

func indented(line []byte) []byte {
	var out bytes.Buffer
	_ = json.Indent(&out, line, "", "  ")
	return out.Bytes()
}

func prefixed(text, prefix string) string {
	return eachLine(text, func(line []byte) []byte { return append([]byte(prefix), line...) })
}

func TestOrdinaryFilesReadLikeCleanOnes(t *testing.T) {
	run := journaltest.Generate(rand.New(rand.NewPCG(1, 2)), 1)
	base := journaltest.Compile(run.Base + " naïve-名前")
	for body, script := range map[string][]string{"entries": run.Journal, "events": run.Events} {
		records := journaltest.Compile(strings.Join(script, "\n"))
		clean, list := base+records, "["+strings.ReplaceAll(strings.TrimSpace(records), "\n", ",")+"]"
		crlf := strings.ReplaceAll(clean, "\n", "\r\n")
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
		compressor, _ := zstd.NewWriter(nil)
		for name, text := range map[string]string{
			"CRLF": crlf, "a byte-order mark": "\ufeff" + clean, "UTF-16": utf16, "gzip of UTF-16": gzipped(utf16),
			"blank lines": strings.ReplaceAll(clean, "\n", "\n \n\n"), "no final newline": strings.TrimSpace(clean),
			"one line": strings.ReplaceAll(clean, "\n", ""), "an array": base + list, "a body": base + `{"` + body + `":` + list + "}",
			"gzip in two members": gzipped(base) + gzipped(records), "zstd": string(compressor.EncodeAll([]byte(clean), nil)),
			"a checkpoint":                          strings.Replace(strings.TrimSpace(base), `"deployment":`, `"checkpoint":{"stack":"dev","latest":`, 1) + "}" + records,
			"two files joined":                      "\ufeff" + base + "\ufeff" + records,
			"NUL padding":                           base + strings.Repeat("\x00", 100) + records,
			"a time on each line":                   prefixed(clean, "2027-01-01T10:00:00.1234567Z "),
			"a job, a step and a time on each line": prefixed(clean, "deploy\tRun it\t2027-01-01T10:00:00.1234567Z "),
			"a service on each pretty line":         prefixed(eachLine(clean, indented), "deploy-1  | "),
			"an unknown prefix":                     base + prefixed(records, "step 3/4 >> "),
			"pretty-printed":                        eachLine(clean, indented),
			"sorted keys": eachLine(clean, func(line []byte) []byte {
				var members map[string]json.RawMessage
				_ = json.Unmarshal(line, &members)
				line, _ = json.Marshal(members)
				return line
			}),
		} {
			want := digest(strings.NewReader(clean))
			for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
				if diff := cmp.Diff(want, digest(r)); diff != "" || len(want) < len(script) {
					t.Errorf("%s, %s:\n%s", body, name, diff)
				}
			}
		}
	}
}

func TestATornLineCostsOnlyItself(t *testing.T) {
	const script = "1 begin 1 creating a\n2 success 1 a,needs=b,in.k=v\n3 begin 2"
	lines := slices.Collect(strings.Lines(journaltest.Compile(script)))
	for cut := 1; cut < len(lines[1])-1; cut++ {
		log, err := read(strings.NewReader(lines[0] + lines[1][:cut] + "\n" + lines[2]))
		if p := log.Epochs[0]; err != nil || len(p.Entries) != 2 || len(p.Notices) != 1 || p.Notices[0].Line != 2 {
			t.Fatalf("cut after %q: %d entries, notices %v, error %v", lines[1][:cut], len(p.Entries), p.Notices, err)
		}
	}
}

func TestNoiseAmongIndentedRecordsCostsOnlyItself(t *testing.T) {
	lines := slices.Collect(strings.Lines(journaltest.Compile("1 begin 1\n2 begin 2\n3 begin 3")))
	for _, text := range []string{
		" " + lines[0] + "warning: x\n  at y\n " + lines[1] + " " + lines[2],
		"[\n  " + lines[0] + "  ,\nwarning: x\n  " + lines[1] + "  ,\n  " + lines[2] + "]\n",
	} {
		if log, err := read(strings.NewReader(text)); err != nil || len(log.Epochs[0].Entries) != 3 {
			t.Errorf("%s: %q", text, digest(strings.NewReader(text)))
		}
	}
}

func TestAMalformedResourceSpoilsItsExport(t *testing.T) {
	for _, member := range []string{`"id": 7`, `"dependencies": {}`, `"propertyDependencies": {"a": 7}`} {
		text := "{\"deployment\": {\"resources\": [\n {\"urn\": \"a\"},\n {" + member + "},\n {\"urn\": \"c\"}\n]}}\n"
		text += journaltest.Compile("1 begin 1")
		log, err := read(strings.NewReader(text))
		if p := log.Epochs[0]; err != nil || p.Base != nil || len(p.Entries) != 1 || len(p.Notices) != 1 ||
			p.Notices[0].Line != 3 {
			t.Errorf("%s: %v", member, digest(strings.NewReader(text)))
		}
	}
}

// endless repeats a byte.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	copy(p, bytes.Repeat([]byte{byte(e)}, len(p)))
	return len(p), nil
}

func TestLimits(t *testing.T) {
	const start = `{"version":1,"kind":1,"sequenceID":1,"state":{"inputs":`
	for want, r := range map[string]io.Reader{
		"line 1 is larger than the limit of 128 MiB": io.MultiReader(strings.NewReader(start+`"`), endless('x')),
		"nested deeper than the limit":               io.MultiReader(strings.NewReader(start), endless('[')),
		"lines that are not records":                 strings.NewReader(strings.Repeat("x\n", 1_000_001)),
		"format version 3":                           strings.NewReader(`{"stacktail":{"version":3,"command":[]}}`),
		"another kind":                               strings.NewReader(`{"action":"created","deployment":{"id":1}}`),
		"1000000 resources":                          strings.NewReader(`{"deployment":{"resources":[` + strings.Repeat("{},", 1_000_002)),
		"at line 1, it is cut off":                   strings.NewReader(`{"version":3,"deployment":{"resou`),
		"not a Pulumi journal":                       strings.NewReader("name,age\nada,36\n"),
	} {
		if _, err := read(r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, and should say %q", err, want)
		}
	}
	value := io.LimitReader(endless('x'), 20<<20)
	log, err := read(io.MultiReader(strings.NewReader(start+`"`), value, strings.NewReader("\"}}\n")))
	if err != nil || len(log.Epochs[0].Entries) != 1 {
		t.Errorf("a record of 20 MB is normal: %v", err)
	}
}

// FuzzDecode holds the JSON library to encoding/json, and the decoder to reading any cut of a text alike.
func FuzzDecode(f *testing.F) {
	run := journaltest.Generate(rand.New(rand.NewPCG(3, 4)), 1)
	for _, script := range slices.Concat([]string{run.Base, run.Base + "\n" + run.Journal[0], "1 write a creating:b"}, run.Journal[:4], run.Events[:4]) {
		f.Add(journaltest.Compile(script))
	}
	f.Add(
		`{"version":1,"kind":1,"sequenceID":1,"state":{"urn":"a\u00e9\n","inputs":{"a":[1.5e3,null,"\ud83d"]},"propertyDependencies":{"a":["b"]}}}`,
	)
	f.Add(
		`{"entries":[{"sequence":1,"kind":2,"op":"same","old":1,"state":{}}]}` + "\nnoise\n" + `[{"stacktail":{"version":1}}]`,
	)
	f.Add(
		`{"version":2,"kind":10,"sequenceID":1,"layout":[{"stateIndex":0}],"states":[{"urn":"a"}],"baseStatePatches":[{"index":0,"state":{}}]}`,
	)
	f.Fuzz(func(t *testing.T, text string) {
		diff := cmp.Diff(digest(strings.NewReader(text)), digest(iotest.OneByteReader(strings.NewReader(text))))
		if diff != "" {
			t.Errorf("cutting the text changed it:\n%s", diff)
		}
		e := new(journal.Decoder).Entry([]byte(text))
		if e == nil {
			return
		}
		var standard struct {
			SequenceID int64
			State      struct {
				URN          string
				Dependencies []string
			}
		}
		err := json.Unmarshal([]byte(text), &standard)
		if _, invalid := errors.AsType[*json.SyntaxError](err); invalid {
			t.Fatalf("accepted what is not JSON: %v", err)
		}
		if e.Format.UnnamedSteps && e.Seq != standard.SequenceID ||
			e.Format.UnnamedSteps && e.Kind == entry.Success && e.State != nil &&
				(e.State.URN != standard.State.URN || !slices.Equal(e.State.Dependencies, standard.State.Dependencies)) {
			t.Errorf("read %d %+v, where encoding/json reads %+v", e.Seq, e.State, standard)
		}
	})
}

func Example() {
	const text = `
{"version":1,"kind":1,"sequenceID":2,"operationID":1}
{"version":1,"kind":0,"sequenceID":1,"operationID":1}
a line of noise`
	var log journal.Log
	log.Open("journal.jsonl")
	if err := new(journal.Decoder).Decode(strings.NewReader(text), log.Add); err != nil {
		fmt.Println(err)
	}
	log.Close()
	for _, e := range log.Epochs[0].Entries {
		fmt.Println(e.Seq, e.Kind)
	}
	for _, n := range log.Epochs[0].Notices {
		fmt.Printf("%s line %d: %s\n", n.Source, n.Line, n.Reason)
	}
	// Output:
	// 1 begin
	// 2 success
	// journal.jsonl line 4: it is plain text
}
