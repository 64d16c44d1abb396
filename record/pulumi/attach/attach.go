// Package attach records a Pulumi update that was started elsewhere.
//
// It only reads. It asks the user's own pulumi, so it never sees a token, and it
// takes no lock. On a file backend it also reads the backend's files.
package attach

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	json "github.com/goccy/go-json"
	"github.com/zeebo/xxh3"

	"stacktail/journal"
	"stacktail/journal/entry"
	"stacktail/record"
)

// Options say which update is meant, and where its recording goes.
type Options struct {
	record.Options
	// Note is told of a wait, and of the start and the end of [Attachment.Trouble].
	Note func(message string)
	// Stack is empty for the selected one, and Directory for the working directory.
	Stack, Directory string
	// Version is 0 for the update that is running, or else the latest.
	Version int
	// Interval is the time between two questions to a backend. If it is 0, it is that of Pulumi's batches of events.
	Interval time.Duration
}

// update is one update on one kind of backend.
type update interface {
	// header is what is known of it so far.
	header() journal.Header
	// limits says what cannot be shown of it.
	limits() string
	isOver() bool
	// isRecordedBy reports whether a recording is of it, whole or not.
	isRecordedBy(recorded) bool
	// record writes all that stands between the header and the exit.
	record(context.Context, *record.Recording) (record.Outcome, error)
}

// Attachment is an update and its recording.
type Attachment struct {
	options Options
	pulumi  *pulumi
	update  update
	path    string
	// recording is nil if the update had been recorded already.
	recording *record.Recording
	written   journal.Header
}

// Open finds the update, which may mean waiting for it, and begins its recording. If the
// state directory has the whole of it already, and no other place is asked for, that serves.
func Open(ctx context.Context, options Options) (*Attachment, error) {
	p, err := newPulumi(options)
	if err != nil {
		return nil, err
	}
	a := &Attachment{options: options, pulumi: p}
	if a.update, err = find(ctx, p, options.Version); err != nil {
		return nil, err
	}
	if whole := wholeRecording(recordingsOf(a.update)); whole != "" && options.Output == "" {
		a.path = whole
		return a, nil
	}
	a.written = a.update.header()
	a.recording = record.NewRecording(a.written, options.Options)
	a.recording.Begin("")
	a.path = a.recording.Path()
	if a.recording.IsBroken() {
		a.recording.Close()
		return nil, errNotWritten
	}
	return a, nil
}

var errNotWritten = errors.New("the recording cannot be written, so the update cannot be shown")

// find asks for the backend first: after a login to a self-managed one, `pulumi api` would turn to Pulumi Cloud.
func find(ctx context.Context, p *pulumi, version int) (update, error) {
	var login struct{ URL *string }
	if err := p.ask(ctx, &login, "whoami", "--json"); err != nil {
		return nil, err
	}
	if login.URL == nil {
		return nil, errors.New("`pulumi whoami` does not say which backend is in use")
	}
	s, err := findStack(ctx, p, *login.URL)
	if err != nil {
		return nil, err
	}
	// Pulumi gives the address of the service's console, which is empty for a host that it does not know.
	if scheme, _, _ := strings.Cut(s.backend, "://"); s.backend == "" || scheme == "https" || scheme == "http" {
		return findInCloud(ctx, s, version)
	}
	if folder := findFolder(s); folder != nil {
		return folder.find(ctx, version)
	}
	return findInBucket(ctx, s, version)
}

// stack is one stack on one backend.
type stack struct {
	*pulumi
	backend string
	// name is ORGANIZATION/PROJECT/STACK, or only the last on a backend from before projects had folders.
	name string
}

func findStack(ctx context.Context, p *pulumi, backend string) (stack, error) {
	args := []string{"stack", "--show-name", "--fully-qualify-stack-names"}
	if p.options.Stack != "" {
		args = append(args, "--stack="+p.options.Stack)
	}
	printed, err := p.persist(ctx, anyText, args...)
	words := strings.Fields(string(printed))
	if err == nil && len(words) == 0 {
		err = errors.New("`pulumi stack` does not name a stack; choose one with --stack")
	}
	if err != nil {
		return stack{}, err
	}
	return stack{pulumi: p, backend: backend, name: words[len(words)-1]}, nil
}

// shortName is PROJECT/STACK, as resources give it, or empty if the project is not known.
func (s stack) shortName() string {
	_, name, _ := strings.Cut(s.name, "/")
	return name
}

// updateID leaves out the backend's address, which may hold a password.
func (s stack) updateID(which string) string {
	return fmt.Sprintf("%s@%08x/%s", s.name, uint32(xxh3.HashString(s.backend)), which)
}

// export returns the state after an update or, for version 0, the present one.
func (s stack) export(ctx context.Context, version int) ([]byte, error) {
	number := ""
	if version > 0 {
		number = fmt.Sprint(version)
	}
	return s.persist(ctx, func(printed []byte) error { return json.Unmarshal(printed, new(struct{})) },
		"stack", "export", "--show-secrets=false", "--file=", "--version="+number, "--stack="+s.name)
}

// Path is that of the recording.
func (a *Attachment) Path() string { return a.path }

// IsNew is false if the update had been recorded already.
func (a *Attachment) IsNew() bool { return a.recording != nil }

// Notice says what cannot be shown of the update, and whether it stands in for a running one.
// Call it before [Attachment.Record].
func (a *Attachment) Notice() string {
	if a.options.Version == 0 && a.update.isOver() {
		return "No update is running, so this is the latest. " + a.update.limits()
	}
	return a.update.limits()
}

// Trouble says why the update cannot be read and since when, or is empty. Any goroutine may call it.
func (a *Attachment) Trouble() string { return a.pulumi.trouble.describe() }

// Record follows the update until it ends or ctx is done. Either is no error.
func (a *Attachment) Record(ctx context.Context) error {
	if a.recording == nil {
		return nil
	}
	a.pulumi.following = true
	outcome, err := a.update.record(ctx, a.recording)
	if err == nil {
		a.recording.End(outcome)
	} else {
		a.recording.Close()
	}
	switch {
	case a.recording.IsBroken():
		return errNotWritten
	case errors.Is(err, context.Canceled):
		return nil
	default:
		return err
	}
}

// Close is for when the recording has ended and is no longer being read. It leaves one
// recording of the update in the state directory, which may change [Attachment.Path].
func (a *Attachment) Close() error {
	if a.recording == nil {
		return nil
	}
	// A self-managed backend says what an update was only when it is over.
	if header := a.update.header(); header != a.written {
		if err := replaceHeader(a.path, header); err != nil {
			return err
		}
	}
	if a.options.Output == "" {
		a.path = dropIfSecond(recordingsOf(a.update), a.path)
	}
	return nil
}

// account is what a backend says of an update.
type account struct {
	Kind, Result       string
	StartTime, EndTime int64
	Environment        map[string]string
	ResourceChanges    map[string]int32
}

func (a account) isOver() bool {
	return a.Result != "" && a.Result != "in-progress" && a.Result != "not-started"
}

// describe fills in a header.
func (a account) describe(header *journal.Header) {
	switch a.Kind {
	case "", "update":
		header.Command = "up"
	case "resource-import":
		header.Command = "import"
	default:
		// It becomes part of a file's name.
		header.Command = strings.Map(keepLetter, a.Kind)
	}
	header.Engine, header.Started = "pulumi", time.Unix(a.StartTime, 0).UnixMilli()
	header.Commit = a.Environment["git.head"]
	header.Branch = strings.TrimPrefix(a.Environment["git.headName"], "refs/heads/")
}

func keepLetter(r rune) rune {
	if r < 'a' || r > 'z' {
		return '-'
	}
	return r
}

// outcome gives a status of 0 or 1, since a backend does not keep the real one.
func (a account) outcome() record.Outcome {
	outcome := record.Outcome{Status: 1, Result: entry.Failed}
	switch a.Result {
	case "succeeded":
		outcome = record.Outcome{Result: entry.Succeeded}
	case "cancelled", "canceled":
		outcome.Result = entry.Canceled
	}
	if a.EndTime > 0 {
		outcome.Ended = time.Unix(a.EndTime, 0)
	}
	return outcome
}
