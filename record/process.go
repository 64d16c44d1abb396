package record

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"
)

// Exit statuses, as a shell gives them.
const (
	statusNotStarted  = 127
	statusSignalled   = 128
	statusInterrupted = statusSignalled + 2
)

// outputPatience bounds the wait for an engine's last output, which a plugin that outlives it may hold open.
const outputPatience = time.Second

// Process is one process of an engine, with any launchers that stand before it.
type Process struct {
	cmd     *exec.Cmd
	family  family
	witness *witness
	// line is nil unless it has a pty, and tee is nil unless its errors are copied.
	line *line
	tee  *tee
	// borrowed is a console that lasts only as long as the process.
	borrowed *Console

	exited latch
	status int
	ended  time.Time
}

// Start starts a process of the engine on the user's terminal, or what stands
// for it. Those streams of cmd that are nil become the user's. cmd has at least one
// argument. Only one process runs at a time, and interrupts go to it. The error may be [ErrInterrupted].
func (s *Session) Start(cmd *exec.Cmd) (*Process, error) { return s.start(cmd, false) }

// StartApart is Start for a process that must outlive this one and the terminal in any case. It
// gets a session of its own, in which /dev/tty leads to the user's terminal if there is one.
// Give it regular files for its output; its input is empty. Call NoteChange first
// if it is the one that does the work.
func (s *Session) StartApart(cmd *exec.Cmd) (*Process, error) { return s.start(cmd, true) }

func (s *Session) start(cmd *exec.Cmd, apart bool) (*Process, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Stopping() {
		return nil, ErrInterrupted
	}
	scratch, _ := s.Scratch() // Without one, there is less to go by and to copy to.
	p := &Process{cmd: cmd, family: newFamily(cmd.Args, scratch)}
	program := cmd.Args[0]
	if apart && s.console == nil {
		p.borrowed = borrowTerminal(s)
		s.console = p.borrowed
	}
	err := s.connect(p, apart, scratch)
	if err == nil {
		err = cmd.Start()
	}
	if p.tee != nil {
		p.tee.started()
	}
	if err != nil {
		p.release()
		s.forget(p)
		return nil, fmt.Errorf("cannot run %s: %w", program, err)
	}
	p.family.root = cmd.Process.Pid
	p.witness = newWitness(apart || p.line != nil)
	s.running = p
	go s.await(p)
	return p, nil
}

// connect gives a process its streams and its place among the other processes.
func (s *Session) connect(p *Process, apart bool, scratch string) (err error) {
	cmd, streams := p.cmd, s.streams
	cmd.WaitDelay = outputPatience
	if s.console != nil {
		if p.line, err = s.console.open(true); err != nil {
			return err
		}
		streams.In, streams.Out = p.line.replica, p.line.replica
		if terminalOf(streams.Err) != nil {
			streams.Err = p.line.replica
		}
		err = putUnderKeeper(cmd, p.line.replica, scratch)
	} else if apart {
		cmd.SysProcAttr = ownSession()
	}
	if apart || err != nil {
		return err
	}
	if cmd.Stderr == nil && terminalOf(streams.Err) == nil {
		p.tee = newTee(&streams, scratch)
	}
	if cmd.Stdin == nil {
		cmd.Stdin = streams.In
	}
	if cmd.Stdout == nil {
		cmd.Stdout = streams.Out
	}
	if cmd.Stderr == nil {
		cmd.Stderr = streams.Err
	}
	return nil
}

func (s *Session) await(p *Process) {
	p.status = awaitFamily(p.cmd, p.family)
	p.ended = s.recording.Now()
	p.witness.close()
	p.release()
	s.mu.Lock()
	s.forget(p)
	s.mu.Unlock()
	p.exited.set()
}

// awaitFamily returns the exit status of cmd once the engine behind it has ended too: a
// launcher may die of the signal that the engine is still stopping for.
func awaitFamily(cmd *exec.Cmd, f family) int {
	_ = cmd.Wait() // The status says all.
	for len(f.members()) > 0 {
		time.Sleep(100 * time.Millisecond)
	}
	return exitStatus(cmd.ProcessState)
}

func (p *Process) release() {
	if p.line != nil {
		p.line.close()
	}
	if p.tee != nil {
		p.tee.finish()
	}
	if p.borrowed != nil {
		p.borrowed.Close()
	}
}

// forget needs s.mu.
func (s *Session) forget(p *Process) {
	s.running = nil
	if p.borrowed != nil {
		s.console = nil
	}
}

// signal reaches the engine itself. A launcher might die of it, drop it, or pass it on as a second.
func (p *Process) signal(sig os.Signal) {
	members := p.family.members()
	reached := p.signalInnermost(members, sig)
	// If that was a launcher after all, one of its subshells may be about to start the engine.
	for _, m := range members {
		if m.forked && slices.Contains(m.lineage, reached) {
			_ = signalProcess(m.pid, sig) // It may have just ended.
		}
	}
}

// signalInnermost passes over forks, and returns the process that it signalled, or a group as a negative number.
func (p *Process) signalInnermost(members []member, sig os.Signal) (reached int) {
	for _, m := range members {
		if m.forked || m.pid == p.family.root {
			continue
		}
		// One that is another user's is left to the launcher that started it.
		if err := signalProcess(m.pid, sig); !errors.Is(err, os.ErrPermission) {
			return m.pid
		}
	}
	reached = p.family.root
	if p.line != nil {
		reached = -reached // The root is only the keeper, so its group stands for the engine.
	}
	_ = signalProcess(reached, sig) // It may have just ended.
	return reached
}

// Wait returns the exit status, and the time of the end by the recording's clock.
func (p *Process) Wait() (status int, ended time.Time) {
	<-p.exited.done()
	return p.status, p.ended
}

// Killed reports whether a signal ended the process or its launcher. Call it after Wait.
func (p *Process) Killed() bool { return p.status > statusSignalled && p.status < 255 }

// Printed is the end of what the process wrote where its errors go, as far as
// that could be seen without taking a terminal from it. Call it after Wait.
func (p *Process) Printed() string {
	switch {
	case p.tee != nil:
		return p.tee.printed
	case p.line != nil:
		return p.line.printed()
	default:
		return ""
	}
}
