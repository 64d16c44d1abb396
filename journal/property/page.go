package property

import "strings"

// pageSize is the number of items in each page but the last. Only a large value has more than one page.
const pageSize = 256

// page is a run of the items of a list or a dictionary, which can be read without those before it.
type page struct {
	// start is the offset in the document of what follows the item before it, or the opening bracket.
	start int
	// items are those read so far, and unread is the offset of what follows them.
	items  []*Value
	unread int
}

func (v *Value) allPages() []page {
	if v.pages == nil {
		v.pages = []page{{start: v.start + 1, unread: v.start + 1}}
		for _, start := range v.doc.pageStarts[v.start] {
			v.pages = append(v.pages, page{start: start, unread: start})
		}
	}
	return v.pages
}

// item returns the item at an index of a list or a dictionary, or nil.
func (v *Value) item(index int) *Value {
	if index < 0 || !v.hasItems() {
		return nil
	}
	pages := v.allPages()
	number := min(index/pageSize, len(pages)-1)
	p := &pages[number]
	index -= number * pageSize
	for len(p.items) <= index {
		if !v.readItem(p) {
			return nil
		}
	}
	return p.items[index]
}

func (v *Value) readItem(p *page) bool {
	at := v.doc.skipSpace(p.unread)
	switch v.doc.byteAt(at) {
	case ']', '}':
		return false
	case ',':
		at = v.doc.skipSpace(at + 1)
	}
	key := `""`
	if v.kind == dictionary {
		key, at = v.doc.key(at)
	}
	p.unread = v.doc.endOfKnownValue(at)
	item := v.doc.value(at, p.unread)
	item.key = unquote(key)
	p.items = append(p.items, item)
	return true
}

// sharedItems counts the items from index i of before, and j of after, that fill whole pages and are written alike.
// To leave those unread makes a small change to a large value twice as quick; see BenchmarkFirstScreen.
func sharedItems(before, after *Value, i, j int) (count int) {
	if i%pageSize != 0 || before == nil || after == nil || len(before.allPages()) == 1 {
		return 0
	}
	from := after.start + 1
	if previous := after.item(j - 1); previous != nil {
		from = previous.end()
	} else if j > 0 {
		return 0
	}
	rest := after.doc.source[from:after.end()]
	for number := i / pageSize; number+1 < len(before.pages); number++ {
		start, end := before.pages[number].start, before.pages[number+1].start
		// The byte that follows shows that a number has ended.
		if !strings.HasPrefix(rest, before.doc.source[start:end+1]) {
			break
		}
		rest, count = rest[end-start:], count+pageSize
	}
	return count
}
