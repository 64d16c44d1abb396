package main

import (
	"bytes"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"stacktail/e2e/rig"
)

// configurations has the files that the two applies share, and a folder with those of each.
//
//go:embed tofu
var configurations embed.FS

// recordTofuDemo applies the shop, and records a release that moves a bucket, replaces a firewall and fails.
func recordTofuDemo(root string) error {
	tools, err := rig.Build(rig.Launcher)
	if err != nil {
		return err
	}
	project, err := tools.NewProject(root, "tofu")
	if err != nil {
		return err
	}
	shop, _ := fs.Sub(configurations, "tofu") // The name is valid.
	if err := os.CopyFS(project.Directory, shop); err != nil {
		return err
	}
	if err := applyBase(project); err != nil {
		return err
	}
	if err := useRelease(project, "release"); err != nil {
		return err
	}
	path := filepath.Join(root, "tofu.jsonl")
	_, runErr := rig.Output(project.Recorded(path, "apply", "-auto-approve"))
	recording, err := os.ReadFile(path)
	switch {
	case err != nil:
		return err
	case !bytes.Contains(recording, []byte("apply_errored")) || !bytes.Contains(recording, []byte("stacktailGraph")):
		return errors.Join(errors.New("the recording lacks its failure or its graph"), runErr)
	case bytes.Contains(recording, []byte(root)):
		return errors.New("the recording holds a path of this machine")
	}
	return os.WriteFile("../cli/demo/tofu.jsonl", recording, 0o644)
}

func applyBase(project *rig.Project) error {
	if err := useRelease(project, "base"); err != nil {
		return err
	}
	cmd := project.Bare("apply", "-auto-approve")
	cmd.Env = append(cmd.Env, "INSTANT=1")
	_, err := rig.Output(cmd)
	return err
}

func useRelease(project *rig.Project, name string) error {
	text, err := configurations.ReadFile("tofu/releases/" + name + ".tf")
	if err := errors.Join(err, project.Write("release.tf", string(text))); err != nil {
		return err
	}
	_, err = rig.Output(project.Bare("get"))
	return err
}
