package e2e_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stacktail/e2e/rig"
)

func TestLifeOfAStack(t *testing.T) {
	s := newShop(t)
	created := s.deploy("up")
	s.wantAlarms(created)
	if db := created.named("db"); db.RequiresKnown != "yes" || len(db.Requires) != 1 {
		t.Errorf("the final export did not give db its requirements: %+v", db)
	}

	s.Named("firewall").Inputs["port"], s.Named("db").Error = "5433", "the database is busy"
	if status, out := s.record("up", "--yes"); status == 0 {
		t.Fatalf("the update should fail:\n%s", out)
	}
	failed := s.verify()
	s.wantAlarms(failed, "operation-failed")
	if requires := failed.named("db").Requires; len(requires) != 2 || !requires[0].Uncertain || !requires[1].Uncertain {
		t.Errorf("db should perhaps require both firewalls: %+v", requires)
	}
	s.wantText(s.output("stacktail", "report", s.newest()), "the database is busy", "`firewall` has an old copy")

	s.Named("db").Error = ""
	s.wantAlarms(s.deploy("update"))
	for _, name := range []string{"api", "backend"} {
		app := &s.Resources[3]
		app.Name, app.FormerName = name, app.Name
		s.wantAlarms(s.deploy("up", "--skip-preview"))
	}
	if all := s.show(s.recordings()...); len(all.named("backend").Aliases) != 2 {
		t.Errorf("the chain did not last through the recordings: %+v", all.named("backend"))
	}

	s.Named("firewall").Inputs["port"], s.Named("firewall").DeleteFirst = "5434", true
	s.wantAlarms(s.deploy("up", "--refresh"))
	s.Named("backend").Gone, s.Named("db").Drift = true, map[string]string{"size": "huge"}
	s.wantAlarms(s.deploy("refresh"))
	s.wantText(s.output("stacktail", "report", s.newest()), "drifted", "gone", `size: "huge"`)
	s.wantAlarms(
		s.deploy("import", "cloud:index:Bucket", "found", "bucket-1", "--generate-code=false", "--protect=false"),
	)
	if destroyed := s.deploy("destroy"); len(destroyed.Resources) > 0 || len(destroyed.alarms()) > 0 {
		t.Errorf("after destroy: %+v", destroyed)
	}
	s.wantText(s.output("stacktail", "list"), "shop/dev", "refresh", "destroy", "succeeded", "failed")
	if left := s.scratch(); len(left) > 0 {
		t.Errorf("temporary files remain: %v", left)
	}
}

func TestRecordingIsPrivate(t *testing.T) {
	s := newShop(t)
	s.Env = append(s.Env, "PULUMI_OPTION_SHOW_SECRETS=true", "PULUMI_OPTION_FILE=victim",
		"SOME_TOKEN=from-the-environment")
	s.must(os.WriteFile(filepath.Join(s.Project, "victim"), []byte("intact"), 0o600))
	for range 2 {
		status, out := s.record("up", "--yes", "-c", "key=from-the-config", "-m", "from-the-arguments")
		if status != 0 {
			t.Fatal(out)
		}
		for _, private := range []string{secret, "from-the-"} {
			if strings.Contains(s.read(s.newest()), private) {
				t.Errorf("the recording holds %q", private)
			}
		}
	}
	if info, err := os.Stat(s.newest()); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the recording is not private: %v, %v", info, err)
	}
	s.wantText(s.read(filepath.Join(s.Project, "victim")), "intact")
}

func TestUsersOwnFlags(t *testing.T) {
	for name, use := range map[string]func(*shop) []string{
		"flags": func(*shop) []string {
			return []string{"-C", "project", "up", "-ys", "prod", "--event-log", "own.jsonl"}
		},
		"variables": func(s *shop) []string {
			s.Env = append(s.Env, "PULUMI_OPTION_CWD=project", "PULUMI_OPTION_STACK=prod", "PULUMI_OPTION_EVENT_LOG=own.jsonl")
			return []string{"up", "--yes"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.output("pulumi", "stack", "init", "prod", "--no-select")
			own := filepath.Join(s.Project, "own.jsonl")
			s.must(os.WriteFile(own, []byte(`{"sequence":0,"timestamp":1,"stdoutEvent":{"message":"stale"}}`+"\n"), 0o600))
			s.Project = s.Root
			if status, out := s.record(use(s)...); status != 0 {
				t.Fatal(out)
			}
			s.wantAlarms(s.show(s.newest()))
			s.wantText(s.read(own), "summaryEvent")
			s.wantText(s.output("stacktail", "export", s.newest()), "urn:pulumi:prod::shop::cloud:index:Function::app")
			if strings.Contains(s.read(s.newest()), "stale") {
				t.Error("the recording holds the log of an earlier run")
			}
		})
	}
}

func TestDeploymentOutlivesItsRecording(t *testing.T) {
	for name, sabotage := range map[string]func(s *shop) (command string){
		"no state directory": func(s *shop) string {
			s.must(os.WriteFile(filepath.Join(s.Root, ".local"), nil, 0o600))
			return "exec stacktail record -- pulumi up --yes"
		},
		"a full disk": func(s *shop) string {
			s.must(s.Script(`ulimit -S -f unlimited; exec pulumi "$@"`))
			return "ulimit -S -f 4; exec stacktail record -- ./wrapper up --yes"
		},
		"a failing export": func(s *shop) string {
			s.must(s.Script(rig.NoExport))
			return "exec stacktail record -- ./wrapper up --yes"
		},
		"an existing output": func(*shop) string { return "exec stacktail record -o Pulumi.yaml -- pulumi up --yes" },
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			cmd := s.command("stacktail")
			cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-c", sabotage(s)}
			out, err := cmd.CombinedOutput()
			if err != nil ||
				!strings.Contains(string(out), "stacktail: the recording has no") && !strings.Contains(string(out), "without being recorded") &&
					!strings.Contains(string(out), "usual place") {
				t.Errorf("it should succeed with a warning: %v\n%s", err, out)
			}
			s.wantWhole()
		})
	}
}

func TestImportAcceptsTheExportOfAJournal(t *testing.T) {
	s := newShop(t)
	s.deploy("up")
	base := s.output("pulumi", "stack", "export")
	var export struct {
		Deployment struct{ Resources []json.RawMessage }
	}
	s.must(json.Unmarshal([]byte(base), &export))

	// The journal stops just after it renames db, so stacktail must rewrite what app refers to.
	journal, old := "", s.exported().named("db").URN
	for i, state := range export.Deployment.Resources {
		text, renames := string(state), strings.Contains(string(state), `"urn": "`+old)
		if renames {
			text = strings.Replace(text, old+`"`, old+`-main", "aliases": ["`+old+`"]`, 1)
		}
		journal += fmt.Sprintf(`{"version":1,"kind":0,"sequenceID":%d,"operationID":%d}`+"\n", 2*i+1, i+1) +
			fmt.Sprintf(`{"version":1,"kind":1,"sequenceID":%d,"operationID":%d,"removeOld":%d,"state":%s}`+"\n", 2*i+2,
				i+1, i, text)
		if renames {
			break
		}
	}
	s.must(os.WriteFile(filepath.Join(s.Project, "run.json"), []byte(base+journal), 0o600))
	s.output("stacktail", "export", "run.json", "-o", "state.json")
	s.output("pulumi", "stack", "import", "--file", "state.json")

	s.Named("db").Name, s.Named("app").Inputs["db"] = "db-main", "@db-main"
	s.output("pulumi", "preview", "--expect-no-changes")
	if !slices.Equal(s.exported().identities(), s.show("run.json").identities()) {
		t.Error("the imported state is not the replayed one")
	}
	s.wantText(s.output("pulumi", "stack", "output", "--show-secrets"), secret)
}
