package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"stacktail/journal"
	"stacktail/replay"
	"stacktail/replay/live"
	"stacktail/tui"
)

const (
	stdinArgument = "-"
	stdinName     = "standard input"
)

// open fails before anything is read if a file cannot be.
func (a *app) open(paths []string) (opened []journal.Input, err error) {
	for _, path := range paths {
		if path == stdinArgument {
			opened = append(opened, journal.Input{Name: stdinName, Reader: a.stdin})
			continue
		}
		if err := checkReadable(path); err != nil {
			return nil, err
		}
		opened = append(opened, journal.Input{Name: path, Reader: &lazyFile{path: path}})
	}
	return opened, nil
}

func checkReadable(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, withoutPath(err))
	}
	if info.IsDir() {
		return fmt.Errorf("%s: is a directory; name the files in it", path)
	}
	return nil
}

// withoutPath leaves the cause alone, for a message that names the file as the user did.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// lazyFile is open only while it is read, so that any number of files can be
// named, and so that a FIFO does not wait for its writer before its turn.
type lazyFile struct {
	path string
	file *os.File
	err  error
}

func (f *lazyFile) Read(p []byte) (n int, err error) {
	if f.file == nil && f.err == nil {
		f.file, f.err = os.Open(f.path)
	}
	if f.err == nil {
		if n, f.err = f.file.Read(p); f.err != nil {
			_ = f.file.Close() // Opened for reading only.
		}
	}
	return n, f.err
}

// load replays the whole of the files, to see how they end. spool is nil if no property will be looked at.
func (a *app) load(paths []string, spool *journal.Spool) (*replay.History, error) {
	return a.loadWith(live.LoadBriefly, paths, spool)
}

type loader func(*journal.Spool, ...journal.Input) (*replay.History, error)

func (a *app) loadWith(load loader, paths []string, spool *journal.Spool) (*replay.History, error) {
	opened, err := a.open(paths)
	if err != nil {
		return nil, err
	}
	CollectRarely()
	return load(spool, opened...)
}

// momentFlags are the --epoch and --at flags.
type momentFlags struct {
	cmd   *cobra.Command
	epoch int
	at    int64
}

func addMomentFlags(cmd *cobra.Command) *momentFlags {
	p := &momentFlags{cmd: cmd}
	cmd.Flags().IntVar(&p.epoch, "epoch", 0, "take the `N`th preview or update in the input (default: the last)")
	cmd.Flags().Int64Var(&p.at, "at", 0, "stop after the entry numbered `N`; 0 is the start")
	return p
}

func (p *momentFlags) hasAt() bool { return p.cmd.Flags().Changed("at") }

// find returns the moment that the flags name; without --at, the end of the epoch.
func (p *momentFlags) find(h *replay.History) (replay.Moment, error) {
	if p.cmd.Flags().Changed("epoch") && p.epoch < 1 {
		return replay.Moment{}, errors.New("epochs are numbered from 1")
	}
	epoch, err := h.Epoch(p.epoch)
	if err != nil {
		return replay.Moment{}, err
	}
	if !p.hasAt() {
		return h.At(epoch.End), nil
	}
	at, err := h.Seek(epoch, p.at)
	return h.At(at), err
}

// opening is where a replay opens: without --at, at the epoch's first failure, or else at its end.
func (p *momentFlags) opening(h *replay.History) (replay.Position, error) {
	m, err := p.find(h)
	if err != nil || p.hasAt() {
		return m.Position, err
	}
	return tui.FirstFailure(m), nil
}

// moment loads the files and finds the place in them.
func (a *app) moment(paths []string, p *momentFlags, spool *journal.Spool) (replay.Moment, error) {
	load := live.LoadBriefly
	if p.hasAt() {
		load = live.Load
	}
	h, err := a.loadWith(load, paths, spool)
	if err != nil {
		return replay.Moment{}, err
	}
	return p.find(h)
}

func (a *app) stat(path string) (fs.FileInfo, error) {
	if path == stdinArgument {
		return a.stdinFile().Stat()
	}
	return os.Stat(path)
}
