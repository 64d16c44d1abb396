package journal

import "slices"

// resourceDecoder decodes the resources of an export on another core, while
// the scanner finds where each ends.
type resourceDecoder struct {
	filling     *resourceBatch
	full, empty chan *resourceBatch

	// These are the other goroutine's until finish returns.
	resources []*Resource
	secrets   []string
	// badLine is that of the first malformed resource, or 0.
	badLine int
}

type resourceBatch struct {
	text        []byte
	ends, lines []int
}

func newResourceDecoder(c *converter) *resourceDecoder {
	const batches = 4
	r := &resourceDecoder{filling: new(resourceBatch), full: make(chan *resourceBatch, batches), empty: make(chan *resourceBatch, batches)}
	for range batches - 1 {
		r.empty <- new(resourceBatch)
	}
	go func() {
		defer close(r.empty)
		for batch := range r.full {
			r.decode(c, batch)
			r.empty <- batch
		}
	}()
	return r
}

func (r *resourceDecoder) add(body []byte, line int) {
	const batchSize = 128 << 10
	b := r.filling
	if len(b.text) > batchSize/8 {
		b.text = slices.Grow(b.text, batchSize+batchSize/8-len(b.text))
	}
	b.text = append(b.text, body...)
	if b.ends, b.lines = append(b.ends, len(b.text)), append(b.lines, line); len(b.text) >= batchSize {
		r.full <- b
		r.filling = <-r.empty
	}
}

func (r *resourceDecoder) decode(c *converter, b *resourceBatch) {
	start := 0
	for i, end := range b.ends {
		body := b.text[start:end]
		resource, err := c.decodeResource(body)
		if err != nil && r.badLine == 0 {
			r.badLine = b.lines[i]
		}
		r.resources, r.secrets, start = append(r.resources, resource), append(r.secrets, plaintextSecrets(body)...), end
	}
	b.text, b.ends, b.lines = b.text[:0], b.ends[:0], b.lines[:0]
}

func (r *resourceDecoder) finish() {
	r.full <- r.filling
	close(r.full)
	for more := true; more; {
		_, more = <-r.empty
	}
}
