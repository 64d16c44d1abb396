package runs

import (
	"fmt"
	"testing"
	"time"
)

func TestRecordingsNeverShareAFile(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	for now, i := time.Now(), 0; i < 2; i++ {
		file, err := Create("up", now)
		if err != nil || !InProgress(file.Name()) || file.Close() != nil || InProgress(file.Name()) {
			t.Fatalf("it should be in progress until it is closed: %v", err)
		}
	}
	if paths, err := Paths(); len(paths) != 2 {
		t.Error(paths, err)
	}
}

func ExampleDescribe() {
	listing, err := Describe("../testdata/recordings/version-1.jsonl")
	fmt.Println(listing.Stack, listing.Command, listing.Exit.Result, err)
	// Output: shop/dev up failed <nil>
}
