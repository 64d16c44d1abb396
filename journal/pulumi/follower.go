package pulumi

import (
	"sync"

	"stacktail/journal/entry"
)

// eventFollower holds what the reading of an event needs to know of those before it.
type eventFollower struct {
	// running holds the begin of each step that has not ended, by URN. A provider's
	// message may repeat the step's credentials, and must be masked the first time that it is shown.
	running map[string]*[]byte
	clock   arrivalClock
}

// idleTexts keeps the copies of begins from being most of the garbage of an event log.
var idleTexts = sync.Pool{New: func() any { return new([]byte) }}

// follow returns the records of an event, whose own time is stamp.
func (f *eventFollower) follow(e *entry.Entry, text []byte, stamp int64) entry.Record {
	record := withSensitive(e, text)
	endsStep := e.Kind.OfOperation() && e.Kind != entry.Begin && e.Op != entry.Same
	isAboutOne := e.Kind == entry.Message && e.Detail.URN != ""
	var begin *[]byte
	if e.Kind == entry.Begin && e.Op != entry.Same {
		begin, _ = idleTexts.Get().(*[]byte)
		*begin = append((*begin)[:0], text...)
	} else if !endsStep && !isAboutOne && e.Time == stamp {
		return record
	}
	return entry.InOrder(func(emit func(entry.Record)) {
		e.Time = f.clock.correct(e.Time, stamp)
		switch {
		case begin != nil:
			f.remember(e.State.URN, begin)
		case isAboutOne && f.running[e.Detail.URN] != nil:
			secrets, credentials := dialect.Parse(*f.running[e.Detail.URN]).Sensitive()
			emit(&entry.Sensitive{Secrets: secrets, Credentials: credentials})
			f.forget(e.Detail.URN)
		case endsStep && e.State != nil:
			f.forget(e.State.URN)
		case endsStep:
			f.forget(e.Old.URN)
		}
		emit(record)
	})
}

func (f *eventFollower) remember(urn string, begin *[]byte) {
	if f.running == nil {
		f.running = map[string]*[]byte{}
	}
	f.forget(urn)
	f.running[urn] = begin
}

func (f *eventFollower) forget(urn string) {
	if begin := f.running[urn]; begin != nil {
		delete(f.running, urn)
		idleTexts.Put(begin)
	}
}

// arrivalClock checks the times at which events reached a recorder against their
// own stamps, which are only whole seconds. A recorder that was paused gets events late,
// and one whose clock was set back seems to get them before they were sent.
type arrivalClock struct {
	// lag is the least time from a stamp to its arrival, since the clock of the stamps last went back.
	lag       int64
	lastStamp int64
}

// Times that differ by less than slack, in milliseconds, agree.
const second, slack = 1000, 500

func (c *arrivalClock) correct(arrived, stamp int64) int64 {
	if stamp == 0 || arrived == stamp {
		return arrived
	}
	isEarly := c.lastStamp != 0 && arrived < stamp+min(c.lag, 0)-second-slack
	if c.lastStamp == 0 || stamp < c.lastStamp-second || arrived-stamp < c.lag && !isEarly {
		c.lag = arrived - stamp
	}
	c.lastStamp = stamp
	if isEarly || arrived > stamp+c.lag+second+slack {
		return stamp + c.lag
	}
	return arrived
}
