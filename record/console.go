package record

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/creack/pty"
	"github.com/muesli/cancelreader"
	"golang.org/x/term"
)

// ErrNoPty is the error of a system without ptys. Pulumi has not been started.
var ErrNoPty = errors.New("no pty is available")

// Console is Pulumi on a pty of its own, which the terminal is attached to or not.
type Console struct {
	keyboard, screen *os.File
	pty              *os.File
	relay            *relay
	// drained is closed when Pulumi has no more output.
	drained chan struct{}
	// release gives the keyboard back; it is nil while detached.
	release func()
	// Dismissed is done once a signal has asked this process to end.
	Dismissed context.Context
	dismiss   context.CancelFunc
}

// RunOnTerminal starts Pulumi, attached to the terminal. stderr is nil unless
// Pulumi's errors are to go somewhere else.
func (s *Session) RunOnTerminal(keyboard, screen, stderr *os.File) (*Console, error) {
	primary, replica, err := pty.Open()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoPty, err)
	}
	defer replica.Close()
	c := &Console{keyboard: keyboard, screen: screen, pty: primary, relay: newRelay(screen), drained: make(chan struct{})}
	c.Dismissed, c.dismiss = context.WithCancel(context.Background())
	c.resize()
	if s.cmd.Stdin, s.cmd.Stdout, s.cmd.Stderr = replica, replica, replica; stderr != nil {
		s.cmd.Stderr = stderr
	}
	err = c.startDetached(s, func() {
		// A plugin that outlives Pulumi may keep the pty open.
		select {
		case <-c.drained:
		case <-time.After(time.Second):
		}
	})
	if err != nil {
		return nil, err
	}
	go c.drain()
	c.Attach()
	return c, nil
}

func (c *Console) resize() { _ = pty.InheritSize(c.screen, c.pty) }

func (c *Console) drain() {
	defer close(c.drained)
	for buffer := make([]byte, 32<<10); ; {
		n, err := c.pty.Read(buffer)
		if answers := c.relay.take(buffer[:n]); len(answers) > 0 {
			go func() { _, _ = c.pty.Write(answers) }()
		}
		if err != nil {
			return
		}
	}
}

// Attach gives the terminal to Pulumi, with the output that it has missed.
func (c *Console) Attach() {
	defer c.relay.hold(false) // Only once the terminal is raw.
	// Both fail only if the terminal is gone, which the deployment outlives.
	cooked, err := term.MakeRaw(int(c.keyboard.Fd()))
	if err != nil {
		return
	}
	restore := func() { _ = term.Restore(int(c.keyboard.Fd()), cooked) }
	keys, err := cancelreader.NewReader(c.keyboard)
	if c.release = restore; err != nil {
		return
	}
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		_, _ = io.Copy(c.pty, keys)
	}()
	c.release = func() {
		// If Pulumi takes no input, the copy may be stuck in a write and not in a read.
		if keys.Cancel() {
			select {
			case <-stopped:
			case <-time.After(time.Second):
			}
		}
		_ = keys.Close()
		restore()
	}
}

// Detach takes the terminal from Pulumi, which goes on without noticing.
func (c *Console) Detach() {
	if isClosed(c.drained) {
		c.relay.flush()
	}
	c.relay.hold(true)
	c.releaseKeyboard()
}

func (c *Console) releaseKeyboard() {
	if c.release != nil {
		c.release()
		c.release = nil
	}
}

// Close restores the terminal once the session is done. It returns the output
// that was never shown.
func (c *Console) Close() (unseen string) {
	unseen = string(c.relay.close())
	c.releaseKeyboard()
	c.dismiss()
	_ = c.pty.Close()
	return unseen
}
