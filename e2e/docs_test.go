package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"stacktail/cli/doctest"
	"stacktail/e2e/program"
)

// TestManual runs the manual's examples that need an engine. The tests of cli run the others.
func TestManual(t *testing.T) {
	t.Parallel()
	repository, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	pages, err := doctest.Load(repository)
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages {
		for _, example := range page.Examples {
			if len(example.Engines()) > 0 {
				t.Run(example.Place, func(t *testing.T) { followExample(t, example, repository) })
			}
		}
	}
}

func followExample(t *testing.T, example doctest.Example, repository string) {
	s := newShop(t)
	reader := s.readerOf(example)
	// A workflow expects stacktail's source here, and builds it with the Go that runs this test.
	s.must(os.Mkdir(filepath.Join(s.Project, "tools"), 0o700))
	s.must(os.Symlink(repository, filepath.Join(s.Project, "tools", "stacktail")))
	builder := doctest.Shell{Directory: s.Project, Env: append(os.Environ(), "GOBIN="+filepath.Join(s.Root, "bin"))}

	for _, command := range example.Commands {
		switch {
		case strings.HasPrefix(command.Line, "go "):
			s.must(builder.Run(command))
		case example.Workflow != "" || command.Shown != nil:
			s.must(reader.Run(command))
		default:
			s.must(reader.Type(command))
		}
	}
}

// readerOf makes the shop a project of each engine that an example needs, with a change that is still to be deployed.
func (s *shop) readerOf(example doctest.Example) doctest.Shell {
	path := []string{filepath.Join(s.Root, "bin"), string(s.Tools)}
	for _, engine := range example.Engines() {
		if engine == "pulumi" {
			s.output("pulumi", "up", "--yes", "--skip-preview")
			s.Resources = append(s.Resources, program.Resource{Name: "cache", Type: "cloud:index:Cache"})
			s.must(s.Write(s.Program))
			continue
		}
		found, err := exec.LookPath(engine)
		if err != nil {
			s.t.Skip(engine + " is not on the PATH")
		}
		path = append(path, filepath.Dir(found))
		const configuration = `resource "terraform_data" "db" { input = timestamp() }`
		s.must(os.WriteFile(filepath.Join(s.Project, "main.tf"), []byte(configuration), 0o600))
	}
	return doctest.Shell{Directory: s.Project, Env: append(s.Env,
		"PATH="+strings.Join(path, ":")+":/usr/bin:/bin",
		"CHECKPOINT_DISABLE=1",
		"GITHUB_STEP_SUMMARY="+filepath.Join(s.Root, "summary.md"),
	)}
}
