package attach

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"stacktail/journal"
	"stacktail/record"
)

// quietPatience is how long a state with nothing pending may be unchanged and still be taken for a running update's.
const quietPatience = 2 * time.Minute

// bucketUpdate is an update on a self-managed backend whose files only pulumi can reach.
type bucketUpdate struct {
	stack
	// present is the state when the update was found, and previous the last update that had finished by then.
	present  *state
	previous account
	// finished has no result while the update is running.
	finished account
}

func findInBucket(ctx context.Context, s stack, version int) (update, error) {
	if version > 0 {
		return nil, errors.New("this backend does not give the states of past updates, so leave out the version")
	}
	for u := (&bucketUpdate{stack: s}); ; {
		var err error
		if u.previous, err = u.lastFinished(ctx); err != nil {
			return nil, err
		}
		if u.present, err = u.exportState(ctx); err != nil {
			return nil, err
		}
		if u.seemsRunning() {
			return u, nil
		}
		if u.previous.isOver() {
			u.finished = u.previous
			return u, nil
		}
		if err := s.wait(ctx, waitingForFirst(s)); err != nil {
			return nil, err
		}
	}
}

// seemsRunning has to do without the lock. A state that was saved after the last update ended is another's.
func (u *bucketUpdate) seemsRunning() bool {
	isLater := !u.previous.isOver() || u.present.saved.Unix() > u.previous.EndTime
	isFresh := len(u.present.resources) > 0 && time.Since(u.present.saved) < quietPatience
	return isLater && (len(u.present.pending) > 0 || isFresh)
}

func (u *bucketUpdate) exportState(ctx context.Context) (*state, error) {
	text, err := u.export(ctx, 0)
	if err != nil {
		return nil, err
	}
	s, err := parseState(text)
	if err != nil {
		return nil, fmt.Errorf("what `pulumi stack export` prints: %w", err)
	}
	return s, nil
}

// lastFinished has no result if there has been no update.
func (u *bucketUpdate) lastFinished(ctx context.Context) (account, error) {
	var history []struct {
		Kind, Result       string
		StartTime, EndTime time.Time
		Environment        map[string]string
		ResourceChanges    map[string]int32
	}
	err := u.ask(ctx, &history, "stack", "history", "--json", "--show-secrets=false", "--page-size=1", "--stack="+u.name)
	if err != nil || len(history) == 0 {
		return account{}, err
	}
	last := history[0]
	return account{
		Kind: last.Kind, Result: last.Result, StartTime: last.StartTime.Unix(), EndTime: last.EndTime.Unix(),
		Environment: last.Environment, ResourceChanges: last.ResourceChanges,
	}, nil
}

// runningID names the update after the one before it, since it has no time of its own yet.
func (u *bucketUpdate) runningID() string {
	return u.updateID(fmt.Sprint("after-", u.previous.EndTime))
}

func (u *bucketUpdate) finishedID() string {
	return u.updateID(fmt.Sprint(u.finished.StartTime, "-", u.finished.EndTime))
}

func (u *bucketUpdate) header() journal.Header {
	header := journal.Header{Stack: u.shortName(), Update: u.finishedID(), Resolution: u.interval.Milliseconds()}
	u.finished.describe(&header)
	if !u.isOver() {
		header.Update, header.Started = u.runningID(), max(u.present.saved.UnixMilli(), 0)
	}
	return header
}

func (u *bucketUpdate) isOver() bool { return u.finished.isOver() }

func (u *bucketUpdate) limits() string {
	if u.isOver() {
		return "This backend gives only the result of a past update, and the present state."
	}
	return limitsOfStates + " What was done before now is not counted, and a killed run looks like a live one."
}

func (u *bucketUpdate) isRecordedBy(r recorded) bool {
	if !u.isOver() {
		return r.Update == u.runningID()
	}
	started := time.UnixMilli(r.Started).Unix()
	during := started >= u.finished.StartTime && started <= u.finished.EndTime
	return r.Update == u.finishedID() || during && r.Exit == nil && strings.HasPrefix(r.Update, u.updateID("after-"))
}

func (u *bucketUpdate) record(ctx context.Context, recording *record.Recording) (record.Outcome, error) {
	if u.isOver() {
		recording.Write(func(w *journal.Writer) error { return w.WriteBase(u.present.text()) })
		recording.Lose("the backend keeps no steps of a past update")
		return u.finished.outcome(), nil
	}
	changes := beginChanges(recording, u.present.withoutPending(), recording.Now())
	changes.advance(u.present, recording.Now())
	for !recording.IsBroken() {
		if err := sleep(ctx, u.interval); err != nil {
			return record.Outcome{}, err
		}
		// The history comes first, so that the state is the last if the update is over.
		last, err := u.lastFinished(ctx)
		if err != nil {
			return record.Outcome{}, err
		}
		present, err := u.exportState(ctx)
		if err != nil {
			return record.Outcome{}, err
		}
		changes.advance(present, recording.Now())
		if last.isOver() && (last.StartTime != u.previous.StartTime || last.EndTime != u.previous.EndTime) {
			u.finished = last
			return changes.conclude(last), nil
		}
	}
	return record.Outcome{}, errNotWritten
}
