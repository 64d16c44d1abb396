package attach

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"time"

	json "github.com/goccy/go-json"
	"github.com/zeebo/xxh3"

	"stacktail/journal"
	"stacktail/journal/entry"
	"stacktail/record"
)

// eventStream copies the events of one update or preview into a recording, each once.
type eventStream struct {
	cloud
	listed    listedUpdate
	recording *record.Recording

	// token asks for the next page. tokens holds every one so far, and whether its page has had events.
	token  string
	tokens map[string]bool
	// digests are those of the events so far, and places gives the indices of each.
	digests []uint64
	places  map[uint64][]int

	// stamp is the time of the last event, in Unix seconds.
	stamp int64
	// result is what the summary says. An older Pulumi's says nothing.
	result             entry.Result
	hasSummary, hasEnd bool
}

func newEventStream(c cloud, listed listedUpdate, recording *record.Recording) *eventStream {
	return &eventStream{
		cloud: c, listed: listed, recording: recording, stamp: listed.Info.StartTime,
		tokens: map[string]bool{"": false}, places: map[uint64][]int{},
	}
}

// event is an engine event by its members.
type event map[string]json.RawMessage

func (e event) has(member string) bool { return len(e[member]) > 0 && string(e[member]) != "null" }

// number returns 0 for a member that is absent.
func (e event) number(member string) int64 {
	n, _ := strconv.ParseInt(string(e[member]), 10, 64)
	return n
}

// digest does not depend on the order of the members.
func (e event) digest() (sum uint64) {
	for name, value := range e {
		sum += xxh3.HashSeed(value, xxh3.HashString(name))
	}
	return sum
}

// happensOnce is false for a message without a number, since a program may say one thing twice in a batch.
func (e event) happensOnce() bool {
	isMessage := e.has("diagnosticEvent") || e.has("stdoutEvent") || e.has("progressEvent")
	return !isMessage || e.number("sequence") > 0
}

type page struct {
	Events []event
	// ContinuationToken is empty once the update is complete and all has been read.
	ContinuationToken string
}

// parsePage does not take a reply that is something else for the end of the update.
func parsePage(printed []byte) (p page, err error) {
	var members struct{ Events, ContinuationToken json.RawMessage }
	err = json.Unmarshal(printed, &members)
	if err != nil || members.Events == nil && members.ContinuationToken == nil {
		return p, errors.New("it is no page of events")
	}
	err = json.Unmarshal(printed, &p)
	// An error event is for Pulumi's developers: it never shows them, and they quote resources unmasked.
	p.Events = slices.DeleteFunc(p.Events, func(e event) bool { return e == nil || e.has("errorEvent") })
	return p, err
}

// readAll returns when the service says that there is no more.
func (s *eventStream) readAll(ctx context.Context) error {
	for {
		path := "/update/" + url.PathEscape(s.listed.UpdateID) + "/events"
		if s.token != "" {
			path += "?continuationToken=" + url.QueryEscape(s.token)
		}
		var p page
		accept := func(printed []byte) (err error) {
			p, err = parsePage(printed)
			return err
		}
		if _, err := s.persist(ctx, accept, s.apiArgs(path)...); err != nil {
			return err
		}
		progressed := s.take(p)
		if s.recording.IsBroken() {
			return errNotWritten
		}
		if p.ContinuationToken == "" {
			return nil
		}
		pause := s.interval
		// What is old has more behind it, which is there to be read at once.
		if progressed && (s.listed.Info.isOver() || time.Since(time.Unix(s.stamp, 0)) > 2*batchInterval) {
			pause /= 16
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// take records what is new in a page, and reports whether anything is.
func (s *eventStream) take(p page) bool {
	_, isOldToken := s.tokens[p.ContinuationToken]
	isOldToken = isOldToken && p.ContinuationToken != ""
	digests := make([]uint64, len(p.Events))
	for i, e := range p.Events {
		digests[i] = e.digest()
	}
	repeated := s.overlap(digests)
	if !isOldToken && !s.tokens[s.token] && !slices.ContainsFunc(p.Events[:repeated], event.happensOnce) {
		repeated = 0
	}
	for i := repeated; i < len(digests); i++ {
		s.write(p.Events[i], digests[i])
	}
	s.tokens[s.token] = s.tokens[s.token] || repeated < len(digests)
	if !isOldToken && p.ContinuationToken != "" {
		s.token, s.tokens[p.ContinuationToken] = p.ContinuationToken, false
	}
	return repeated < len(digests)
}

// overlap returns how many events at the start of a page have come before, in that order.
func (s *eventStream) overlap(digests []uint64) (longest int) {
	if len(digests) == 0 {
		return 0
	}
	for _, from := range s.places[digests[0]] {
		length := min(len(digests), len(s.digests)-from)
		if length > longest && slices.Equal(s.digests[from:from+length], digests[:length]) {
			longest = length
		}
	}
	return longest
}

// write numbers the event, which the service does not, and keeps its stamp as its time.
func (s *eventStream) write(e event, digest uint64) {
	s.stamp = cmp.Or(e.number("timestamp"), s.stamp)
	s.hasEnd = s.hasEnd || e.has("cancelEvent")
	if e.has("summaryEvent") {
		var summary struct{ Result string }
		_ = json.Unmarshal(e["summaryEvent"], &summary) // The reader of the recording reports a bad event.
		s.hasSummary, s.result = true, entry.ParseResult(summary.Result)
	}
	e["sequence"] = strconv.AppendInt(nil, int64(len(s.digests)), 10)
	e["timestamp"] = strconv.AppendInt(nil, s.stamp, 10)
	s.places[digest] = append(s.places[digest], len(s.digests))
	s.digests = append(s.digests, digest)
	s.recording.Write(func(w *journal.Writer) error {
		text, err := json.MarshalWithOption(e, json.DisableHTMLEscape())
		if err != nil {
			return err
		}
		return w.AppendEvent(text, time.Unix(s.stamp, 0))
	})
}

// end adds the event that follows every summary, and that the service does not keep.
func (s *eventStream) end() {
	if s.hasSummary && !s.hasEnd {
		s.write(event{"cancelEvent": json.RawMessage("{}")}, 0)
	}
}
