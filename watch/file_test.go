package watch_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"stacktail/watch"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func put(path, text string) error { return os.WriteFile(path, []byte(text), 0o600) }

func add(path, text string) error {
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// transcript makes each change when the reader has caught up with the one
// before, and returns what was read, with the restarts marked.
func transcript(t *testing.T, path string, options watch.Options, changes ...func() error) string {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	options.Idle = func() {
		if len(changes) == 0 {
			stop()
			return
		}
		must(t, changes[0]())
		changes = changes[1:]
	}
	file := watch.Follow(ctx, path, options)
	defer file.Close()
	for out := ""; ; {
		text, err := io.ReadAll(file)
		must(t, err)
		change := file.Next()
		if out += string(text) + [...]string{"", "[truncated]", "[replaced]"}[change]; change == watch.Ended {
			return out
		}
	}
}

func TestFollow(t *testing.T) {
	long := strings.Repeat("the same start\n", 10_000)
	type changes = []func() error
	for name, test := range map[string]func(dir, path string) (changes, string){
		"growth": func(_, path string) (changes, string) {
			return changes{func() error { return add(path, "tw") }, func() error { return add(path, "o") }}, "one two"
		},
		"truncated to nothing": func(_, path string) (changes, string) {
			return changes{func() error { return put(path, "") }, func() error { return add(path, "two") }}, "one [truncated]two"
		},
		"a size that is stale for a moment": func(_, path string) (changes, string) {
			return changes{func() error { return os.Truncate(path, 2) }, func() error { return add(path, "e two") }}, "one two"
		},
		"cut back and regrown otherwise": func(_, path string) (changes, string) {
			return changes{func() error { return os.Truncate(path, 2) }, func() error { return add(path, "ly") }},
				"one [truncated]only"
		},
		"regrown between two looks": func(_, path string) (changes, string) {
			return changes{func() error { return put(path, "two, and longer") }}, "one [truncated]two, and longer"
		},
		"regrown with the same first bytes": func(_, path string) (changes, string) {
			return changes{func() error { return add(path, long+"a") }, func() error { return put(path, "one "+long+"bc") }},
				"one " + long + "a[truncated]one " + long + "bc"
		},
		"renamed away with last words": func(_, path string) (changes, string) {
			return changes{func() error {
				return errors.Join(os.Rename(path, path+".old"), add(path+".old", "last"), put(path, "two"))
			}}, "one last[replaced]two"
		},
		"directory deleted and made again": func(dir, path string) (changes, string) {
			return changes{func() error { return os.RemoveAll(dir) }, func() error { return errors.Join(os.Mkdir(dir, 0o700), put(path, "two")) }},
				"one [replaced]two"
		},
		"a symlink that moves on": func(dir, path string) (changes, string) {
			target := filepath.Join(filepath.Dir(dir), "target")
			return changes{
				func() error { return errors.Join(put(target, "two"), os.Remove(path), os.Symlink(target, path)) },
				func() error { return add(target, " three") },
			}, "one [replaced]two three"
		},
	} {
		for _, pollOnly := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", polling only ", pollOnly), func(t *testing.T) {
				dir := filepath.Join(t.TempDir(), "logs")
				path := filepath.Join(dir, "log")
				steps, want := test(dir, path)
				appear := func() error { return errors.Join(os.Mkdir(dir, 0o700), put(path, "one ")) }
				if got := transcript(
					t,
					path,
					watch.Options{PollOnly: pollOnly, Poll: time.Millisecond},
					append(changes{appear}, steps...)...); got != want {
					t.Errorf("read %.80q, want %.80q", got, want)
				}
			})
		}
	}
}

func TestNotificationsEndTheWait(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	got := transcript(t, path, watch.Options{Poll: time.Hour}, func() error { return put(path, "one") })
	if got != "one" {
		t.Errorf("read %q", got)
	}
}

func TestAFileThatStaysShortIsTruncated(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	must(t, put(path, "one"))
	file := watch.Follow(t.Context(), path, watch.Options{Poll: time.Hour, PollOnly: true, SkipExisting: true})
	defer file.Close()
	must(t, os.Truncate(path, 1))
	if text, err := io.ReadAll(file); len(text) > 0 || err != nil || file.Next() != watch.Truncated {
		t.Errorf("read %q, %v", text, err)
	}
}

func TestSkipExisting(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	must(t, put(path, "stale"))
	got := transcript(t, path, watch.Options{SkipExisting: true}, func() error { return add(path, "fresh") })
	if got != "fresh" {
		t.Errorf("read %q", got)
	}
}

func Example() {
	directory, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(directory)
	path := filepath.Join(directory, "events.jsonl")
	_ = os.WriteFile(path, []byte("the preview"), 0o600)

	file := watch.Follow(context.Background(), path, watch.Options{})
	defer file.Close()
	text := make([]byte, 100)
	n, _ := file.Read(text)
	fmt.Println(string(text[:n]))

	_ = os.WriteFile(path, []byte("the update"), 0o600)
	_, err := file.Read(text)
	fmt.Println(err, file.Next() == watch.Truncated)
	n, _ = file.Read(text)
	fmt.Println(string(text[:n]))
	// Output:
	// the preview
	// EOF true
	// the update
}
