package journal_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
)

// misleadingState has resources that open in different ways, and properties that look like more resources.
func misleadingState(random *rand.Rand, size int) string {
	members := []string{
		`"dependencies":["a",null]`, `"dependencies":null`, `"propertyDependencies":null`, `"propertyDependencies":{}`,
		`"propertyDependencies":{"z":["a","b"],"y":[],"x":null}`, `"id":"},{\"urn\":"`, `"custom":true`,
		`"inputs":{"list":[{"urn":"decoy"},{"urn":"decoy"},{"urn":"decoy"},{"urn":"decoy"}]}`,
	}
	resources := make([]string, size)
	for i := range resources {
		first, second := fmt.Sprintf(`"urn":"r%d"`, i), members[random.IntN(len(members))]
		if random.IntN(10) == 0 {
			first, second = second, first
		}
		resources[i] = "{" + first + "," + second + "}"
	}
	const pending = `"pending_operations":[{"urn":"decoy"},{"urn":"decoy"},{"urn":"decoy"}]`
	return `{"version":3,"deployment":{"resources":[` + strings.Join(resources, ",") + `],` + pending + `}}`
}

func TestGuessingWhereResourcesEndFindsThemAll(t *testing.T) {
	// The larger is read in several windows, each on several goroutines.
	for _, size := range []int{2, 30, 50_000} {
		text := misleadingState(rand.New(rand.NewPCG(1, 2)), size)
		var standard struct {
			Deployment struct {
				Resources []struct {
					URN                  string
					Dependencies         []string
					PropertyDependencies map[string][]string
				}
			}
		}
		if err := json.Unmarshal([]byte(text), &standard); err != nil {
			t.Fatal(err)
		}
		for _, text := range []string{text, string(indented([]byte(text)))} {
			log, err := read(strings.NewReader(text))
			if err != nil || log.Epochs[0].Base == nil || len(log.Epochs[0].Base.Resources) != size {
				t.Fatalf("%d resources were not all read: %v, %v", size, err, log.Epochs[0].Notices)
			}
			for i, want := range standard.Deployment.Resources {
				got := log.Epochs[0].Base.Resources[i]
				hasByProperty := len(got.PropertyDependencies) > 0
				if got.URN != want.URN || !cmp.Equal(got.Dependencies, want.Dependencies) ||
					hasByProperty != (len(want.PropertyDependencies) > 0) {
					t.Fatalf("resource %d is %+v, and should be %+v", i, got, want)
				}
			}
		}
	}
}

// One byte at a time leaves nothing at hand to guess at.
func TestGuessingWhereResourcesEndHidesNoDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		text := misleadingState(random, 20)
		if random.IntN(2) == 0 {
			text = string(indented([]byte(text)))
		}
		at := random.IntN(len(text))
		text = text[:at] + []string{"", ",", "}", "]", `"`, "7", "\x00", "\n"}[random.IntN(8)] + text[at+random.IntN(2):]
		diff := cmp.Diff(digest(iotest.OneByteReader(strings.NewReader(text))), digest(strings.NewReader(text)))
		if diff != "" {
			t.Fatalf("%s\n%s", text, diff)
		}
	}
}
