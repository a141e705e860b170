package sandbox

import (
	"context"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/tidwall/pretty"

	"pooldeck/internal/sandbox/ack"
	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/google"
	"pooldeck/internal/sandbox/kube"
	"pooldeck/internal/sandbox/rest"
)

const maxRequestBytes = 4 << 20

// answer is what was decided under the lock, to be delivered outside it.
type answer struct {
	status  int
	body    string
	indent  bool
	fault   FaultKind
	arrival int
	// healed and overtaken end the waits of the faults that wait.
	healed, overtaken <-chan struct{}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if r.TLS != nil || kube.IsGateway(r.URL.Path) {
		s.serveKube(w, r)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err != nil {
		http.Error(w, "The request's body is cut short or too large.", http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	intercept := s.intercept
	s.mu.Unlock()
	if intercept != nil {
		intercept(r.Method, r.URL.Path)
	}
	reply := s.decide(r, string(body))
	pause(r.Context(), s.options.Latency, nil)
	deliver(r.Context(), w, reply)
	s.overtake(reply.arrival)
}

func (s *Server) decide(r *http.Request, body string) answer {
	defer s.lock()()
	call := &rest.Call{World: s.world, Method: r.Method, Path: r.URL.Path, Query: r.URL.Query(), Header: r.Header, Body: body}
	route := rest.Match(s.routes, call)
	write := r.Method != http.MethodGet && !call.ValidateOnly() && (route == nil || !route.Read)

	s.arrivals++
	reply := answer{arrival: s.arrivals, healed: s.healed}
	if route == nil {
		reply.status, reply.body = rest.Reply("", google.NotFound("The sandbox does not serve %s %s.", r.Method, r.URL.Path))
	} else {
		reply.fault = s.takeFault(route, call, write)
		reply.indent = route.API != string(cloud.ACK) && call.Query.Get("prettyPrint") != "false"
		reply.status, reply.body = s.handle(route, call, reply.fault)
	}
	if reply.fault == OutOfOrder {
		overtaken := make(chan struct{})
		s.overtaken[reply.arrival], reply.overtaken = overtaken, overtaken
	}
	if s.options.Record {
		s.log.add(logEntry(r, call, reply, write))
	}
	return reply
}

func (s *Server) handle(route *rest.Route, call *rest.Call, fault FaultKind) (status int, body string) {
	if err := fault.refusal(route, call); err != nil {
		return rest.Reply("", err)
	}
	if fault.swallowsRequest() {
		return 0, ""
	}
	call.Endless, call.Partial = fault == EndlessPaging, fault == Partial
	if route.API == string(cloud.ACK) {
		return rest.Reply(ack.Serve(route, call, s.secrets))
	}
	return rest.Reply(google.Serve(route, call, s.tokens))
}

func logEntry(r *http.Request, call *rest.Call, reply answer, write bool) Request {
	entry := Request{
		Time: call.World.Now, Method: r.Method, Path: r.URL.Path, Query: r.URL.RawQuery, Body: call.Body,
		Status: reply.status, Reply: reply.body, Fault: reply.fault, Write: write,
		Before: call.Effect.Before, After: call.Effect.After, NodesBefore: call.Effect.NodesBefore, NodesAfter: call.Effect.NodesAfter,
	}
	if write && call.Pool != nil {
		entry.Pool = call.Pool.Address()
	}
	return entry
}

// overtake frees the held-back replies to requests that arrived before this one, which has been answered.
func (s *Server) overtake(arrival int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for held, overtaken := range s.overtaken {
		if held <= arrival {
			close(overtaken)
			delete(s.overtaken, held)
		}
	}
}

// send writes a reply that announces length bytes, and pushes it out.
func send(w http.ResponseWriter, status int, body string, length int) {
	w.Header().Set("Content-Length", strconv.Itoa(length))
	w.WriteHeader(status)
	// An error means that the client has gone, and there is nobody left to tell.
	_, _ = io.WriteString(w, body)
	_ = http.NewResponseController(w).Flush()
}

func indented(body string) string {
	return string(pretty.PrettyOptions([]byte(body), &pretty.Options{Indent: "  "}))
}

// pause waits for so long, or until the request or the early channel is done.
func pause(ctx context.Context, length time.Duration, early <-chan struct{}) {
	if length <= 0 {
		return
	}
	select {
	case <-time.After(length):
	case <-early:
	case <-ctx.Done():
	}
}
