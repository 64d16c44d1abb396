package record

import "sync"

// latch is a fact that becomes true once and can be waited for. The zero value is not set.
type latch struct {
	made, closed sync.Once
	channel      chan struct{}
}

func (l *latch) done() <-chan struct{} {
	l.made.Do(func() { l.channel = make(chan struct{}) })
	return l.channel
}

func (l *latch) set() {
	l.done()
	l.closed.Do(func() { close(l.channel) })
}

func (l *latch) isSet() bool {
	select {
	case <-l.done():
		return true
	default:
		return false
	}
}
