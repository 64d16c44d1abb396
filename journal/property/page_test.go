package property_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"stacktail/journal/property"
)

// A version with other spacing shares no text with the first, so each of its items is read and compared.
func TestItemsThatAreWrittenAlikeHideNoDifference(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for round := range 200 {
		form, whole := "%d", `{"a":[%s]}`
		if round%2 == 1 {
			form, whole = `"k%[1]d":%[1]d`, `{"a":{%s}}`
		}
		var items []string
		for i := range 1023 + random.IntN(3) {
			items = append(items, fmt.Sprintf(form, 1000+i))
		}
		edited := slices.Clone(items)
		for edit := range 1 + random.IntN(3) {
			// The ends of pages are where a mistake would be.
			at := min(max(0, 256*random.IntN(5)-1+random.IntN(3)), len(edited)-1)
			switch random.IntN(3) {
			case 0:
				edited[at] += "0"
			case 1:
				edited = slices.Insert(edited, at, fmt.Sprintf(form, edit))
			default:
				edited = slices.Delete(edited, at, at+1)
			}
		}
		diffWith := func(comma string) string {
			before, after := strings.Join(items, ","), strings.Join(edited, comma)
			return diff(fmt.Sprintf(whole, before), fmt.Sprintf(whole, after), property.Options{})
		}
		if mismatch := cmp.Diff(diffWith(", "), diffWith(",")); mismatch != "" {
			t.Fatalf("round %d:\n%s", round, mismatch)
		}
	}
}

func TestMarksAreFoundAnywhereInALargeDictionary(t *testing.T) {
	table := func(middle string) string {
		return `{"copy":"x MADEUP-42 y","a":{` + repeated(`"k#":1,`, 8<<10) + `"m":` + middle + "," +
			repeated(`"n#":1,`, 8<<10) + `"z":1}}`
	}
	unknown := parse(table(`"not-yet-known"`))
	paths := property.NewView(property.Options{}, unknown).ChangedPaths(unknown, unknown)
	if !slices.Equal(paths, []string{"a.m"}) {
		t.Errorf("the paths that may change are %q", paths)
	}
	open, marked := parse(table(`"MADEUP-42"`)), parse(table(secret(`"other"`)))
	shown := render(property.NewView(property.Options{}, open, marked).Show(open))
	if strings.Contains(shown, "MADEUP") {
		t.Errorf("a value that became secret is shown:\n%.200s", shown)
	}
}
