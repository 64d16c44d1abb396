package attach

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"stacktail/journal"
	"stacktail/journal/entry"
	"stacktail/record"
)

const (
	// previewPatience is how long before an update its preview may have ended.
	previewPatience = 15 * time.Minute
	// longestPreview tells a preview that is running from one that was killed.
	longestPreview = time.Hour
	// intervalsAfterPreview is how long an update is waited for once a preview has ended.
	intervalsAfterPreview = 3
)

// emptyState is what a stack's first update starts from.
const emptyState = `{"version":3,"deployment":{"resources":[]}}`

// cloud is a stack in Pulumi Cloud.
type cloud struct{ stack }

// listedUpdate is an update or a preview as the service lists it.
type listedUpdate struct {
	UpdateID string
	Version  int
	Info     account
}

// apiArgs spell out the method, since any other could change the stack.
func (c cloud) apiArgs(path string) []string {
	parts := strings.Split(c.name, "/")
	for i, part := range parts {
		parts[i] = url.PathEscape(part)
	}
	return []string{"api", "-X", "GET", "/api/stacks/" + strings.Join(parts, "/") + path}
}

// lookUp takes a version or "latest".
func (c cloud) lookUp(ctx context.Context, version string) (listed listedUpdate, err error) {
	err = c.ask(ctx, &listed, c.apiArgs("/updates/"+version)...)
	if err == nil && listed.UpdateID == "" {
		err = errors.New("the service's description of the update has no ID")
	}
	return listed, err
}

// lastPreview takes a version or "latest". Its result has no ID if there is no preview.
func (c cloud) lastPreview(ctx context.Context, version string) (listedUpdate, error) {
	var reply struct{ Updates []listedUpdate }
	err := c.ask(ctx, &reply, c.apiArgs("/updates/"+version+"/previews?asc=false&page=1&pageSize=1")...)
	if is(err, absent) || err == nil && len(reply.Updates) == 0 {
		return listedUpdate{}, nil
	}
	if err != nil {
		return listedUpdate{}, err
	}
	return reply.Updates[0], nil
}

func findInCloud(ctx context.Context, s stack, version int) (update, error) {
	u := &cloudUpdate{cloud: cloud{s}}
	var err error
	if version == 0 {
		u.listed, err = u.current(ctx)
		return u, err
	}
	if u.listed, err = u.lookUp(ctx, fmt.Sprint(version)); is(err, absent) {
		latest, _ := u.lookUp(ctx, "latest") // It only improves the message.
		return nil, unknownVersion(s, version, latest.Version)
	}
	return u, err
}

func unknownVersion(s stack, version, latest int) error {
	if latest == 0 {
		return fmt.Errorf("%s has no update %d", s.name, version)
	}
	return fmt.Errorf("%s has no update %d; its latest is %d", s.name, version, latest)
}

func waitingForFirst(s stack) string { return s.name + " has had no update; waiting for its first" }

// current returns the update that is running or about to, or else the latest.
func (c cloud) current(ctx context.Context) (listedUpdate, error) {
	var before *listedUpdate
	for patience := 0; ; patience-- {
		latest, err := c.lookUp(ctx, "latest")
		if err != nil && !is(err, absent) {
			return latest, err
		}
		exists := err == nil
		if exists && (!latest.Info.isOver() || before != nil && latest.UpdateID != before.UpdateID) {
			return latest, nil
		}
		before = &latest
		busy, err := c.isBusy(ctx, latest)
		if err != nil {
			return latest, err
		}
		why := "a preview of " + c.name + " is running; waiting to see whether an update follows"
		switch {
		case busy:
			patience = intervalsAfterPreview + 1
		case patience > 0:
		case exists:
			return latest, nil
		default:
			why = waitingForFirst(c.stack)
		}
		if err := c.wait(ctx, why); err != nil {
			return latest, err
		}
	}
}

// isBusy reports whether something has begun since the latest update.
func (c cloud) isBusy(ctx context.Context, latest listedUpdate) (bool, error) {
	var reply struct {
		CurrentOperation *struct{}
		ActiveUpdate     string
	}
	if err := c.ask(ctx, &reply, c.apiArgs("")...); err != nil {
		return false, err
	}
	if reply.CurrentOperation != nil && reply.ActiveUpdate != latest.UpdateID {
		return true, nil
	}
	preview, err := c.lastPreview(ctx, "latest")
	isRecent := time.Since(time.Unix(preview.Info.StartTime, 0)) < longestPreview
	return preview.UpdateID != "" && !preview.Info.isOver() && isRecent, err
}

// cloudUpdate is an update whose events the service keeps.
type cloudUpdate struct {
	cloud
	listed listedUpdate
}

func (u *cloudUpdate) header() journal.Header {
	header := journal.Header{Stack: u.shortName(), Update: u.listed.UpdateID, Resolution: batchInterval.Milliseconds()}
	u.listed.Info.describe(&header)
	return header
}

func (u *cloudUpdate) isOver() bool { return u.listed.Info.isOver() }

func (*cloudUpdate) limits() string {
	return "Pulumi Cloud stamps events in batches, so times may be 4s off."
}

func (u *cloudUpdate) isRecordedBy(r recorded) bool { return r.Update == u.listed.UpdateID }

func (u *cloudUpdate) record(ctx context.Context, recording *record.Recording) (record.Outcome, error) {
	if err := u.recordBase(ctx, recording); err != nil {
		return record.Outcome{}, err
	}
	if err := u.recordPreview(ctx, recording); err != nil {
		return record.Outcome{}, err
	}
	events := newEventStream(u.cloud, u.listed, recording)
	ended, err := u.recordEvents(ctx, events)
	if err != nil {
		return record.Outcome{}, err
	}
	// The service calls a canceled update failed.
	if !ended.isOver() || events.result == entry.Canceled {
		ended.Result = string(events.result)
	}
	outcome := ended.outcome()
	final, err := u.export(ctx, u.listed.Version)
	if is(err, absent) {
		recording.Warn("the recording has no final state: " + err.Error())
		return outcome, nil
	}
	if err == nil {
		recording.WriteFinal(final)
	}
	return outcome, err
}

func (u *cloudUpdate) recordBase(ctx context.Context, recording *record.Recording) (err error) {
	base := []byte(emptyState)
	if u.listed.Version > 1 {
		base, err = u.export(ctx, u.listed.Version-1)
	}
	if is(err, absent) {
		recording.Warn("the recording has no base, so it lacks the dependencies of what exists: " + err.Error())
		return nil
	}
	if err == nil {
		recording.Write(func(w *journal.Writer) error { return w.WriteBase(base) })
	}
	return err
}

// recordPreview leaves out a preview that seems to be someone else's, whose plan would mislead.
func (u *cloudUpdate) recordPreview(ctx context.Context, recording *record.Recording) error {
	preview, err := u.lastPreview(ctx, fmt.Sprint(u.listed.Version))
	if err != nil || preview.UpdateID == "" || !preview.Info.couldPrecede(u.listed.Info) {
		return err
	}
	preview.Info.Result = string(entry.Succeeded)
	events := newEventStream(u.cloud, preview, recording)
	if err := events.readAll(ctx); err != nil && !is(err, absent) {
		return err
	}
	events.end()
	return nil
}

// couldPrecede reports whether a preview may be that of an update. What the service leaves out is no evidence.
func (a account) couldPrecede(update account) bool {
	commit := a.Environment["git.head"]
	gap := time.Duration(update.StartTime-a.EndTime) * time.Second
	return (a.Result == "" || a.Result == string(entry.Succeeded)) &&
		(commit == "" || commit == update.Environment["git.head"]) &&
		(a.EndTime == 0 || gap < previewPatience) && (update.StartTime == 0 || a.StartTime <= update.StartTime)
}

// recordEvents returns the service's account of the update, which has no result if the stack has been removed.
func (u *cloudUpdate) recordEvents(ctx context.Context, events *eventStream) (account, error) {
	for {
		err := events.readAll(ctx)
		if is(err, absent) {
			return account{}, fmt.Errorf("update %d of %s is no longer there", u.listed.Version, u.name)
		}
		ended := u.listed
		if err == nil && !ended.Info.isOver() {
			ended, err = u.lookUp(ctx, fmt.Sprint(u.listed.Version))
		}
		if is(err, absent) || err == nil && ended.Info.isOver() {
			events.end()
			return ended.Info, nil
		}
		if err == nil {
			err = sleep(ctx, u.interval)
		}
		if err != nil {
			return account{}, err
		}
	}
}
