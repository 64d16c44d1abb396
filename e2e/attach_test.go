package e2e_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stacktail/e2e/cloud"
	"stacktail/e2e/rig"
)

func wantOnlyReads(t *testing.T, service *cloud.Service) {
	t.Helper()
	requests := service.Requests()
	if len(requests) == 0 ||
		slices.ContainsFunc(requests, func(r string) bool { return !strings.HasPrefix(r, "GET ") }) {
		t.Errorf("the requests should all be reads: %v", requests)
	}
}

func TestAttachToCloudBeforeDuringAndAfter(t *testing.T) {
	s, service := newCloudShop(t)
	s.hold()
	s.Named("app").CreateError = "the quota is used up"
	early := filepath.Join(s.Root, "early.jsonl")
	before := s.startAttaching("-o", early)
	before.awaitText("waiting for its first")
	run, local := s.startDeploying("up")
	s.awaitHeld()

	// Ctrl-C only quits, and what it leaves gives way to a whole recording.
	left := s.startAttaching()
	left.awaitText("db (cloud:index:Database): creating")
	s.must(left.Process.Signal(os.Interrupt))
	left.finish(0)
	during := s.startAttaching()
	during.awaitText("db (cloud:index:Database): creating")
	service.Refuse(http.StatusTooManyRequests)
	during.awaitText("cannot read the update")
	service.Refuse(0)
	s.release()
	run.finish(1)
	s.wantText(before.finish(0), "the quota is used up", "failed after")
	s.wantText(during.finish(0), "the quota is used up", "failed after")
	s.wantAlike(early, local)
	s.wantAlike(s.newest(), local)

	s.wantText(s.startAttaching().finish(0), "recorded already", "failed after")
	s.wantRuns(1)
	wantOnlyReads(t, service)
}

func TestAttachToAPastUpdateOfAFailingCloud(t *testing.T) {
	s, service := newCloudShop(t)
	s.output("pulumi", "up", "--yes", "--skip-preview")
	s.Named("firewall").Inputs["port"] = "5433"
	s.Named("app").Name, s.Resources[3].FormerName = "api", "app"
	run, local := s.startDeploying("up")
	run.finish(0)
	s.output("pulumi", "destroy", "--yes", "--skip-preview")

	calm := filepath.Join(s.Root, "calm.jsonl")
	s.startAttaching("2", "-o", calm).finish(0)
	s.wantAlike(calm, local)
	service.Fail(0, cloud.RepeatedPage, cloud.Throttled, 0, cloud.EmptyPage, cloud.Dropped)
	s.wantText(s.startAttaching("2").finish(0), "cannot read the update", "reading the update again")
	if s.read(s.newest()) != s.read(calm) || service.FaultsLeft() > 0 {
		t.Errorf("the faults changed the recording, or %d of them never came", service.FaultsLeft())
	}

	s.wantText(s.startAttaching("9").finish(2), "acme/shop/dev has no update 9; its latest is 3")
	service.Refuse(http.StatusUnauthorized)
	if out := s.startAttaching().
		finish(2); !strings.Contains(out, "run `pulumi login`") ||
		strings.Count(out, "\n") != 1 {
		t.Errorf("an expired login should get one message:\n%s", out)
	}
	s.wantRuns(1)
	wantOnlyReads(t, service)
}

func TestAttachToAFileBackend(t *testing.T) {
	s := newShop(t)
	s.output("pulumi", "up", "--yes", "--skip-preview")
	s.hold()
	s.Named("firewall").Inputs["port"] = "5433"
	s.Named("app").Name, s.Resources[3].FormerName = "api", "app"
	run, local := s.startDeploying("up")
	s.awaitHeld()

	attached := s.startAttaching()
	checkpoint := filepath.Join(s.Root, "backend", ".pulumi", "stacks", "shop", "dev.json")
	followed := s.startInBackground(s.Command("stacktail", checkpoint))
	attached.awaitText("db (cloud:index:Database): updating")
	followed.awaitText("db (cloud:index:Database): updating")
	s.release()
	run.finish(0)
	s.wantText(attached.finish(0), "no plan", "firewall (cloud:index:Firewall): replaced", "app → api", "succeeded after")
	if out := followed.finish(0); strings.Contains(out, "warning") || !strings.Contains(out, "app → api") {
		t.Errorf("following the checkpoint gave:\n%s", out)
	}
	s.wantAlike(s.newest(), local)

	s.wantText(s.startAttaching().finish(0), "recorded already")
	s.wantRuns(1)
	past := filepath.Join(s.Root, "past.jsonl")
	s.startAttaching("2", "-o", past).finish(0)
	s.wantAlike(past, local)
	s.wantText(s.startAttaching("3").finish(2), "has no update 3; its latest is 2")
}

func TestAttachToAFailureAndAKillOnAFileBackend(t *testing.T) {
	s := newShop(t)
	s.Env = append(s.Env, "PULUMI_DIY_BACKEND_GZIP=true")
	s.hold()
	s.Named("db").Error = "no capacity"
	run, local := s.startDeploying("up")
	s.awaitHeld()
	attached := s.startAttaching()
	attached.awaitText("db (cloud:index:Database): creating")
	s.release()
	run.finish(1)
	attached.finish(0)
	s.wantAlike(s.newest(), local, "neverStarted")

	s.Named("db").Gate += "2"
	killed := s.startInBackground(s.command("pulumi", "up", "--yes", "--skip-preview"))
	s.awaitHeld()
	attached = s.startAttaching()
	attached.awaitText("db (cloud:index:Database): creating")
	s.must(killed.Process.Kill())
	killed.finish(-1)
	s.wantText(attached.finish(0), "it was killed")
	advice, _ := s.Command("stacktail", "check", s.newest()).Output() // It has findings.
	s.wantText(string(advice), "pulumi cancel", "--clear-pending-creates")
	s.wantRuns(2)
	if len(s.locks()) != 1 {
		t.Errorf("the lock should be left alone: %v", s.locks())
	}
}

// The wrapper passes a file backend off as a bucket, whose files only pulumi can reach.
func TestAttachToABucket(t *testing.T) {
	s := newShop(t)
	s.hold()
	run, local := s.startDeploying("up")
	s.awaitHeld()
	s.must(s.Script(`[ "$1" = whoami ] && echo '{"url":"s3://states"}' && exit; exec ` + s.Path("pulumi") + ` "$@"`))
	s.must(os.Rename(filepath.Join(s.Project, rig.ScriptPath), filepath.Join(s.Root, "pulumi")))
	s.Env = append(s.Env, "PATH="+s.Root)
	attached := s.startAttaching()
	attached.awaitText("db (cloud:index:Database): creating")
	s.release()
	run.finish(0)
	s.wantText(attached.finish(0), "a killed run looks like a live one", "app (cloud:index:Function): created")
	s.wantAlike(s.newest(), local, "created")
	s.wantText(s.startAttaching().finish(0), "recorded already")
	s.wantRuns(1)
}
