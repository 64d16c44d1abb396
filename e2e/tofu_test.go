package e2e_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const twoResources = `
variable "size" { default = "small" }
resource "terraform_data" "a" { input = var.size }
resource "terraform_data" "b" {}
output "size" { value = var.size }
`

// tofuQuestion is in the tools' own prompt, and in ours.
const tofuQuestion = "Enter a value:"

// Each command runs bare in one project and recorded in another, and the two must stay alike.
func TestTofuEndsAsTheBareToolDoes(t *testing.T) {
	steps := []struct{ input, env, args string }{
		{args: "plan -detailed-exitcode"},
		{args: "apply"},
		{args: "apply -input=false", input: "y\n"},
		{args: "apply -auto-approve=false", input: "YES\n"},
		{args: "apply -auto-approve -auto-approve=false", input: "yes"},
		{args: "apply -json"},
		{args: "apply -auto-approve -out=x"},
		{args: "apply -auto-approve -var nothing=1"},
		{args: "apply -auto-approve missing.tfplan"},
		{args: "apply", input: "yes\n", env: "TF_CLI_ARGS_apply=-target 'terraform_data.a'"},
		{args: "apply -var size=large -parallelism 1", input: "yes\n", env: "TF_CLI_ARGS_plan=-destroy"},
		{args: "plan -detailed-exitcode -var size=large"},
		{args: "apply -var size=large"},
		{args: "apply -refresh-only -var size=large"},
		{args: "plan -out saved -replace=terraform_data.b"},
		{args: "apply saved -no-color"},
		{args: "apply saved"},
		{args: "destroy", input: "no\n"},
		{args: "destroy", env: "TF_CLI_ARGS=-auto-approve -target=terraform_data.b"},
		{args: "apply -destroy --auto-approve"},
	}
	withBothTools(t, twoResources, func(p *project) {
		bare := newProject(p.t, p.tool(), twoResources)
		for _, step := range steps {
			args := strings.Fields(step.args)
			alone, recorded := bare.Bare(args...), p.Recorded(p.nextRecording(), args...)
			if step.env != "" {
				alone.Env, recorded.Env = append(alone.Env, step.env), append(recorded.Env, step.env)
			}
			want, got := finished(alone, step.input), finished(recorded, step.input)
			if got.status != want.status || !slices.Equal(p.addresses(), bare.addresses()) {
				p.t.Fatalf("%+v gave %d and %v, but bare %d and %v:\n%s",
					step, got.status, p.addresses(), want.status, bare.addresses(), got.out)
			}
			if got.status != 1 {
				p.want(p.stacktail("check", p.recording), 0)
			}
		}
		if left := p.privateFiles(); len(left) > 0 {
			p.t.Errorf("these outlived their runs: %v", left)
		}
	})
}

func TestTofuPrintsProgressErrorsAndOutputs(t *testing.T) {
	withBothTools(t, twoResources, func(p *project) {
		p.want(p.deploy("apply", "-no-color"), 0, "terraform_data.a will be created", tofuQuestion,
			"terraform_data.a: Creating...", "Apply complete! Resources: 2 added", `size = "small"`)
		p.write("more.tf", `resource "terraform_data" "c" {
  provisioner "local-exec" { command = "echo no room; exit 3" }
}`)
		p.want(p.record("", "apply", "-auto-approve"), 1,
			"terraform_data.c: no room", "Error: local-exec", "exit status 3")
		p.want(p.stacktail("check", p.recording), 1, "terraform_data.c", "exit status 3")
		p.want(p.deploy("destroy"), 0, "Destroy complete! Resources: 3 destroyed.")
		p.write("more.tf", `resource "terraform_data" "c" { input = var.nothing }`)
		p.want(p.record("", "apply"), 1, "Reference to undeclared input variable")
		p.want(p.stacktail("check", p.recording), 1, "Reference to undeclared input variable", "more.tf line 1")
	})
}

func TestTofuGivesItsOwnStreamForJSON(t *testing.T) {
	types := func(p *project, stream string) (all []string) {
		for text := range strings.Lines(stream) {
			var line struct{ Type string }
			p.must(json.Unmarshal([]byte(text), &line))
			all = append(all, line.Type)
		}
		slices.Sort(all)
		return all
	}
	withBothTools(t, twoResources, func(p *project) {
		args := []string{"apply", "-json", "-auto-approve"}
		want := types(p, p.output(newProject(p.t, p.tool(), twoResources).Bare(args...)))
		if got := types(p, p.output(p.Recorded(p.nextRecording(), args...))); !slices.Equal(got, want) {
			p.t.Errorf("the stream has %v, and bare %v", got, want)
		}
		p.want(p.stacktail("check", p.recording), 0)
	})
}

func TestTofuFindsItsDirectoryWorkspaceAndState(t *testing.T) {
	withBothTools(t, "", func(p *project) {
		p.write("inner/main.tf", twoResources)
		p.write("inner/large.tfvars", `size = "large"`)
		p.output(p.Bare("-chdir=inner", "workspace", "new", "staging"))
		p.deploy("-chdir=inner", "plan", "-out=saved", "-var-file=large.tfvars")
		p.want(p.deploy("-chdir=inner", "apply", "saved"), 0, `size = "large"`)
		p.want(ended{out: p.read(p.recording)}, 0, `"stack":"inner/staging"`, "resource_changes")
		p.deploy("-chdir=inner", "apply", "-state=other.tfstate", "-target=terraform_data.b")
		var shown state
		p.decode(&shown, "show", "--json", p.recording)
		if !p.has("inner/saved") || !p.has("inner/other.tfstate") || len(shown.Resources) != 1 {
			p.t.Errorf("a file is missing, or the state is another: %v", shown.identities())
		}
	})
}

func TestTofuAppliesOnlyWhatWasShown(t *testing.T) {
	withBothTools(t, twoResources, func(p *project) {
		terminal := p.onTerminal("record", "apply")
		p.must(terminal.Await(tofuQuestion))
		p.write("more.tf", `resource "terraform_data" "unseen" {}`)
		terminal.Type("yes" + enter)
		p.must(terminal.Await("Apply complete!", `size = "small"`, "recorded in"))
		p.wantResources("a", "b")

		terminal = p.onTerminal("record", "destroy")
		p.must(terminal.Await(tofuQuestion))
		p.output(p.Bare("apply", "-auto-approve"))
		terminal.Type("yes" + enter)
		p.want(ended{terminal.Wait(), terminal.Raw()}, 1, "Saved plan is stale")
		p.wantResources("a", "b", "unseen")
	})
}

func TestTofuUnderRun(t *testing.T) {
	const eraseLine = "\x15"
	withBothTools(t, heldConfiguration, func(p *project) {
		terminal := p.onTerminal("run", "apply")
		p.must(terminal.Await(tofuQuestion))
		terminal.Type(ctrlC)
		p.want(ended{terminal.Wait(), terminal.Raw()}, 1, "Nothing was changed")

		terminal = p.onTerminal("run", "apply")
		p.must(terminal.Await(tofuQuestion))
		terminal.Type(ctrlT)
		p.must(terminal.Await(inUI, "firewall"))
		terminal.Type(ctrlT)
		await(p.t, "the UI to close", func() bool { return !strings.Contains(terminal.Screen(), inUI) })
		// The UI reads on for a moment as it closes, so the answer is typed until it is echoed.
		await(p.t, "the keyboard to come back", func() bool {
			isEchoed := strings.Contains(terminal.Screen(), tofuQuestion+" yes")
			if !isEchoed {
				terminal.Type(eraseLine + "yes")
			}
			return isEchoed
		})
		p.wantResources()
		terminal.Type(enter)
		p.awaitHeld()
		p.must(terminal.Await(inUI, "● live"))
		terminal.Type(ctrlC)
		await(p.t, "the run to end", func() bool { return strings.Contains(p.read(p.recording), "stacktailExit") })
		p.must(terminal.Await("canceled"))
		terminal.Type("q")
		p.want(ended{terminal.Wait(), terminal.Raw()}, 1, "canceled")
		p.wantResources("db", "firewall")
	})
}

func TestTofuSurvivesAClosedPipe(t *testing.T) {
	withBothTools(t, heldConfiguration, func(p *project) {
		p.useHTTPBackend()
		reader, writer, err := os.Pipe()
		p.must(err)
		cmd := p.Recorded(p.nextRecording(), "apply", "-auto-approve")
		cmd.Stdout, cmd.Stderr = writer, writer
		p.must(cmd.Start())
		p.must(writer.Close())
		p.awaitHeld()
		p.must(reader.Close())
		p.release()
		p.must(cmd.Wait())
		p.wantResources("app", "db", "firewall")
		p.want(p.stacktail("check", p.recording), 0)
	})
}

func TestTofuLetsAProvisionerAskOnTheTerminal(t *testing.T) {
	const asks = `resource "terraform_data" "a" {
  provisioner "local-exec" { command = "printf 'Code? ' > /dev/tty; read code < /dev/tty; test $code = 42" }
}`
	withBothTools(t, asks, func(p *project) {
		terminal := p.onTerminal("record", "apply", "-auto-approve")
		await(p.t, "its question", func() bool {
			return strings.Count(terminal.Screen(), "Code?") > strings.Count(terminal.Screen(), "'Code?")
		})
		terminal.Type("42" + enter)
		p.want(ended{terminal.Wait(), terminal.Raw()}, 0, "Apply complete!")
	})
}

// useLauncher puts a script before the tool, in which $engine is the real one.
func (p *project) useLauncher(body string) {
	name := filepath.Join("bin", p.tool())
	p.write(name, "#!/bin/sh\nengine="+shellWords([]string{p.Program})+"\n"+body+"\n")
	p.Program = filepath.Join(p.Directory, name)
}

// OpenTofu gives no graph of a plan that needs an ephemeral variable, so its coarser one is recorded.
func TestTofuRecordsAGraph(t *testing.T) {
	withBothTools(t, heldConfiguration+`variable "token" { ephemeral = true }`, func(p *project) {
		cmd := p.Recorded(p.nextRecording(), "apply", "-auto-approve", "-var=token=x")
		p.must(cmd.Start())
		p.awaitHeld()
		await(p.t, "the graph", func() bool { return strings.Contains(p.read(p.recording), "stacktailGraph") })
		p.must(cmd.Process.Signal(os.Interrupt))
		_ = cmd.Wait() // It was canceled.
		p.want(p.stacktail("report", p.recording), 0, "Blocked behind it: `terraform_data.app`")
	})
}

func TestTofuWaitsForNoGraph(t *testing.T) {
	withBothTools(t, twoResources, func(p *project) {
		p.useLauncher(`[ "$1" = graph ] && while :; do sleep 1; done; exec "$engine" "$@"`)
		p.deploy("apply")
		await(p.t, "the graph to be ended", func() bool { return len(processesWith(p.t, p.Root)) == 0 })
	})
}

func TestTofuAsksBehindALauncherThatHidesChanges(t *testing.T) {
	withBothTools(t, twoResources, func(p *project) {
		p.useLauncher(`echo "[command]$engine"; "$engine" "$@"; status=$?; [ $status = 2 ] || exit $status`)
		p.want(p.record("", "apply"), 1, tofuQuestion)
		p.wantResources()
		p.deploy("apply")
		p.want(p.record("", "apply"), 0, "0 added")
	})
}
