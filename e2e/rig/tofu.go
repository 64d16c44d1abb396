package rig

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// Project is a directory "shop" for OpenTofu or Terraform, with its own home and state directory.
// It stays offline as long as its configuration has only the built-in terraform_data.
type Project struct {
	Tools
	// Program is the path of tofu or terraform.
	Program string
	// Root holds everything, and Directory is where commands run.
	Root, Directory string
	Env             []string
}

// NewProject sets up a project in root, for a program on the PATH.
func (t Tools) NewProject(root, program string) (*Project, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return nil, err
	}
	p := &Project{Tools: t, Program: path, Root: root, Directory: filepath.Join(root, "shop")}
	// Nothing else is inherited, so no credential or address of the user's can be reached.
	p.Env = []string{
		"PATH=" + string(t) + ":" + filepath.Dir(path) + ":/usr/bin:/bin",
		"HOME=" + root,
		"TMPDIR=" + filepath.Join(root, "tmp"),
		"CHECKPOINT_DISABLE=1",
	}
	return p, errors.Join(os.MkdirAll(p.Directory, 0o700), os.MkdirAll(filepath.Join(root, "tmp"), 0o700))
}

// Write makes a file of the project.
func (p *Project) Write(name, text string) error {
	path := filepath.Join(p.Directory, name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700))
}

// Command returns a command of any program, in the project.
func (p *Project) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = p.Directory, slices.Clip(p.Env)
	return cmd
}

// Bare returns a command of the tool alone.
func (p *Project) Bare(args ...string) *exec.Cmd { return p.Command(p.Program, args...) }

// Recorded returns a command of the tool under `stacktail record`.
func (p *Project) Recorded(recording string, args ...string) *exec.Cmd {
	return p.Command(p.Path("stacktail"), append([]string{"record", "-o", recording, "--", p.Program}, args...)...)
}
