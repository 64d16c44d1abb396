package record

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/creack/pty"
	"github.com/muesli/cancelreader"
	"golang.org/x/term"
)

// ErrNoTerminal means that there is no terminal that this process may take over. Nothing has been started.
var ErrNoTerminal = errors.New("there is no terminal to run on")

// The keys that a console knows.
const (
	keyInterrupt  = 'C' - '@'
	keyEndOfInput = 'D' - '@'
	keySwitch     = 'T' - '@'
)

// Console stands between the terminal and the ptys of a session, so that the
// terminal can be taken from the engine without its noticing.
type Console struct {
	session          *Session
	keyboard, screen *os.File
	relay            *relay
	// hint is the line that tells of Ctrl-T. Without one, that key is the engine's.
	hint     string
	switches chan struct{}
	// onDemand leaves the terminal alone until a process writes to its pty.
	onDemand bool
	// line is the latest pty, which gets the keys.
	line atomic.Pointer[line]

	used, closed latch
	abandoning   sync.Once
	// attaching guards release, which gives the keyboard back and is nil while detached.
	attaching sync.Mutex
	release   func()
}

func newConsole(s *Session, keyboard, screen *os.File) *Console {
	c := &Console{session: s, keyboard: keyboard, screen: screen}
	c.relay, c.switches = newRelay(screen), make(chan struct{}, 1)
	signals := make(chan os.Signal, len(consoleSignals)+1)
	signal.Notify(signals, append(consoleSignals, syscall.SIGQUIT)...)
	go c.handle(signals)
	return c
}

// borrowTerminal returns a console on the controlling terminal, or nil if that cannot be used.
func borrowTerminal(s *Session) *Console {
	terminal, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return nil
	}
	if !canRelay(terminal) {
		_ = terminal.Close()
		return nil
	}
	c := newConsole(s, terminal, terminal)
	c.onDemand = true
	return c
}

func (c *Console) handle(signals chan os.Signal) {
	defer signal.Stop(signals)
	for {
		select {
		case sig := <-signals:
			if sig == syscall.SIGQUIT {
				c.session.dismissed.set()
			}
			if l := c.line.Load(); l != nil {
				_ = pty.InheritSize(c.screen, l.primary) // Either may be gone.
			}
		case <-c.closed.done():
			return
		}
	}
}

// open makes a new pty, which takes the place of the last.
func (c *Console) open(toProcess bool) (*line, error) {
	const keysAhead = 1024
	primary, replica, err := pty.Open()
	if err != nil {
		return nil, err
	}
	_ = pty.InheritSize(c.screen, primary)
	l := &line{primary: primary, replica: replica, toProcess: toProcess, typed: make(chan []byte, keysAhead)}
	c.line.Store(l)
	if !c.used.isSet() && !c.onDemand {
		c.Attach() // No sooner, as a helper command may ask something on the terminal.
		c.showHint()
	}
	c.used.set()
	go l.deliverKeys()
	go l.drain(func(output []byte) { c.show(l, output) })
	return l, nil
}

// promptStatus starts the terminal status with which a program says that it is about to ask.
const promptStatus = statusStart + "state=blocked"

func (c *Console) show(from *line, output []byte) {
	if c.onDemand {
		c.Attach()
	}
	// Before a question is the one place where a line can be added without upsetting a display.
	if at := bytes.Index(output, []byte(promptStatus)); at >= 0 && c.session.HasSteps() {
		c.relayFrom(from, output[:at])
		c.showHint()
		output = output[at:]
	}
	c.relayFrom(from, output)
}

func (c *Console) relayFrom(from *line, output []byte) {
	if answers := c.relay.take(output); len(answers) > 0 {
		from.press(answers...)
	}
}

func (c *Console) showHint() {
	if c.hint != "" {
		c.print(c.hint + "\n")
	}
}

// print shows text of this process's own among the engine's output, unless the console is closed.
func (c *Console) print(text string) (taken bool) {
	return c.relay.offer([]byte(strings.ReplaceAll(text, "\n", "\r\n")))
}

// Switches yields when the user presses Ctrl-T while the console is attached.
func (c *Console) Switches() <-chan struct{} { return c.switches }

// Attach gives the terminal to the engine, with the output that it has missed.
func (c *Console) Attach() {
	c.attaching.Lock()
	defer c.attaching.Unlock()
	if c.release != nil || c.closed.isSet() {
		return
	}
	defer c.relay.hold(false) // Only once the terminal is raw.
	cooked, err := term.MakeRaw(int(c.keyboard.Fd()))
	if err != nil {
		go c.session.hangUp()
		return
	}
	restore := func() { _ = term.Restore(int(c.keyboard.Fd()), cooked) }
	c.release = restore
	keys, err := cancelreader.NewReader(c.keyboard)
	if err != nil {
		go c.session.hangUp()
		return
	}
	var stopped latch
	go func() {
		err := c.readKeys(keys)
		stopped.set()
		if !errors.Is(err, cancelreader.ErrCanceled) {
			c.session.hangUp()
		}
	}()
	c.release = func() {
		if keys.Cancel() {
			<-stopped.done()
		}
		_ = keys.Close()
		restore()
	}
}

func (c *Console) readKeys(keyboard io.Reader) error {
	for buffer := make([]byte, 4<<10); ; {
		n, err := keyboard.Read(buffer)
		if err != nil {
			return err
		}
		keys := buffer[:n]
		if at := bytes.IndexByte(keys, keySwitch); at >= 0 && c.hint != "" {
			keys = keys[:at] // What follows was typed for the other screen, and must answer no prompt.
			select {
			case c.switches <- struct{}{}:
			default:
			}
		}
		c.press(bytes.Clone(keys)...)
	}
}

func (c *Console) press(keys ...byte) {
	l := c.line.Load()
	open := l != nil && !l.closed.isSet()
	if bytes.IndexByte(keys, keyInterrupt) >= 0 && (!open || !l.toProcess) {
		go c.session.passOn(os.Interrupt, nil)
	}
	if open {
		l.press(keys...)
	}
}

// abandon stands in for a user who has gone, so that no question waits for ever with the lock held.
func (c *Console) abandon() {
	c.abandoning.Do(func() { go c.refuseQuestions() })
}

// refuseQuestions repeats its key, because one that is pressed between a preview and its prompt is lost.
func (c *Console) refuseQuestions() {
	for !c.closed.isSet() && c.session.Interruptible() {
		key := byte(keyInterrupt)
		if c.session.changing.isSet() {
			key = keyEndOfInput
		}
		if l := c.line.Load(); l != nil {
			l.press(key)
		}
		if c.session.recording.whyLost() != "" {
			return // The work may have begun unseen, and a second interrupt would abandon it.
		}
		time.Sleep(time.Second)
	}
}

// Detach takes the terminal from the engine, which goes on without noticing.
func (c *Console) Detach() {
	if c.session.ended.isSet() {
		c.relay.flush()
	}
	c.relay.hold(true)
	c.releaseKeyboard()
	select {
	case <-c.switches: // It asked for what has now happened.
	default:
	}
}

func (c *Console) releaseKeyboard() {
	c.attaching.Lock()
	defer c.attaching.Unlock()
	if c.release != nil {
		c.release()
		c.release = nil
	}
}

// Close restores the terminal once the session is done. It returns the output
// that was never shown.
func (c *Console) Close() (unseen string) {
	unseen = string(c.relay.close())
	c.closed.set()
	c.releaseKeyboard()
	if c.onDemand {
		_ = c.keyboard.Close()
	}
	return unseen
}
