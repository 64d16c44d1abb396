package e2e_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"stacktail/e2e/program"
	"stacktail/journal"
	"stacktail/replay"
	"stacktail/replay/live"
	"stacktail/runs"
)

const measureEstimates = "E2E_ESTIMATES"

// service is a dozen resources in chains that cross. Each delay is within a fifth of its usual length.
func service(release int, random *rand.Rand) (resources []program.Resource) {
	for _, r := range []struct {
		name    string
		seconds float64
		needs   []string
	}{
		{"network", 1, nil}, {"bucket", 0.5, nil}, {"certificate", 3, nil}, {"firewall", 0.5, []string{"network"}},
		{"database", 4, []string{"firewall"}}, {"cache", 2.5, []string{"firewall"}},
		{"balancer", 2, []string{"network", "certificate"}}, {"schema", 1, []string{"database"}},
		{"api", 2, []string{"schema", "cache"}}, {"worker", 1.5, []string{"schema", "bucket"}},
		{"cdn", 3, []string{"balancer", "bucket"}}, {"dns", 0.5, []string{"api", "cdn"}},
	} {
		inputs := map[string]string{"release": fmt.Sprint(release)}
		for _, need := range r.needs {
			inputs[need] = "@" + need
		}
		delay := time.Duration(r.seconds * (0.8 + 0.4*random.Float64()) * float64(time.Second))
		resources = append(resources,
			program.Resource{Name: r.name, Type: "cloud:index:Thing", Inputs: inputs, Delay: delay})
	}
	return resources
}

// TestTheErrorOfTheTimeLeft creates, updates and destroys a stack again and again. It takes minutes.
func TestTheErrorOfTheTimeLeft(t *testing.T) {
	if os.Getenv(measureEstimates) == "" {
		t.Skipf("%s is not set", measureEstimates)
	}
	const rounds = 6
	s, random := setUpShop(t), rand.New(rand.NewPCG(1, 2))
	t.Setenv("XDG_STATE_HOME", filepath.Join(s.Root, ".local", "state"))
	var misses []float64
	for round := range rounds {
		for release, verb := range []string{"up", "up", "destroy"} {
			s.Resources = service(release, random)
			s.output("stacktail", "record", "--", "pulumi", verb, "--yes", "--parallel", "16")
			estimated, actual, known := s.estimateHalfway()
			if known != (round > 0) {
				t.Fatalf("round %d, run %d: known is %t", round, release, known)
			}
			if known {
				t.Logf("%s: estimated %v, and %v was left", verb, estimated, actual)
				misses = append(misses, math.Abs(float64(estimated-actual)/float64(actual)))
			}
		}
	}
	slices.Sort(misses)
	median := misses[len(misses)/2]
	t.Logf("of %d estimates, the median is %.1f%% off, and the worst %.1f%%",
		len(misses), 100*median, 100*slices.Max(misses))
	if median >= 0.2 {
		t.Error("the median should be under 20%")
	}
}

// estimateHalfway gives the newest run's estimate from only those lines that had been written by its middle.
func (s *shop) estimateHalfway() (estimated, actual time.Duration, known bool) {
	path, err := runs.Newest("")
	s.must(err)
	text, err := os.ReadFile(path)
	s.must(err)
	whole, err := live.Load(nil, journal.Input{Reader: bytes.NewReader(text)})
	s.must(err)
	end := whole.At(whole.Last())
	half, at := end.Elapsed(time.Time{})/2, end.Epoch.Start+1
	for end.Tick(at+1) <= half {
		at++
	}
	written := bytes.Join(slices.Collect(bytes.Lines(text))[:whole.Step(at).Entry.Line], nil)
	var log journal.Log
	log.Open(path)
	s.must(new(journal.Decoder).Decode(bytes.NewReader(written), log.Add))
	log.Release()
	soFar := replay.New(&log)
	now := soFar.At(soFar.Last())

	catalogue, err := runs.Finished()
	s.must(err)
	estimate, known := catalogue.Experience(now.Epoch.Terms().ID, now.Stack(), path).Left(now.Overview(), half)
	return estimate.Left, time.Duration(half) * time.Millisecond, known
}
