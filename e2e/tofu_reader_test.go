package e2e_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// tangled takes the name of a resource and of a module, so that both can move.
const tangled = `
variable "generation" {}
variable "status" {}
module "%[2]s" {
  source     = "./outer"
  for_each   = toset(["a\"b", "x[0].y", "two words", "$${z}", "café"])
  generation = var.generation
}
resource "terraform_data" "%[1]s" { input = var.generation }
resource "terraform_data" "group" {
  count            = 4
  triggers_replace = var.generation
  lifecycle { create_before_destroy = true }
}
resource "terraform_data" "service" {
  triggers_replace = terraform_data.group[*].id
  provisioner "local-exec" { command = "exit ${var.status}" }
}
resource "terraform_data" "check" { input = terraform_data.service.id }
resource "terraform_data" "settings" { input = { fixed = "same", generation = var.generation } }
resource "terraform_data" "needless" { input = terraform_data.settings.output.fixed }
`

const (
	outerModule = `
variable "generation" {}
module "inner" {
  source     = "./inner"
  count      = 1
  generation = var.generation
}`
	innerModule = `
variable "generation" {}
resource "terraform_data" "item" {
  for_each = toset(["].module.x[\"", "naïve \\ $${k}"])
  input    = var.generation
}`
	moves = `
moved {
  from = terraform_data.old
  to   = terraform_data.new
}
moved {
  from = module.before
  to   = module.after
}`
)

// reported is the part of a JSON report that the state files can confirm.
type reported struct {
	Result                           string
	Failed, NeverStarted, LeftBehind []string
	Counts                           struct{ Renamed int }
}

func TestTofuReaderAgreesWithTheState(t *testing.T) {
	ways := map[string]func(p *project, args []string) (whole, withoutFinal []string){
		"record": applyRecorded, "files": applyToFiles,
	}
	for name, apply := range ways {
		t.Run(name, func(t *testing.T) {
			withBothTools(t, "", func(p *project) {
				p.write("outer/main.tf", outerModule)
				p.write("outer/inner/main.tf", innerModule)
				for generation, status := range []int{0, 1, 1, 0} {
					p.write("main.tf", fmt.Sprintf(tangled, "old", "before"))
					if generation >= 2 {
						p.write("main.tf", fmt.Sprintf(tangled, "new", "after")+moves)
					}
					p.output(p.Bare("get"))
					before := p.objects()
					args := []string{fmt.Sprint("-var=generation=", generation), fmt.Sprint("-var=status=", status)}
					whole, withoutFinal := apply(p, args)
					want := p.verdictOfStates(before, status != 0)
					if generation == 2 && len(p.objects()) != len(before)+4 {
						p.t.Fatalf("there is no second deposed generation in %v", p.objects())
					}
					p.wantVerdict(want, whole)
					p.wantVerdict(want, withoutFinal)
				}
			})
		})
	}
}

func applyRecorded(p *project, args []string) (whole, withoutFinal []string) {
	p.record("yes\n", append([]string{"apply"}, args...)...)
	lines := slices.Collect(strings.Lines(p.read(p.recording)))
	p.write("without-final.jsonl", strings.Join(slices.Delete(lines, len(lines)-2, len(lines)-1), ""))
	return []string{p.recording}, []string{"without-final.jsonl"}
}

func applyToFiles(p *project, args []string) (whole, withoutFinal []string) {
	if before := p.stateText(); before != nil {
		p.write("before.tfstate", string(before))
		withoutFinal = []string{"before.tfstate"}
	}
	p.output(p.Bare(append([]string{"plan", "-out=saved"}, args...)...))
	p.write("plan.json", p.output(p.Bare("show", "-json", "saved")))
	p.write("graph.dot", p.output(p.Bare("graph", "-type=apply", "-plan=saved")))
	p.write("apply.jsonl", finished(p.Bare("apply", "-json", "saved"), "").out)
	withoutFinal = append(withoutFinal, "plan.json", "graph.dot", "apply.jsonl")
	return append(slices.Clip(withoutFinal), "terraform.tfstate"), withoutFinal
}

func (p *project) verdictOfStates(before []object, fails bool) (v reported) {
	v.Result = "succeeded"
	if fails {
		v.Result, v.NeverStarted = "failed", []string{"terraform_data.check"}
	}
	for _, o := range p.objects() {
		if o.isTainted {
			v.Failed = append(v.Failed, o.address)
		}
		if o.deposed && !slices.Contains(v.LeftBehind, o.address) {
			v.LeftBehind = append(v.LeftBehind, o.address)
		}
		if slices.ContainsFunc(before, func(old object) bool { return old.id == o.id && old.address != o.address }) {
			v.Counts.Renamed++
		}
	}
	return v
}

func (p *project) wantVerdict(want reported, inputs []string) {
	p.t.Helper()
	var got reported
	p.decode(&got, append([]string{"report", "--format", "json"}, inputs...)...)
	slices.Sort(got.LeftBehind)
	if fmt.Sprint(got) != fmt.Sprint(want) {
		p.t.Errorf("%v give\n%+v\nand the states give\n%+v", inputs, got, want)
	}
	var shown, saved state
	p.decode(&shown, append([]string{"show", "--json"}, inputs...)...)
	for _, o := range p.objects() {
		r := resource{URN: o.address, ID: o.id, Delete: o.deposed}
		if o.isTainted {
			r.ID = "" // The stream does not give the ID of a create that fails.
			for i := range shown.Resources {
				if shown.Resources[i].URN == o.address {
					shown.Resources[i].ID = ""
				}
			}
		}
		saved.Resources = append(saved.Resources, r)
	}
	if !slices.Equal(shown.identities(), saved.identities()) {
		p.t.Errorf("%v give\n%s\nand the state has\n%s",
			inputs, strings.Join(shown.identities(), "\n"), strings.Join(saved.identities(), "\n"))
	}
	if want.Result == "succeeded" && len(shown.alarms()) > 0 {
		p.t.Errorf("%v raise a false alarm: %+v", inputs, shown.Findings)
	}
}

func TestTofuConditionsFailTheirResources(t *testing.T) {
	const configuration = `
resource "terraform_data" "first" {}
resource "terraform_data" "before" {
  count = 2
  input = terraform_data.first.id
  lifecycle {
    precondition {
      condition     = count.index == 0 || terraform_data.first.id == ""
      error_message = "It is refused before."
    }
  }
}
resource "terraform_data" "after" {
  lifecycle {
    postcondition {
      condition     = self.id == ""
      error_message = "It is refused after."
    }
  }
}
resource "terraform_data" "blocked" { input = terraform_data.after.id }
`
	withBothTools(t, configuration, func(p *project) {
		p.want(p.record("yes\n", "apply"), 1)
		var got reported
		p.decode(&got, "report", "--format", "json", p.recording)
		slices.Sort(got.Failed)
		want := reported{
			Result: "failed", Failed: []string{"terraform_data.after", "terraform_data.before[1]"},
			NeverStarted: []string{"terraform_data.blocked"},
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			p.t.Errorf("the report gives\n%+v\nand should give\n%+v", got, want)
		}
		// The plan knew none of these IDs.
		report := p.stacktail("report", p.recording)
		for _, o := range p.objects() {
			p.want(report, 0, fmt.Sprintf("+ id: %q", o.id))
		}
	})
}
