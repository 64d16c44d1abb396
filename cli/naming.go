package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"stacktail/journal/plain"
	"stacktail/runs"
)

const latest = "latest"

// The paragraphs of the help about naming a run.
const (
	whatARunIs = `

A RUN is an ID from "stacktail list" or the start of one, a file, - for standard
input, or latest. Inside a project, latest is the last run of that project.`
	aboutRuns = whatARunIs + "\nIf you name no run, it is latest."
)

const noRecordings = "there are no recordings yet; make one with `stacktail run -- pulumi up`"

// takeRuns makes a command's arguments runs, and gives act their files. With none, it is the latest.
func (a *app) takeRuns(cmd *cobra.Command, act func(paths []string) error) {
	cmd.ValidArgsFunction = completeRuns
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		paths, err := a.resolve(names)
		if err != nil {
			return err
		}
		return act(paths)
	}
}

func needsRun(cmd *cobra.Command, names []string) error {
	if len(names) == 0 {
		return usageError(cmd, errors.New("name a run: a file, an ID from `stacktail list`, or latest"))
	}
	return nil
}

// resolve turns the names of runs into paths. With no name, it is the latest run.
func (a *app) resolve(names []string) ([]string, error) {
	if len(names) == 0 {
		path, err := a.latestPath()
		if a.isStdinPiped() {
			a.warn("standard input is not read unless it is named, as -")
		}
		return []string{path}, err
	}
	paths := make([]string, len(names))
	for i, name := range names {
		var err error
		if paths[i], err = a.pathOf(name); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

var (
	startOfID = regexp.MustCompile(`^[0-9a-f]{1,8}$`)
	// mostLikelyID is too long, and too unlike a word, to be the name of a file that is still to come.
	mostLikelyID = regexp.MustCompile(`^[0-9a-f]{6,8}$`)
)

func (a *app) pathOf(name string) (string, error) {
	switch info, err := os.Stat(name); {
	case err == nil && !info.IsDir():
		return name, nil
	case name == latest:
		return a.latestPath()
	case !startOfID.MatchString(name):
		return name, nil
	}
	path, err := runs.Find(name)
	switch {
	case path != "" || err != nil:
		return path, err
	case mostLikelyID.MatchString(name):
		return "", fmt.Errorf("there is no run or file %s; `stacktail list` shows the runs", name)
	default:
		return name, nil
	}
}

// latestPath says which run it has chosen.
func (a *app) latestPath() (string, error) {
	here := projectHere()
	var nameless []string
	run, found, err := runs.Latest(func(run runs.Listing) bool {
		if run.Stack == "" && !here.has(run) {
			nameless = append(nameless, runs.ID(run.Path))
		}
		return here.has(run)
	})
	switch {
	case err != nil:
		return "", err
	case !found && len(here) == 0:
		return "", errors.New(noRecordings)
	case !found:
		return "", fmt.Errorf("the project %s has no recordings; `stacktail list` shows those of others",
			slices.Min(slices.Collect(maps.Values(here))))
	}
	a.warn(plain.Line(fmt.Sprintf("latest is %s (%s), which began at %s", runs.ID(run.Path),
		strings.TrimSpace(run.Stack+" "+run.Command), time.UnixMilli(run.Started).Format(time.DateTime))))
	if len(nameless) > 0 {
		a.warn("the later run " + nameless[0] + " ended before it named its stack, so it may be this project's too")
	}
	return run.Path, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// completeRuns offers latest and the newest IDs. A shell offers files when none of those fits.
func completeRuns(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	const mostOffered = 50
	var offers []cobra.Completion
	paths, _ := runs.Paths() // With no recordings to offer, files remain.
	if len(paths) > 0 && strings.HasPrefix(latest, typed) {
		offers = append(offers, cobra.CompletionWithDesc(latest, "the latest run"))
	}
	for _, path := range slices.Backward(paths) {
		if !strings.HasPrefix(runs.ID(path), typed) || len(offers) == mostOffered {
			continue
		}
		if run, err := runs.Describe(path); err == nil {
			about := run.Stack + " " + run.Command + " " + time.UnixMilli(run.Started).Format(time.DateTime)
			offers = append(offers, cobra.CompletionWithDesc(runs.ID(path), plain.Line(strings.TrimSpace(about))))
		}
	}
	if len(offers) == 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	// Some shells offer no files once there is anything else, and a file may start as an ID does.
	files, _ := os.ReadDir(".")
	for _, file := range files {
		if typed != "" && strings.HasPrefix(file.Name(), typed) && plain.Line(file.Name()) == file.Name() {
			offers = append(offers, file.Name())
		}
	}
	return offers, cobra.ShellCompDirectiveKeepOrder
}

// completeRunsAfterCommands keeps the IDs out of the list of commands.
func completeRunsAfterCommands(
	cmd *cobra.Command, args []string, typed string,
) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 0 && typed == "" {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return completeRuns(cmd, args, typed)
}
