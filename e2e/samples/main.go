// Samples records a demo with the real engine. Run it in the e2e directory.
//
//	go run ./samples pulumi|tofu
package main

import (
	"bytes"
	"errors"
	"log"
	"os"
	"path/filepath"
	"slices"

	"stacktail/e2e/program"
	"stacktail/e2e/rig"
)

func main() {
	recorders := map[string]func(root string) error{"pulumi": recordPulumiDemo, "tofu": recordTofuDemo}
	if len(os.Args) != 2 || recorders[os.Args[1]] == nil {
		log.Fatal("name the engine: pulumi or tofu")
	}
	root, err := os.MkdirTemp("", "samples")
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(recorders[os.Args[1]](root), os.RemoveAll(root)); err != nil {
		log.Fatal(err)
	}
}

func recordPulumiDemo(root string) error {
	tools, err := rig.Build(rig.Pulumi, rig.Plugin)
	if err != nil {
		return err
	}
	stack, err := tools.NewStack(root)
	if err = errors.Join(err, stack.Init("dev")); err != nil {
		return err
	}
	shop := existingShop()
	_, baseErr := deploy(stack, shop, "base")
	addSearch(&shop)
	first, firstErr := deploy(stack, shop, "first")
	breakDatabase(&shop)
	second, secondErr := deploy(stack, shop, "second")
	if err := errors.Join(baseErr, firstErr, secondErr); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile("../cli/demo/first.jsonl", damage(first), 0o644),
		os.WriteFile("../cli/demo/second.jsonl", second, 0o644),
	)
}

func deploy(stack *rig.Stack, p program.Program, name string) ([]byte, error) {
	path := filepath.Join(stack.Root, name+".jsonl")
	if err := stack.Write(p); err != nil {
		return nil, err
	}
	cmd := stack.Command("stacktail", "record", "-o", path, "--", "pulumi", "up", "--yes", "--parallel", "16")
	_, runErr := rig.Output(cmd)
	recording, err := os.ReadFile(path)
	switch {
	case runErr != nil && p.Named("db-primary").Error == "":
		return nil, runErr
	case bytes.Contains(recording, []byte(stack.Root)):
		return nil, errors.New("the recording holds a path of this machine")
	}
	return recording, err
}

// damage drops the begin of one operation, which makes a gap, and the end of
// the run, which makes the next one a restart.
func damage(recording []byte) []byte {
	lines := slices.Collect(bytes.Lines(recording))
	last := func(texts ...string) (found int) {
		for i, line := range lines {
			if !slices.ContainsFunc(texts, func(text string) bool { return !bytes.Contains(line, []byte(text)) }) {
				found = i
			}
		}
		return found
	}
	lost, end := last(`"resourcePreEvent"`, `::order-worker"`), last(`"summaryEvent"`)
	return bytes.Join(slices.Concat(lines[:lost], lines[lost+1:end]), nil)
}
