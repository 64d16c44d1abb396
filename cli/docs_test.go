//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"stacktail/cli/doctest"
	"stacktail/journal/journaltest"
	"stacktail/replay/analysis"
)

func manual(t *testing.T) []doctest.Page {
	t.Helper()
	pages, err := doctest.Load("..")
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

// TestManualCommands runs the examples that need no engine, of the manual and of the help.
func TestManualCommands(t *testing.T) {
	installed := t.TempDir()
	clone := doctest.Shell{Directory: "..", Env: append(os.Environ(), "GOBIN="+installed)}
	if err := clone.Run(doctest.Command{Line: "go install ."}); err != nil {
		t.Fatal(err)
	}
	examples := helpExamples(t)
	for _, page := range manual(t) {
		examples = append(examples, page.Examples...)
	}
	for _, example := range examples {
		if len(example.Engines()) > 0 {
			continue
		}
		t.Run(example.Place, func(t *testing.T) {
			reader := newReader(t, installed)
			for _, command := range example.Commands {
				var err error
				switch {
				case strings.HasPrefix(command.Line, "go test "):
					// It would run this test again.
				case strings.HasPrefix(command.Line, "go "):
					err = clone.Type(command)
				case command.Shown != nil:
					err = reader.Run(command)
				default:
					err = reader.Type(command)
				}
				if err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// helpExamples makes each line an example of its own.
func helpExamples(t *testing.T) (examples []doctest.Example) {
	t.Helper()
	section := regexp.MustCompile(`(?s)\nExamples:\n(.*?)\n\n`)
	for _, name := range append(commandNames(t), "") {
		help := stacktail(strings.Fields(name+" --help")...).want(t, 0).stdout
		match := section.FindStringSubmatch(help)
		if match == nil {
			t.Fatalf("the help of %q has no examples", name)
		}
		for _, command := range doctest.Script(match[1]) {
			examples = append(examples, doctest.Example{Place: "help " + name, Commands: []doctest.Command{command}})
		}
	}
	return examples
}

// commandNames leaves out the commands that Cobra adds.
func commandNames(t *testing.T) (names []string) {
	t.Helper()
	ours, _, _ := strings.Cut(stacktail("--help").want(t, 0).stdout, "Additional Commands:")
	for _, match := range regexp.MustCompile(`(?m)^  ([a-z]+)  `).FindAllStringSubmatch(ours, -1) {
		if match[1] != "stacktail" {
			names = append(names, match[1])
		}
	}
	return names
}

// newReader has recorded the demo's two runs, and has the files that the examples name.
func newReader(t *testing.T, installed string) doctest.Shell {
	t.Helper()
	store, home := newStore(t), t.TempDir()
	for _, name := range []string{"first.jsonl", "second.jsonl"} {
		store.check(os.WriteFile(filepath.Join(store.directory, name), []byte(read(t, "demo", name)), 0o600))
	}
	for name, script := range map[string]string{
		"base.json":     "export vpc db,needs=vpc",
		"journal.jsonl": "1 begin 1 creating cache\n2 success 1 cache",
		"monday.json":   "export vpc db,in.size=small",
		"tuesday.json":  "export vpc db,in.size=large cache",
	} {
		store.check(os.WriteFile(filepath.Join(home, name), []byte(journaltest.Compile(script)), 0o600))
	}
	return doctest.Shell{Directory: home, Env: []string{
		"PATH=" + installed + ":/usr/bin:/bin",
		"HOME=" + home,
		"XDG_STATE_HOME=" + filepath.Dir(store.directory),
		"GITHUB_STEP_SUMMARY=" + filepath.Join(home, "summary.md"),
	}}
}

// TestManualFlags checks the commands within sentences, which may hold placeholders and so cannot be run.
func TestManualFlags(t *testing.T) {
	mention := regexp.MustCompile("`(?:stacktail )?(" + strings.Join(commandNames(t), "|") + ")( [^`]*)`")
	for _, page := range manual(t) {
		for _, match := range mention.FindAllStringSubmatch(page.Prose, -1) {
			help := stacktail(match[1], "--help").stdout
			ours, _, _ := strings.Cut(match[2], " -- ")
			for _, flag := range regexp.MustCompile(` --[a-z-]+`).FindAllString(ours, -1) {
				if !strings.Contains(help, flag+" ") {
					t.Errorf("%s: %s has a flag that does not exist", page.Path, match[0])
				}
			}
		}
	}
}

func TestManualLinks(t *testing.T) {
	pages := manual(t)
	var sections []string
	for _, page := range pages {
		for _, match := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page.Prose, -1) {
			words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(match[1]), "")
			sections = append(sections, page.Path+"#"+strings.ReplaceAll(words, " ", "-"))
		}
	}
	inContents := map[string]bool{"README.md": true}
	for _, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`).FindAllStringSubmatch(page.Prose, -1) {
			target, section := page.Path, link[2]
			if link[1] != "" {
				target = path.Join(path.Dir(page.Path), link[1])
			}
			_, err := os.Stat(filepath.Join("..", target))
			if err != nil || section != "" && !slices.Contains(sections, target+section) {
				t.Errorf("%s links to %s, which does not exist", page.Path, target+section)
			}
			inContents[target] = inContents[target] || page.Path == "README.md"
		}
	}
	for _, page := range pages {
		if !inContents[page.Path] {
			t.Errorf("the README does not link to %s", page.Path)
		}
	}
}

func TestManualListsEveryFinding(t *testing.T) {
	declared := regexp.MustCompile(`Code = "(.*)"`).FindAllStringSubmatch(read(t, "../replay/finding.go"), -1)
	if len(declared) == 0 {
		t.Fatal("replay/finding.go declares no code")
	}
	var codes []string
	for _, match := range declared {
		codes = append(codes, match[1])
	}
	for _, gate := range analysis.Gates() {
		codes = append(codes, "fail-on-"+string(gate))
	}
	page := read(t, "../docs/findings.md")
	for _, code := range codes {
		if !strings.Contains(page, "\n| `"+code+"` |") {
			t.Errorf("docs/findings.md has no row for %s", code)
		}
	}
}

func TestManualWorkflows(t *testing.T) {
	if _, err := exec.LookPath("actionlint"); err != nil {
		t.Skip("actionlint is not on the PATH")
	}
	var engines []string
	for _, page := range manual(t) {
		for _, example := range page.Examples {
			if example.Workflow == "" {
				continue
			}
			engines = append(engines, example.Engines()...)
			output, err := exec.Command("actionlint", write(t, "workflow.yml", example.Workflow)).CombinedOutput()
			if err != nil {
				t.Errorf("%s: %v\n%s", example.Place, err, output)
			}
		}
	}
	if !slices.Equal(engines, []string{"pulumi", "tofu", "terraform"}) {
		t.Errorf("there are workflows for %v, and there should be one for each engine", engines)
	}
}
