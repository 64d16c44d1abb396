package record

import (
	"io"
	"os"
	"os/signal"
	"syscall"
)

// Run runs Pulumi on the given streams, and returns its exit status. If they
// are a terminal's, Pulumi shares it and gets its Ctrl-C directly.
func (s *Session) Run(stdin io.Reader, stdout, stderr io.Writer, onTerminal bool) (int, error) {
	s.cmd.Stdin, s.cmd.Stdout, s.cmd.Stderr = stdin, stdout, stderr
	if !onTerminal {
		s.cmd.SysProcAttr = ownGroup()
	}
	signals := catch(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)
	if err := s.start(func() {}); err != nil {
		return 0, err
	}
	for {
		select {
		case <-s.done:
			return s.status, nil
		case sig := <-signals:
			if sig != os.Interrupt || !onTerminal {
				s.forward(sig)
			}
		}
	}
}

// catch leaves alone the signals that are ignored, as under nohup, so that Pulumi inherits that.
func catch(wanted ...os.Signal) chan os.Signal {
	signals := make(chan os.Signal, len(wanted))
	for _, sig := range wanted {
		if !signal.Ignored(sig) {
			signal.Notify(signals, sig)
		}
	}
	return signals
}

// forward passes on a request to stop. A hangup is never passed on, as it would kill the update.
func (s *Session) forward(sig os.Signal) {
	switch {
	case sig == syscall.SIGHUP:
	case isClosed(s.exited):
		s.stopExport()
	case s.Interruptible():
		s.mu.Lock()
		s.seen.stopping = true
		s.mu.Unlock()
		_ = s.cmd.Process.Signal(sig) // It may have just ended.
	}
}

// Interruptible is false once the update is over: a signal then would kill
// Pulumi while it saves the state.
func (s *Session) Interruptible() bool { return !isClosed(s.exited) && !s.now().saving }

// Interrupt sends Pulumi one SIGINT.
func (s *Session) Interrupt() {
	if s.Interruptible() {
		s.forward(os.Interrupt)
	}
}
