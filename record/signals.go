package record

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

const (
	// echoTime is how long further signals count as the same request: `timeout`
	// signals its child and then the whole group.
	echoTime = 150 * time.Millisecond
	// helperPatience lets the final export finish after a signal that came just as the engine ended.
	helperPatience = 5 * time.Second
)

// catchSignals handles signals until the function that it returns is called.
func (s *Session) catchSignals() (stop func()) {
	requests, others := make(chan os.Signal, 1), make(chan os.Signal, 3)
	// An engine stops for these even if it inherits them as ignored, as a script's background job does.
	signal.Notify(requests, os.Interrupt, syscall.SIGTERM)
	// With SIGPIPE caught, a closed output fails a write and does not end the recording.
	signal.Notify(others, syscall.SIGPIPE)
	if !signal.Ignored(syscall.SIGHUP) { // Under nohup, the engine must inherit that.
		signal.Notify(others, syscall.SIGHUP)
	}
	var stopped latch
	go func() {
		for {
			select {
			case sig := <-requests:
				s.passOn(sig, requests)
			case sig := <-others:
				if sig == syscall.SIGHUP {
					s.hangUp()
				}
			case <-stopped.done():
				return
			}
		}
	}()
	return func() {
		signal.Stop(requests)
		signal.Stop(others)
		stopped.set()
	}
}

// passOn makes one request to stop reach the engine exactly once.
func (s *Session) passOn(sig os.Signal, echoes <-chan os.Signal) {
	p := s.noteInterrupt()
	if sig == syscall.SIGTERM || p == nil {
		s.dismissed.set()
	}
	if p == nil {
		time.AfterFunc(helperPatience, s.stopHelping)
		return
	}
	time.Sleep(echoTime)
	select {
	case <-echoes:
	default:
	}
	reached, known := p.witness.sawSignal()
	if !known {
		// The likeliest sender is then the terminal, which signals the whole group.
		reached = sig == os.Interrupt && !p.witness.apart && terminalOf(s.streams.In) != nil
	}
	if !reached && s.Interruptible() && !p.exited.isSet() {
		p.signal(sig)
	}
}

// noteInterrupt keeps further processes from starting, and returns the one that runs, if any.
func (s *Session) noteInterrupt() *Process {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Interruptible() {
		s.NoteStopping()
	}
	return s.running
}

// Interrupt is the user's Ctrl-C, for when the engine does not have the keyboard.
func (s *Session) Interrupt() {
	p := s.noteInterrupt()
	switch {
	case p == nil || !s.Interruptible():
	case p.line != nil && !s.changing.isSet():
		// A prompt takes the key for a refusal, where a signal would kill the engine and leave its lock.
		p.line.press(keyInterrupt)
	default:
		p.signal(os.Interrupt)
	}
}

// hangUp is for when the terminal has gone. The signal is never passed on, as it would kill the
// engine. Work that has begun goes on; a deployment that has changed nothing yet is stopped.
func (s *Session) hangUp() {
	s.dismissed.set()
	console := s.currentConsole()
	if !s.changing.isSet() && !s.Stopping() {
		p := s.noteInterrupt()
		if p != nil && console == nil && s.Interruptible() {
			p.signal(os.Interrupt)
		}
	}
	if console != nil {
		console.abandon()
	}
}
