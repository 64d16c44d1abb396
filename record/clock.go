package record

import (
	"sync"
	"time"
)

// Clock gives the times in a recording. It is set by the system's clock at the
// start, and does not follow when that is stepped.
type Clock struct {
	started time.Time

	mu sync.Mutex
	// earliest is a time before which no event that is still unread was written.
	earliest time.Time
	// lastArrival is the time that the last event was given, and lastRead is when it was read.
	lastArrival, lastRead time.Time
}

// Now is the present.
func (c *Clock) Now() time.Time { return c.started.Add(time.Since(c.started)) }

// CaughtUp says that every event so far has been read.
func (c *Clock) CaughtUp() {
	now := c.Now()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.earliest = now
}

// Arrival is the time of an event that has just been read: now, unless this process was paused.
// writtenBy is the latest time that the event's own stamp allows, or zero if it has none.
func (c *Clock) Arrival(writtenBy time.Time) time.Time {
	now := c.Now()
	arrival := now
	// The stamp and time.Since both go by the system's clock, so a step of it cancels out.
	if late := time.Since(writtenBy); !writtenBy.IsZero() && late > 0 {
		arrival = now.Add(-late)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if arrival.After(c.earliest) {
		c.earliest = arrival
	}
	c.lastArrival, c.lastRead = c.earliest, now
	return c.earliest
}

// Ending is the time at which an engine ended, given when that was noticed. Call it once the events
// are read: if they were read late, so was the end, and the last of them is nearer the truth.
func (c *Clock) Ending(noticed time.Time) time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	readLate := c.lastRead.Sub(c.lastArrival) > time.Second && noticed.Sub(c.lastRead) < time.Second
	if readLate || c.lastArrival.After(noticed) {
		return c.lastArrival
	}
	return noticed
}
