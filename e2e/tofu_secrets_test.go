package e2e_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const canary = "CANARY"

// secretive has a secret of each kind that needs no provider, and copies of them.
const secretive = `
variable "password" { sensitive = true }
variable "unused" {
  sensitive = true
  default   = "CANARY-default"
}
variable "nested" {
  sensitive = true
  default   = { keys = ["CANARY-in \"a\" list"] }
}
variable "token" {
  ephemeral = true
}
variable "status" { default = 0 }

resource "terraform_data" "marked" {
  input = { password = var.password, keys = var.nested.keys, constant = sensitive("CANARY-constant") }
}
resource "terraform_data" "copy" {
  input = "postgres://db/?p=${terraform_data.marked.output.password}"
}
resource "terraform_data" "late" {
  triggers_replace = var.status
  input            = sensitive("CANARY-${terraform_data.copy.id}")
  provisioner "local-exec" { command = "echo ${sensitive("CANARY-${self.id}")}; exit ${var.status}" }
}
resource "terraform_data" "known" {
  triggers_replace = var.status
  provisioner "local-exec" { command = "echo ${var.password}; exit ${var.status}" }
}
resource "terraform_data" "fleeting" {
  triggers_replace = var.status
  provisioner "local-exec" { command = "echo ${var.token}; exit ${var.status}" }
}
output "password" {
  sensitive = true
  value     = var.password
}
`

// wantNoCanary looks in the latest recording, and in all that stacktail makes of it.
func (p *project) wantNoCanary(printed string) {
	p.t.Helper()
	texts := map[string]string{"the output": printed, "the recording": p.read(p.recording)}
	for _, command := range []string{"report", "report --format json", "show", "check", "replay"} {
		texts[command] = p.stacktail(append(strings.Fields(command), p.recording)...).out
	}
	for name, text := range texts {
		for line := range strings.Lines(text) {
			if before, after, found := strings.Cut(line, canary); found {
				p.t.Errorf("%s of run %d has %.80s", name, p.recorded, before[max(0, len(before)-40):]+canary+after)
			}
		}
	}
}

func TestTofuRecordsNoSecret(t *testing.T) {
	withBothTools(t, secretive, func(p *project) {
		for _, step := range []struct {
			args   string
			status int
		}{
			{"apply -var=password=CANARY-first", 0},
			{"apply -var=password=CANARY-second -var=status=3", 1},
			{"destroy -var=password=CANARY-third", 0},
		} {
			got := p.record("yes\n", append(strings.Fields(step.args), "-var=token=CANARY-ephemeral")...)
			p.want(got, step.status)
			// The plan before the question is the tool's own, and it shows the unmarked copies.
			_, ours, _ := strings.Cut(got.out, tofuQuestion)
			p.wantNoCanary(ours)
		}
		p.write("broken.tf", `resource "terraform_data" "x" { input = ["CANARY-quoted", var.nothing] }`)
		p.want(p.record("", "plan", "-var=password=CANARY-fourth", "-var=token=CANARY-ephemeral"), 1, "CANARY-quoted")
		p.wantNoCanary("")
	})
}

func TestTofuSaysHowToGiveAnEphemeralValue(t *testing.T) {
	const needsToken = `
variable "token" { ephemeral = true }
resource "terraform_data" "a" {}`
	withBothTools(t, needsToken, func(p *project) {
		p.want(p.record("CANARY-typed\n", "apply", "-auto-approve"), 1, "TF_VAR_name")
		p.wantResources()
		p.wantNoCanary("")
	})
}

func TestOpenTofuWithEncryption(t *testing.T) {
	t.Parallel()
	p := newProject(t, "tofu", twoResources+`
variable "passphrase" {}
terraform {
  encryption {
    key_provider "pbkdf2" "key" {
      passphrase = var.passphrase
      iterations = 200000
    }
    method "aes_gcm" "method" { keys = key_provider.pbkdf2.key }
    state { method = method.aes_gcm.method }
    plan { method = method.aes_gcm.method }
  }
}`)
	p.wantNoCanary(p.deploy("apply", "-var", "passphrase=CANARY-a-long-passphrase").out)
	p.want(ended{out: p.read(p.recording)}, 0, "resource_changes", `"stacktailEngine":"opentofu","values"`)
	p.want(p.stacktail("show", "terraform.tfstate"), 2, "`tofu show -json`")
}

// killRecorder kills stacktail in the middle of an apply, which then finishes alone.
func (p *project) killRecorder() {
	cmd := p.Recorded(p.nextRecording(), "apply", "-auto-approve")
	p.must(cmd.Start())
	p.awaitHeld()
	p.must(cmd.Process.Kill())
	_ = cmd.Wait() // It was killed.
	p.release()
	await(p.t, "the apply to end", func() bool { return len(processesWith(p.t, p.Root)) == 0 })
}

func TestTofuPlanIsSweptAfterAKill(t *testing.T) {
	withBothTools(t, heldConfiguration, func(p *project) {
		p.killRecorder()
		p.wantResources("app", "db", "firewall")
		before := p.privateFiles()
		p.deploy("plan")
		if left := p.privateFiles(); len(before) == 0 || len(left) > 0 {
			p.t.Errorf("of %v, the next run left %v", before, left)
		}
	})
}

// failToSave leaves the tool no place for its state but its output.
func (p *project) failToSave() {
	p.useHTTPBackend()
	p.backend.refuseWrites(true)
	p.write("errored.tfstate/in-the-way", "")
	p.write("secret.tf", `resource "terraform_data" "secret" { input = sensitive("CANARY-in-the-state") }`)
}

func TestTofuStateDumpIsKept(t *testing.T) {
	withBothTools(t, twoResources, func(p *project) {
		p.failToSave()
		got := p.record("", "apply", "-auto-approve")
		p.want(got, 1, "could not save the state")
		p.wantNoCanary(got.out)
		p.backend.refuseWrites(false)
		p.want(p.deploy("plan"), 0, "left the only copy in")
		_, advice, _ := strings.Cut(got.out, "once the backend works, run `")
		push, _, _ := strings.Cut(advice, "`")
		p.output(p.Command("sh", "-c", push))
		p.wantResources("a", "b", "secret")
	})
}

func TestTofuStateDumpOutlastsAKill(t *testing.T) {
	withBothTools(t, heldConfiguration, func(p *project) {
		p.failToSave()
		p.killRecorder()
		p.want(p.deploy("plan"), 0, "left the only copy in")
		holdsState := func(path string) bool { return strings.Contains(p.read(path), "CANARY-in-the-state") }
		isPlan := func(path string) bool { return filepath.Base(path) == "plan" }
		if left := p.privateFiles(); !slices.ContainsFunc(left, holdsState) || slices.ContainsFunc(left, isPlan) {
			p.t.Errorf("the state should be kept, and the plan should not: %v", left)
		}
	})
}

// The copy in terraform_data's output has lost its mark, so the tools print it. No plan can know the value.
func TestTofuRecordsNoSecretThatTheApplyMakes(t *testing.T) {
	const late = `
resource "terraform_data" "seed" {}
resource "terraform_data" "token" { input = sensitive("CANARY-${terraform_data.seed.id}") }
resource "terraform_data" "login" {
  provisioner "local-exec" { command = "echo logging in with ${terraform_data.token.output}; test -e gate" }
}
output "copy" { value = terraform_data.token.output }`
	withBothTools(t, late, func(p *project) {
		p.want(p.record("yes\n", "apply"), 1, "logging in with")
		p.wantNoCanary("")
		p.want(p.stacktail("report", p.recording), 0, "failed", "logging in with [secret]")
		p.deploy("destroy")
		p.release()
		p.want(p.record("yes\n", "apply"), 0, "logging in with")
		p.wantNoCanary("")
		p.want(p.stacktail("check", p.recording), 0, "No findings")
	})
}
