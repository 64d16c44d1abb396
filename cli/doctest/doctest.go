//go:build unix

// Package doctest finds the commands in the manual and runs them as a reader would. No shipping code imports it.
//
// The tests of cli run the examples that need no engine, and the end-to-end tests run all the others.
package doctest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Page is one file of the manual.
type Page struct {
	// Path is relative to the repository.
	Path string
	// Prose is the text outside the blocks of code.
	Prose    string
	Examples []Example
}

// Example is one block of commands, to be run in order in one directory.
type Example struct {
	// Place is the page and the line.
	Place    string
	Commands []Command
	// Workflow is the text of the GitHub Actions workflow whose steps the commands are, or "".
	Workflow string
}

// Command is one line for a shell.
type Command struct {
	Line string
	// Shown holds the lines of its output that the page shows.
	Shown []string
}

// developerPages have commands that test, measure and release stacktail, which a test cannot run.
var developerPages = []string{"docs/architecture.md", "docs/performance.md"}

var codeBlock = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")

// Load reads the manual of the repository at root.
func Load(root string) (pages []Page, err error) {
	paths, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if err != nil {
		return nil, err
	}
	for _, path := range append(paths, filepath.Join(root, "README.md"), filepath.Join(root, "CHANGELOG.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		page, err := parsePage(strings.TrimPrefix(path, filepath.Clean(root)+"/"), string(text))
		if err != nil {
			return nil, err
		}
		pages = append(pages, page)
	}
	return pages, nil
}

func parsePage(path, text string) (Page, error) {
	page := Page{Path: path, Prose: codeBlock.ReplaceAllString(text, "")}
	if slices.Contains(developerPages, path) {
		return page, nil
	}
	for _, match := range codeBlock.FindAllStringSubmatchIndex(text, -1) {
		language, body := text[match[2]:match[3]], text[match[4]:match[5]]
		example := Example{Place: fmt.Sprintf("%s:%d", path, 1+strings.Count(text[:match[0]], "\n"))}
		var err error
		switch language {
		case "sh":
			example.Commands = Script(body)
		case "console":
			example.Commands = transcript(body)
		case "yaml":
			example.Workflow = body
			example.Commands, err = workflowSteps(body)
		case "toml", "json", "go":
			continue
		}
		if err != nil {
			return page, fmt.Errorf("%s: %w", example.Place, err)
		}
		if len(example.Commands) == 0 {
			return page, fmt.Errorf("%s: no test would run this block; mark it as sh, console or yaml", example.Place)
		}
		page.Examples = append(page.Examples, example)
	}
	return page, nil
}

// Script takes each line as a command. Whatever follows two spaces is a comment.
func Script(text string) (commands []Command) {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(strings.TrimSpace(line), "  ")
		if line != "" {
			commands = append(commands, Command{Line: line})
		}
	}
	return commands
}

func transcript(text string) (commands []Command) {
	for line := range strings.Lines(text) {
		typed, isCommand := strings.CutPrefix(strings.TrimSpace(line), "$ ")
		switch {
		case isCommand:
			commands = append(commands, Command{Line: typed})
		case len(commands) > 0:
			last := &commands[len(commands)-1]
			last.Shown = append(last.Shown, line)
		}
	}
	return commands
}

func workflowSteps(text string) (commands []Command, err error) {
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	err = yaml.Unmarshal([]byte(text), &workflow)
	for _, job := range workflow.Jobs {
		for _, step := range job.Steps {
			commands = append(commands, Script(step.Run)...)
		}
	}
	return commands, err
}

// engineCall matches an engine as the first word of a command, after any variables, or after "--".
var engineCall = regexp.MustCompile(`(?:^(?:\w+=\S+ )*| -- )(pulumi|tofu|terraform) `)

// Engines lists the engines' programs that the example needs.
func (e Example) Engines() (programs []string) {
	for _, c := range e.Commands {
		if match := engineCall.FindStringSubmatch(c.Line); match != nil {
			programs = append(programs, match[1])
		}
		if strings.HasPrefix(c.Line, "stacktail attach") {
			programs = append(programs, "pulumi")
		}
	}
	slices.Sort(programs)
	return slices.Compact(programs)
}
