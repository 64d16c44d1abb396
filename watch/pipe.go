package watch

import (
	"context"
	"io"
	"os"
	"syscall"
	"time"
)

// pipe reads a FIFO or a device in a goroutine, because neither opening nor
// reading one can be cancelled on every system.
type pipe struct {
	path           string
	chunks         chan []byte
	opened, closed chan struct{}
	// err is set before chunks is closed.
	err    error
	unread []byte
}

func openPipe(path string) *pipe {
	p := &pipe{path: path, chunks: make(chan []byte), opened: make(chan struct{}), closed: make(chan struct{})}
	go p.pump()
	return p
}

func (p *pipe) pump() {
	defer close(p.chunks)
	file, err := openShared(p.path)
	close(p.opened)
	if err != nil {
		p.err = err
		return
	}
	go func() {
		<-p.closed
		_ = file.Close() // Opened for reading only.
	}()
	for p.err == nil {
		chunk := make([]byte, 64<<10)
		var n int
		n, p.err = file.Read(chunk)
		select {
		case p.chunks <- chunk[:n]:
		case <-p.closed:
			return
		}
	}
}

// read returns io.EOF when the writer has gone, or when ctx is done and nothing more is written.
func (p *pipe) read(ctx context.Context, into []byte) (int, error) {
	for len(p.unread) == 0 {
		chunk, err := p.next(ctx)
		if err != nil {
			return 0, err
		}
		p.unread = chunk
	}
	n := copy(into, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}

func (p *pipe) next(ctx context.Context) ([]byte, error) {
	const lastLook = 100 * time.Millisecond
	var timeout <-chan time.Time
	for done := ctx.Done(); ; {
		select {
		case chunk, more := <-p.chunks:
			if !more {
				return nil, p.err
			}
			return chunk, nil
		case <-done:
			done, timeout = nil, time.After(lastLook)
		case <-timeout:
			return nil, io.EOF
		}
	}
}

func (p *pipe) close() {
	close(p.closed)
	select {
	case <-p.opened:
	default:
		// Only a writer ends the wait for one.
		if writer, err := os.OpenFile(p.path, os.O_WRONLY|syscall.O_NONBLOCK, 0); err == nil {
			_ = writer.Close()
		}
	}
}
