package tofu

import (
	"bytes"
	"regexp"
	"sync"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/internal/intern"
	"stacktail/journal/internal/spool"
)

// The members that a recording adds.
const engineMember, graphMember = "stacktailEngine", "stacktailGraph"

// reading is what the readers of one series of inputs share.
type reading struct {
	keeper     entry.Keeper
	strings    intern.Table[string]
	translator translator
}

// NewReaders begins the reading of a series of inputs. OpenTofu's readers serve both tools.
func (e *Engine) NewReaders(s *spool.Spool) func() entry.Reader {
	if e != OpenTofu {
		return nil
	}
	shared := &reading{keeper: entry.Keeper{Engine: e, Spool: s}}
	shared.translator = newTranslator(&shared.keeper)
	return func() entry.Reader { return shared.newReader() }
}

func (shared *reading) newReader() *reader {
	return &reader{shared: shared, strings: intern.Strings{Shared: &shared.strings}}
}

// reader is an [entry.Reader].
type reader struct {
	shared  *reading
	strings intern.Strings

	// These are used again for each resource, whose attributes would otherwise be a quarter of the garbage.
	block  wireBlock
	shown  wireShownObject
	change wireResourceChange
}

func (r *reader) Record(text []byte) (entry.Record, error) {
	if bytes.Contains(text[:min(len(text), 2*len(graphMember))], []byte(graphMember)) {
		return r.recordedGraph(text)
	}
	line, err := parseLine(text)
	if err != nil {
		return nil, err
	}
	return entry.InOrder(func(emit func(entry.Record)) {
		r.shared.translator.begin(emit, line.engine())
		r.shared.translator.takeLine(line)
	}), nil
}

func (r *reader) recordedGraph(text []byte) (entry.Record, error) {
	var w map[string]string
	if json.Unmarshal(text, &w) != nil {
		return nil, entry.ErrMalformed
	}
	g := &graphFile{isRecorded: true}
	for line := range bytes.Lines([]byte(w[graphMember])) {
		g.addLine(line)
	}
	return r.graphRecord(g), nil
}

func (r *reader) graphRecord(g *graphFile) entry.Record {
	return entry.InOrder(func(emit func(entry.Record)) {
		t := &r.shared.translator
		t.begin(emit, nil)
		t.takeGraph(g)
	})
}

// humanLine matches the lines that only the text of a plan or an apply has.
var humanLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:OpenTofu|Terraform)(?:\x1b\[\d*m)* ` +
		`(?:used the selected providers|will perform the following)|` +
		`: (?:Creating|Modifying|Destroying|Refreshing state)\.\.\.|(?:Apply|Destroy) complete! Resources`)
})

// Text reads a graph, and names the other things that these tools write.
func (r *reader) Text(line []byte, nextLine func() []byte) entry.Record {
	const examined = 400
	switch head := line[:min(len(line), examined)]; {
	case bytes.HasPrefix(line, []byte("digraph")):
		g := new(graphFile)
		for line = nextLine(); line != nil && !bytes.HasPrefix(line, []byte("}")); line = nextLine() {
			g.addLine(line)
		}
		if line == nil {
			return &entry.Notice{Kind: entry.Broken, Reason: "it is a graph that is cut off"}
		}
		return r.graphRecord(g)
	case bytes.HasPrefix(line, []byte("PK\x03\x04")) && bytes.Contains(head, []byte("tfplan")):
		return entry.CannotUse("it is a saved plan in binary form; `tofu show -json FILE` or `terraform show -json FILE` " +
			"prints it in the form that stacktail reads")
	case bytes.ContainsAny(head, ":!") || bytes.Contains(head, []byte("the ")):
		if humanLine().Match(head) {
			return entry.CannotUse("it is the text that OpenTofu or Terraform prints for people, which has no times and " +
				"names no failures; add -json to the command, as in `tofu apply -json`, or run it under `stacktail record`")
		}
	}
	return nil
}
