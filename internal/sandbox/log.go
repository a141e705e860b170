package sandbox

import (
	"slices"
	"time"
)

// Request is one exchange in the log.
type Request struct {
	Time                      time.Time
	Method, Path, Query, Body string
	// Status and Reply are the API's answer, without indentation and before any fault garbled or lost it.
	// Status is 0 if a fault kept the request from the API and no API error stood in for it.
	Status int
	Reply  string
	// Fault is the injected fault that the request met, if any.
	Fault FaultKind
	// Write marks a mutating call that is not validateOnly, whether or not it was accepted.
	Write bool
	// Pool is the full address written to, if the request got far enough to name one.
	Pool string
	// Before and After are the pool's JSON around an accepted write, After as it will be once the
	// write has taken effect. NodesBefore and NodesAfter are its size.
	Before, After           string
	NodesBefore, NodesAfter int

	sequence int
}

// Reads and writes each have this much room, so that polling never pushes a write out of the log.
const (
	requestsKept     = 100_000
	requestBytesKept = 128 << 20
)

type requestLog struct {
	reads, writes recentRequests
	sequence      int
}

type recentRequests struct {
	requests []Request
	bytes    int
}

func (r Request) size() int {
	return len(r.Query) + len(r.Body) + len(r.Reply) + len(r.Before) + len(r.After)
}

func (l *requestLog) add(request Request) {
	l.sequence++
	request.sequence = l.sequence
	recent := &l.reads
	if request.Write {
		recent = &l.writes
	}
	recent.requests = append(recent.requests, request)
	recent.bytes += request.size()
	for len(recent.requests) > requestsKept || recent.bytes > requestBytesKept {
		recent.bytes -= recent.requests[0].size()
		recent.requests[0] = Request{}
		recent.requests = recent.requests[1:]
	}
}

// Requests returns the log, in the order in which requests were handled. It is empty without Options.Record.
func (s *Server) Requests() []Request {
	defer s.lock()()
	all := slices.Concat(s.log.reads.requests, s.log.writes.requests)
	slices.SortFunc(all, func(a, b Request) int { return a.sequence - b.sequence })
	return all
}

// Writes returns the writes in the log.
func (s *Server) Writes() []Request {
	defer s.lock()()
	return slices.Clone(s.log.writes.requests)
}

// ResetLog empties the log.
func (s *Server) ResetLog() {
	defer s.lock()()
	s.log = requestLog{}
}
