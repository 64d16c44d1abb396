package frame

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readSize is large enough that handing half of a read to another core pays.
const readSize = 1 << 20

// buffers are pooled, or they would be most of the cost of a small input.
type buffers struct {
	source *bufio.Reader
	window []byte
}

var idleBuffers = sync.Pool{New: func() any {
	return &buffers{bufio.NewReaderSize(nil, readSize), make([]byte, readSize+readSize/8)}
}}

// textReader gives the UTF-8 text of a file that may be compressed or in UTF-16.
type textReader struct {
	source *bufio.Reader
	text   io.Reader
	close  func()
}

func newTextReader(source *bufio.Reader) *textReader {
	t := &textReader{source: source, close: func() {}}
	// An error here is met again by the first Read.
	magic, _ := t.source.Peek(4)
	switch {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		t.decompress(&gzipMembers{source: t.source})
	case bytes.HasPrefix(magic, []byte("\x28\xb5\x2f\xfd")):
		// These options are valid, so there is no error.
		frames, _ := zstd.NewReader(t.source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxRecord))
		t.close = frames.Close
		t.decompress(frames)
	}
	t.text = transform.NewReader(t.source, unicode.BOMOverride(transform.Nop))
	return t
}

func (t *textReader) decompress(r io.Reader) {
	t.source = bufio.NewReaderSize(&decompressed{from: r}, readSize)
}

// Read waits at most once. The text decoder hands over 4 KB at a time, so it
// is asked again for as long as bytes are at hand.
func (t *textReader) Read(p []byte) (n int, err error) {
	for err == nil && n < len(p) && (n == 0 || t.source.Buffered() > 0) {
		var more int
		more, err = t.text.Read(p[n:])
		n += more
	}
	return n, err
}

// errDamaged ends an input like io.EOF, and is reported as a bad record.
var errDamaged = errors.New("the compressed data is cut off or damaged")

type decompressed struct {
	from  io.Reader
	total int64
}

func (d *decompressed) Read(p []byte) (int, error) {
	n, err := d.from.Read(p)
	d.total += int64(n)
	if d.total > maxDecompressed {
		return 0, decompressedTooLarge()
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = errDamaged
	}
	return n, err
}

// gzipMembers reads one member at a time. Left to itself, gzip holds back the
// end of a member until the next begins, which in a followed file is never.
type gzipMembers struct {
	source *bufio.Reader
	member gzip.Reader
	inside bool
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	if !g.inside {
		if err := g.member.Reset(g.source); err != nil {
			return 0, err
		}
		g.member.Multistream(false)
		g.inside = true
	}
	n, err := g.member.Read(p)
	if errors.Is(err, io.EOF) {
		g.inside, err = false, nil
	}
	return n, err
}

// EachLine calls read with each line of an input as [Scan] sees it: decompressed, in UTF-8 and without prefixes.
// The last line is what follows the last line break, even if that is nothing.
func EachLine(r io.Reader, read func(line []byte) error) error {
	text := newTextReader(bufio.NewReader(r))
	defer text.close()
	lines := bufio.NewReaderSize(&unprefixed{source: bufio.NewReader(text)}, readSize)
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return read(line)
		}
		if err == nil {
			err = read(line)
		}
		if err != nil {
			return err
		}
	}
}
