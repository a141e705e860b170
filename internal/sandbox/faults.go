package sandbox

import (
	"cmp"
	"context"
	"io"
	"math"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/ack"
	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/google"
	"pooldeck/internal/sandbox/rest"
)

// FaultKind is a way for a request to go wrong.
type FaultKind string

// With these faults the request never reaches the API, so a write changes nothing.
const (
	Throttle     FaultKind = "throttle" // 429 with Retry-After: 1
	ServerError  FaultKind = "server-error"
	ExpiredToken FaultKind = "expired-token"
	Forbidden    FaultKind = "forbidden"
	Hang         FaultKind = "hang" // silence until the client leaves, or a reset on Heal
	Reset        FaultKind = "reset"
	NotJSON      FaultKind = "not-json"  // a proxy's HTML page, with status 200
	Oversized    FaultKind = "oversized" // JSON that streams until the client leaves or Heal
)

// With these the API handles the request, so a write takes effect.
const (
	CutOff     FaultKind = "cut-off"      // half of the body
	WrongTypes FaultKind = "wrong-types"  // each top-level member has another JSON type
	OutOfOrder FaultKind = "out-of-order" // held back until a later request is answered, or for 2s
	LostReply  FaultKind = "lost-reply"   // a reset in place of the reply; meets writes only
	// EndlessPaging meets only listings that have pages.
	EndlessPaging FaultKind = "endless-paging"
	// Partial meets only listings that can name a missing location, and leaves out the first one's pools.
	Partial FaultKind = "partial"
)

const longestOvertaking = 2 * time.Second

// Fault makes matching requests go wrong. An empty field matches every request.
type Fault struct {
	Kind FaultKind
	// Provider is ack, gke, compute, gke-aws, gke-vmware or projects.
	Provider             string
	Method, PathContains string
	// Times is how many requests meet the fault; with 0, all of them until Heal.
	Times int
}

// Inject adds a fault. A request meets the oldest one that matches it.
func (s *Server) Inject(fault Fault) {
	defer s.lock()()
	s.faults = append(s.faults, &fault)
}

// Heal removes every fault, and ends the hangs and endless replies under way.
func (s *Server) Heal() {
	defer s.lock()()
	close(s.healed)
	s.faults, s.healed = nil, make(chan struct{})
}

func (s *Server) takeFault(route *rest.Route, call *rest.Call, write bool) FaultKind {
	for i, f := range s.faults {
		applies := (f.Kind != LostReply || write) && (f.Kind != EndlessPaging || route.Paged) && (f.Kind != Partial || route.Partial)
		if !applies || cmp.Or(f.Provider, route.API) != route.API || cmp.Or(f.Method, call.Method) != call.Method || !strings.Contains(call.Path, f.PathContains) {
			continue
		}
		if f.Times--; f.Times == 0 {
			s.faults = slices.Delete(s.faults, i, i+1)
		}
		return f.Kind
	}
	return ""
}

func (k FaultKind) swallowsRequest() bool {
	return k == Hang || k == Reset || k == NotJSON || k == Oversized
}

// refusal is the API's own error for the fault, or nil if it is not that sort of fault.
func (k FaultKind) refusal(route *rest.Route, call *rest.Call) error {
	if route.API == string(cloud.ACK) {
		return k.ackRefusal(call)
	}
	switch k {
	case Throttle:
		return google.Error(http.StatusTooManyRequests, "RESOURCE_EXHAUSTED", "Quota exceeded for quota metric 'Requests' and limit 'Requests per minute'.",
			google.Reason("RATE_LIMIT_EXCEEDED", "googleapis.com", nil))
	case ServerError:
		return google.Error(http.StatusServiceUnavailable, "UNAVAILABLE", "The service is currently unavailable.")
	case ExpiredToken:
		return google.Unauthenticated("ACCESS_TOKEN_EXPIRED")
	case Forbidden:
		return google.Forbidden(route, call)
	}
	return nil
}

func (k FaultKind) ackRefusal(call *rest.Call) error {
	switch k {
	case Throttle:
		return ack.GatewayError(call, http.StatusTooManyRequests, "Throttling.User", "Request was denied due to user flow control.")
	case ServerError:
		return ack.GatewayError(call, http.StatusServiceUnavailable, "ServiceUnavailable", "The request has failed due to a temporary failure of the server.")
	case ExpiredToken:
		return ack.GatewayError(call, http.StatusBadRequest, "InvalidSecurityToken.Expired", "Specified SecurityToken is expired.")
	case Forbidden:
		action := cmp.Or(call.Header.Get("x-acs-action"), call.Query.Get("Action"))
		return ack.GatewayError(call, http.StatusForbidden, "Forbidden.RAM", "RAM policy Forbidden for action cs:"+action)
	}
	return nil
}

func deliver(ctx context.Context, w http.ResponseWriter, reply answer) {
	w.Header().Set("Content-Type", "application/json; charset=UTF-8")
	body := reply.body
	if reply.indent {
		body = indented(body)
	}
	switch reply.fault {
	case Hang:
		pause(ctx, math.MaxInt64, reply.healed)
		fallthrough
	case Reset, LostReply:
		reset(w)
		return
	case Oversized:
		streamWithoutEnd(ctx, w, reply.healed)
		return
	case CutOff:
		send(w, reply.status, body[:len(body)/2], len(body)+1)
		return
	case NotJSON:
		w.Header().Set("Content-Type", "text/html")
		reply.status, body = http.StatusOK, "<!DOCTYPE html>\n<html><body><h1>Sign in to use this network</h1></body></html>\n"
	case WrongTypes:
		body = withWrongTypes(reply.body)
	case Throttle:
		w.Header().Set("Retry-After", "1")
	case OutOfOrder:
		pause(ctx, longestOvertaking, reply.overtaken)
	}
	send(w, reply.status, body, len(body))
}

func reset(w http.ResponseWriter) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return // the connection has gone already
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0) // failing that, an orderly close loses the reply just as well
	}
	_ = conn.Close()
}

func streamWithoutEnd(ctx context.Context, w io.Writer, healed <-chan struct{}) {
	filler := strings.Repeat(`"`+strings.Repeat("x", 1021)+`",`, 64)
	for _, err := io.WriteString(w, `{"filler":[`); err == nil; _, err = io.WriteString(w, filler) {
		select {
		case <-ctx.Done():
			return
		case <-healed:
			return
		default:
		}
	}
}

func withWrongTypes(body string) string {
	var members []string
	for key, value := range gjson.Parse(body).Map() {
		wrong := `{"unexpected":true}`
		if value.Type == gjson.JSON {
			wrong = `"unexpected"`
		}
		members = append(members, key, wrong)
	}
	return cmp.Or(doc.NonZero(doc.Object(members...)), `["unexpected"]`)
}
