//go:build unix

// Package termtest runs a program in a pty with a terminal emulator, so that
// tests see what a person would. No shipping code imports it.
package termtest

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// patience only ends a wait that would otherwise never end.
const patience = 2 * time.Minute

// Terminal is a program and its screen.
type Terminal struct {
	Cmd *exec.Cmd
	Pty *os.File

	mu       sync.Mutex
	emulator *vt.Emulator
	raw      []byte
	changed  chan struct{}
	// closed is closed when no process has the terminal open any more.
	closed chan struct{}
}

// Start runs cmd on a new terminal, which becomes its output and each other stream that is not set.
func Start(cmd *exec.Cmd, width, height int) (*Terminal, error) {
	cmd.Env = append(cmd.Environ(), "TERM=xterm-256color", "COLORTERM=truecolor")
	t := &Terminal{
		Cmd: cmd, emulator: vt.NewEmulator(width, height),
		changed: make(chan struct{}, 1), closed: make(chan struct{}),
	}
	var err error
	attributes := &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1}
	t.Pty, err = pty.StartWithAttrs(cmd, size(width, height), attributes)
	if err != nil {
		return nil, err
	}
	go func() { _, _ = io.Copy(ignoringErrors{t.Pty}, t.emulator) }() // The terminal's answers to queries.
	go t.read()
	return t, nil
}

// ignoringErrors keeps the emulator from blocking on an answer that no one reads.
type ignoringErrors struct{ io.Writer }

func (w ignoringErrors) Write(p []byte) (int, error) {
	_, _ = w.Writer.Write(p)
	return len(p), nil
}

func size(width, height int) *pty.Winsize {
	return &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}
}

func (t *Terminal) read() {
	defer close(t.closed)
	for buffer := make([]byte, 64<<10); ; {
		n, err := t.Pty.Read(buffer)
		t.look(func(e *vt.Emulator) {
			t.raw = append(t.raw, buffer[:n]...)
			_, _ = e.Write(buffer[:n])
		})
		select {
		case t.changed <- struct{}{}:
		default:
		}
		if err != nil {
			return
		}
	}
}

func (t *Terminal) look(look func(*vt.Emulator)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	look(t.emulator)
}

// Screen is the text that is on the screen.
func (t *Terminal) Screen() (text string) {
	t.look(func(e *vt.Emulator) { text = e.String() })
	return text
}

// Raw is all that the program has written.
func (t *Terminal) Raw() (text string) {
	t.look(func(*vt.Emulator) { text = string(t.raw) })
	return text
}

// Restored reports whether the terminal is back on its main screen, with a cursor.
func (t *Terminal) Restored() (restored bool) {
	t.look(func(e *vt.Emulator) { restored = !e.IsAltScreen() && !e.CursorHidden() })
	return restored
}

// Await waits until the screen shows all of the texts.
func (t *Terminal) Await(texts ...string) error {
	timeout := time.After(patience)
	for ended := false; ; {
		screen, missing := t.Screen(), 0
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				missing++
			}
		}
		if missing == 0 {
			return nil
		}
		if ended {
			return fmt.Errorf("the screen never showed %q:\n%s", texts, screen)
		}
		select {
		case <-t.changed:
		case <-t.closed:
			ended = true
		case <-timeout:
			ended = true
		}
	}
}

// Type sends keys.
func (t *Terminal) Type(keys string) { _, _ = t.Pty.WriteString(keys) }

// Resize changes the size of the window.
func (t *Terminal) Resize(width, height int) error {
	t.look(func(e *vt.Emulator) { e.Resize(width, height) })
	return pty.Setsize(t.Pty, size(width, height))
}

// Wait returns the program's exit status once all its output is on the screen.
func (t *Terminal) Wait() int {
	giveUp := time.AfterFunc(patience, t.Close)
	defer giveUp.Stop()
	_ = t.Cmd.Wait()
	select {
	case <-t.closed:
	case <-time.After(patience):
	}
	return t.Cmd.ProcessState.ExitCode()
}

// Close kills the program if it still runs.
func (t *Terminal) Close() {
	_ = t.Cmd.Process.Kill()
	_ = t.Pty.Close()
}
