package attach

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"stacktail/journal"
	"stacktail/journal/entry"
	"stacktail/record"
)

const (
	// lookEvery is how often a checkpoint and its lock are looked at.
	lookEvery = 100 * time.Millisecond
	// statusKilled is what a shell reports of a command that was killed outright.
	statusKilled = 137
)

const limitsOfStates = "A self-managed backend keeps only states, so there is no plan, no messages and no quick steps."

// finished is an update that is in a folder's history.
type finished struct {
	id string
	account
	// ended is more exact than the account's time.
	ended time.Time
}

func (f *folder) readFinished(path string) (*finished, error) {
	a, err := readAccount(path)
	ended := endOf(path)
	return &finished{f.updateID(fmt.Sprint(ended.UnixNano())), a, ended}, err
}

// underLock starts the ID of an update that is known only by its lock.
const underLock = "lock-"

// covers reports whether a recording is of the update, even if it was left before the update had its ID.
func (f *folder) covers(r recorded, u *finished) bool {
	overlaps := r.Started <= u.ended.UnixMilli() && !r.lastWrite.Before(time.Unix(u.StartTime, 0))
	return r.Update == u.id || strings.HasPrefix(r.Update, f.updateID(underLock)) && r.Exit == nil && overlaps
}

// pastUpdate is the last update of a history. Only the states on either side of it are known.
type pastUpdate struct {
	*folder
	*finished
	history []string
}

func (f *folder) pastUpdate(history []string) (update, error) {
	last, err := f.readFinished(history[len(history)-1])
	return &pastUpdate{f, last, history}, err
}

func (u *pastUpdate) header() journal.Header {
	length := time.Duration(u.EndTime-u.StartTime+1) * time.Second
	header := journal.Header{Stack: u.shortName(), Update: u.id, Resolution: max(length, time.Second).Milliseconds()}
	u.describe(&header)
	return header
}

func (*pastUpdate) isOver() bool { return true }

func (*pastUpdate) limits() string {
	return "The backend's history has only the states before and after, so there are no steps, times or failures."
}

func (u *pastUpdate) isRecordedBy(r recorded) bool { return u.covers(r, u.finished) }

func (u *pastUpdate) record(_ context.Context, recording *record.Recording) (record.Outcome, error) {
	before, err := stateAfter(u.history[:len(u.history)-1])
	if err != nil {
		return record.Outcome{}, err
	}
	after, err := stateAfter(u.history)
	if err != nil {
		return record.Outcome{}, err
	}
	started := time.Unix(u.StartTime, 0)
	base := before.caughtUp(after, started)
	if u.outcome().Result == entry.Succeeded {
		base.pending = after.pending // It left none of its own, so these are a killed run's.
	}
	changes := beginChanges(recording, base, started)
	changes.advance(after, time.Unix(u.EndTime, 0))
	return changes.conclude(u.account), nil
}

// liveUpdate is the update that holds a lock.
type liveUpdate struct {
	*folder
	lock *lock
	// earlier is the history from before it.
	earlier []string
	// finished is nil until the history has it.
	finished *finished
	// seen describes the checkpoint that was read last.
	seen fs.FileInfo
}

func (u *liveUpdate) lockID() string {
	return u.updateID(underLock + fmt.Sprint(u.lock.Timestamp.UnixNano()))
}

func (u *liveUpdate) header() journal.Header {
	header := journal.Header{Stack: u.shortName(), Update: u.lockID(), Resolution: time.Second.Milliseconds()}
	var known account
	if u.finished != nil {
		header.Update, known = u.finished.id, u.finished.account
	}
	known.describe(&header)
	header.Started = u.lock.Timestamp.UnixMilli()
	return header
}

func (u *liveUpdate) isOver() bool { return u.finished != nil }

func (u *liveUpdate) limits() string {
	if u.lock.isLocal() {
		return limitsOfStates
	}
	return fmt.Sprintf("%s The lock is held by %s, and would stay if that run were killed.", limitsOfStates, u.lock)
}

func (u *liveUpdate) isRecordedBy(r recorded) bool {
	return r.Update == u.lockID() || u.finished != nil && u.covers(r, u.finished)
}

func (u *liveUpdate) record(ctx context.Context, recording *record.Recording) (record.Outcome, error) {
	changes, err := u.begin(recording)
	for err == nil {
		// These come first, so that the state which is read next is the last if the run is over.
		killed := u.lock.isStale()
		released := !u.lock.isHeld()
		began := time.Now()
		u.look(changes)
		switch {
		case recording.IsBroken():
			err = errNotWritten
		case released:
			return u.conclude(changes)
		case killed:
			recording.WriteFinal(changes.latest.text())
			reason := fmt.Sprintf("it was killed, and has left the stack locked by %s", u.lock)
			return record.Outcome{Status: statusKilled, Result: entry.Failed, Ended: changes.time, Error: reason}, nil
		default:
			// A large state gets no more than a quarter of the time, since the deployment may share the machine.
			err = sleep(ctx, max(lookEvery, 3*time.Since(began)))
		}
	}
	return record.Outcome{}, err
}

// begin records the state before the update, which the history has if the update has overwritten it.
func (u *liveUpdate) begin(recording *record.Recording) (*changeWriter, error) {
	present, err := u.readCheckpoint()
	if err != nil {
		return nil, err
	}
	started, base := u.lock.Timestamp, present
	if !u.seen.ModTime().Before(started) {
		base = present.withoutPending()
		if before, err := stateAfter(u.earlier); err == nil {
			base = before.caughtUp(present, started)
		} else {
			recording.Warn("what the update has done so far is not shown as its work: " + err.Error())
		}
	}
	changes := beginChanges(recording, base, started)
	changes.advance(present, u.seen.ModTime())
	return changes, nil
}

// readCheckpoint returns nil if it has not been written since the last call.
func (u *liveUpdate) readCheckpoint() (*state, error) {
	path, info, err := u.checkpoint()
	if err != nil {
		return nil, fmt.Errorf("the checkpoint of %s: %w", u.name, err)
	}
	isSameFile := u.seen != nil && os.SameFile(info, u.seen)
	if isSameFile && info.ModTime().Equal(u.seen.ModTime()) && info.Size() == u.seen.Size() {
		return nil, nil //nolint:nilnil // There is nothing new.
	}
	present, err := readState(path)
	if err == nil {
		u.seen = info
	}
	return present, err
}

// look records what has changed. A checkpoint that cannot be read is tried again the next time.
func (u *liveUpdate) look(changes *changeWriter) {
	present, err := u.readCheckpoint()
	if err != nil {
		u.trouble.note(err.Error())
		return
	}
	u.trouble.end()
	if present != nil {
		changes.advance(present, u.seen.ModTime())
	}
}

// conclude is for when the lock is gone.
func (u *liveUpdate) conclude(changes *changeWriter) (record.Outcome, error) {
	u.trouble.end()
	history, err := u.history()
	if err != nil {
		return record.Outcome{}, err
	}
	i := slices.IndexFunc(history, u.lock.precedes)
	if i < 0 {
		return record.Outcome{}, errors.New("the lock is gone and the history has no new update: " +
			"the run ended with its preview, its lock was cancelled, or the stack was removed")
	}
	if u.finished, err = u.readFinished(history[i]); err != nil {
		u.finished = nil
		return record.Outcome{}, err
	}
	return changes.conclude(u.finished.account), nil
}
