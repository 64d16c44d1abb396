package watch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"
)

// Change says why a [File] reported [io.EOF].
type Change uint8

// The ways in which the bytes of a file come to an end.
const (
	// Ended means that a pipe was closed or the context is done.
	Ended Change = iota
	// Truncated means that bytes which were read are no longer in the file.
	Truncated
	// Replaced means that the path now names another file.
	Replaced
)

const (
	defaultPoll = 250 * time.Millisecond
	// staleSizePatience is how long a file that has only shrunk gets to grow back.
	staleSizePatience = time.Second
)

// Options adjust how a file is followed. The zero value suits most uses.
type Options struct {
	// Poll is the longest time between two looks; 250 ms if zero.
	Poll time.Duration
	// PollOnly turns file system notifications off.
	PollOnly bool
	// SkipExisting leaves out what the file holds when Follow is called.
	SkipExisting bool
	// TrustSize takes a file that has shrunk for truncated at once. Otherwise it gets a moment to
	// grow back, because a network file system can give a size that is out of date.
	TrustSize bool
	// Idle is called from Read each time it has caught up with the writer.
	Idle func()
}

// File follows the file at one path. It is for use by one goroutine.
type File struct {
	ctx     context.Context
	path    string
	options Options
	waker   *waker

	file   *os.File
	opened fs.FileInfo
	offset int64
	seen   fingerprint
	// shrunk is since when the file has been shorter than offset, or zero.
	shrunk time.Time
	// pipe takes the place of file if that is not a regular one.
	pipe *pipe

	ended  bool
	change Change
}

// Follow returns a reader of the file at path, which need not exist yet.
// Once ctx is done, the reader delivers what is already written and then ends.
func Follow(ctx context.Context, path string, options Options) *File {
	if options.Poll == 0 {
		options.Poll = defaultPoll
	}
	f := &File{ctx: ctx, path: path, options: options, waker: newWaker(path, options)}
	if options.SkipExisting {
		// A file that cannot be read now fails again in Read, which reports it.
		_ = f.skipExisting()
	}
	return f
}

func (f *File) skipExisting() error {
	if err := f.open(); err != nil || f.file == nil {
		return err
	}
	scratch := make([]byte, fingerprintSize)
	for {
		if n, err := f.readNew(scratch); n == 0 {
			return err
		}
	}
}

// Read waits until the file has new bytes or its contents have ended.
func (f *File) Read(p []byte) (int, error) {
	for !f.ended && len(p) > 0 {
		// Both are sampled before the read, so that the read sees everything
		// that was written before the stop or the replacement.
		stopping, replaced := f.ctx.Err() != nil, f.replaced()
		if n, err := f.readNew(p); n > 0 || err != nil {
			return n, err
		}
		switch {
		case f.ended:
		case replaced:
			f.end(Replaced)
		case !f.shrunk.IsZero() && (stopping || time.Since(f.shrunk) >= staleSizePatience):
			f.end(Truncated)
		case stopping:
			f.end(Ended)
		case f.waker.start():
			// Look once more: a write may have come before notifications began.
		default:
			if f.options.Idle != nil {
				f.options.Idle()
			}
			f.waker.wait(f.ctx, f.untilNextLook())
		}
	}
	if f.ended {
		return 0, io.EOF
	}
	return 0, nil
}

func (f *File) untilNextLook() time.Duration {
	if f.shrunk.IsZero() {
		return f.options.Poll
	}
	return min(f.options.Poll, staleSizePatience-time.Since(f.shrunk))
}

// Next reports why Read ended. Unless that is [Ended], the next Read starts at
// the first byte of the new contents.
func (f *File) Next() Change {
	if !f.ended || f.change == Ended {
		return Ended
	}
	if f.change == Replaced {
		f.closeFile()
	}
	f.ended, f.offset, f.shrunk = false, 0, time.Time{}
	f.seen.reset()
	return f.change
}

// Close releases the file and the notifications.
func (f *File) Close() {
	f.waker.close()
	f.closeFile()
	if f.pipe != nil {
		f.pipe.close()
		f.pipe = nil
	}
}

func (f *File) closeFile() {
	if f.file != nil {
		_ = f.file.Close() // Opened for reading only.
		f.file = nil
	}
}

func (f *File) end(change Change) { f.ended, f.change = true, change }

// replaced is false for a file that was merely deleted or renamed: its writer
// may still hold it, so it is read until another file takes the name.
func (f *File) replaced() bool {
	if f.file == nil {
		return false
	}
	named, err := os.Stat(f.path)
	return err == nil && !os.SameFile(named, f.opened)
}

func (f *File) open() error {
	if info, err := os.Stat(f.path); err == nil && !info.Mode().IsRegular() {
		f.pipe = openPipe(f.path)
		return nil
	}
	file, err := openShared(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	f.file = file
	if f.opened, err = file.Stat(); err != nil {
		f.closeFile()
	}
	return err
}

// readNew reads without waiting, except on a pipe.
func (f *File) readNew(p []byte) (int, error) {
	if f.file == nil && f.pipe == nil {
		if err := f.open(); err != nil {
			return 0, err
		}
	}
	switch {
	case f.file != nil:
		return f.readFile(p)
	case f.pipe != nil:
		n, err := f.pipe.read(f.ctx, p)
		if errors.Is(err, io.EOF) {
			f.end(Ended)
			return n, nil
		}
		return n, err
	default:
		return 0, nil
	}
}

func (f *File) readFile(p []byte) (int, error) {
	n, err := f.file.ReadAt(p, f.offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, err
	}
	// Checked after the read, so that bytes of a rewritten file are never taken
	// for the continuation of the old one.
	found, err := f.seen.compare(f.file, f.offset)
	switch {
	case err != nil:
		return 0, fmt.Errorf("checking for truncation: %w", err)
	case found == intact:
		f.offset, f.shrunk = f.offset+int64(n), time.Time{}
		f.seen.add(p[:n])
		return n, nil
	case found == different || f.options.TrustSize:
		f.end(Truncated)
	case f.shrunk.IsZero():
		f.shrunk = time.Now()
	}
	return 0, nil
}
