//go:build unix

package record

import (
	"os"
	"os/signal"
	"syscall"
)

// startDetached starts Pulumi in a session of its own and deaf to hangups, so
// that it outlives this process, the pty and the terminal. Having no parent in
// its session also makes the kernel drop its Ctrl-Z.
func (c *Console) startDetached(s *Session, afterExit func()) error {
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	// A stopped parent would stop draining the pty, so SIGTSTP is caught too.
	signals := catch(os.Interrupt, syscall.SIGTERM, syscall.SIGTSTP, syscall.SIGWINCH, syscall.SIGQUIT)
	signal.Ignore(syscall.SIGHUP) // Unlike a handler, this is inherited.
	if err := s.start(afterExit); err != nil {
		signal.Stop(signals)
		return err
	}
	signal.Notify(signals, syscall.SIGHUP)
	go func() {
		for sig := range signals {
			switch {
			case sig == syscall.SIGTSTP:
			case sig == syscall.SIGWINCH:
				c.resize()
			case sig == syscall.SIGQUIT, sig == syscall.SIGHUP:
				c.dismiss()
			case sig == os.Interrupt && !isClosed(s.exited):
				s.forward(sig)
			default:
				s.forward(sig)
				c.dismiss()
			}
		}
	}()
	return nil
}
