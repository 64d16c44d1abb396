package e2e_test

import (
	"bufio"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// awkwardAddress is one that a shell would split, expand or run.
const awkwardAddress = `terraform_data.db["it's a \"db\"; $(touch pwned) *"]`

const awkwardConfiguration = `
variable "revision" { default = 1 }
resource "terraform_data" "db" {
  for_each = toset(["it's a \"db\"; $(touch pwned) *"])
  provisioner "local-exec" { command = "touch reached; while [ -e reached ] && [ ! -e gate ]; do sleep 0.05; done" }
  provisioner "local-exec" {
    when    = destroy
    command = "touch reached; while [ -e reached ] && [ ! -e gate ]; do sleep 0.05; done"
  }
}`

// advice returns the commands that `check` gives.
func (p *project) advice(inputs ...string) (commands []string) {
	p.t.Helper()
	var checked struct{ Findings []struct{ Commands []string } }
	p.decode(&checked, append([]string{"check", "--json"}, inputs...)...)
	for _, f := range checked.Findings {
		commands = append(commands, f.Commands...)
	}
	return commands
}

// follow runs the first of the commands that has a verb, as a user who pastes it and says yes.
func (p *project) follow(commands []string, verb string) ended {
	p.t.Helper()
	i := slices.IndexFunc(commands, func(command string) bool { return strings.Contains(command, p.tool()+" "+verb) })
	if i < 0 {
		p.t.Fatalf("there is no %s among %q", verb, commands)
	}
	command := regexp.MustCompile(`\bID$`).ReplaceAllString(commands[i], "found-1")
	got := finished(p.Command("sh", "-c", command), "yes\n")
	p.want(got, 0)
	if p.has("pwned") {
		p.t.Errorf("an address was run as a command in %q", commands[i])
	}
	return got
}

// killDuring kills the tool in its provisioner, and returns the advice for its stream.
func (p *project) killDuring(verb string) []string {
	_ = os.Remove(p.Directory + "/gate")
	cmd := p.Bare(verb, "-json", "-auto-approve")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	out, err := cmd.StdoutPipe()
	p.must(err)
	p.must(cmd.Start())
	var stream string
	for lines := bufio.NewScanner(out); !strings.Contains(stream, "provision_start") && lines.Scan(); {
		stream += lines.Text() + "\n"
	}
	p.must(syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL))
	_ = cmd.Wait() // It was killed.
	p.release()
	p.write("killed.jsonl", stream)
	return p.advice("killed.jsonl")
}

func TestTofuAdviceAfterAKill(t *testing.T) {
	withBothTools(t, awkwardConfiguration, func(p *project) {
		commands := p.killDuring("apply")
		// Either tool may have saved the object or not. The advice has a command for each case.
		p.write("terraform.tfstate", "")
		p.follow(commands, "import")
		if got := p.objects(); !slices.Equal(got, []object{{address: awkwardAddress, id: "found-1"}}) {
			p.t.Fatalf("the import made %v", got)
		}
		p.follow(commands, "apply")
		if got := p.objects(); len(got) != 1 || got[0].id == "found-1" {
			p.t.Errorf("the replacement made %v", got)
		}
		p.want(p.follow(p.killDuring("destroy"), "plan"), 0, "Refreshing state")
	})
}

// failAReplacement deploys one revision, and records a second that fails for want of the gate.
func (p *project) failAReplacement() {
	p.write("revision", "1")
	p.release()
	p.deploy("apply")
	p.write("revision", "2")
	p.must(os.Remove(p.Directory + "/gate"))
	p.want(p.record("yes\n", "apply"), 1)
}

func TestTofuAdviceAfterAFailure(t *testing.T) {
	const fragile = `
resource "terraform_data" "group" {
  triggers_replace = file("revision")
  lifecycle { create_before_destroy = true }
}
resource "terraform_data" "service" {
  triggers_replace = terraform_data.group.id
  provisioner "local-exec" { command = "test -e gate" }
}
resource "terraform_data" "probe" { triggers_replace = terraform_data.service.id }`
	withBothTools(t, fragile, func(p *project) {
		p.failAReplacement()
		p.wantResources("group", "group", "service")
		p.release()
		p.follow(p.advice(p.recording), "apply")
		p.wantResources("group", "probe", "service")
	})
}

func TestTofuAdviceKeepsToItsWorkspace(t *testing.T) {
	const fragile = `
resource "terraform_data" "service" {
  triggers_replace = file("revision")
  provisioner "local-exec" { command = "test -e gate" }
}
resource "terraform_data" "probe" { triggers_replace = terraform_data.service.id }`
	withBothTools(t, fragile, func(p *project) {
		p.output(p.Bare("workspace", "new", "prod"))
		p.failAReplacement()
		p.output(p.Bare("workspace", "select", "default"))
		p.release()
		p.follow(p.advice(p.recording), "apply")
		state := p.read(p.Directory + "/terraform.tfstate.d/prod/terraform.tfstate")
		if p.has("terraform.tfstate") || !strings.Contains(state, "probe") {
			p.t.Error("the advice did not finish the run in its own workspace")
		}
	})
}

func TestTofuCommandsThatRefusalsName(t *testing.T) {
	quoted := func(text string) (commands []string) {
		for _, match := range regexp.MustCompile("`([^`]*)`").FindAllStringSubmatch(text, -1) {
			commands = append(commands, strings.ReplaceAll(match[1], "FILE", "saved"))
		}
		return commands
	}
	withBothTools(t, twoResources, func(p *project) {
		p.output(p.Bare("plan", "-out=saved"))
		p.write("plan.json", p.follow(quoted(p.stacktail("report", "saved").out), "show -json").out)
		p.want(p.stacktail("report", "plan.json"), 0, "terraform_data.a")
		p.deploy("apply", "saved")
		p.write("pulled.json", p.follow(quoted(p.stacktail("export", p.recording).out), "state pull").out)
		p.want(p.stacktail("show", "pulled.json"), 0, "terraform_data.a")
	})
}
