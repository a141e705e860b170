// Package wire sends HTTP requests for the providers, within limits of time and size.
package wire

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"pooldeck/providers"
)

const (
	// MaxReply is some fifteen times the listing of a project with 1,000 pools.
	MaxReply = 64 << 20

	// A reply to a read may be slow, but not silent.
	readSilence  = 20 * time.Second
	readTimeout  = 5 * time.Minute
	writeTimeout = time.Minute
)

// Client is the one connection pool of the process.
type Client struct {
	transport *http.Transport
	log       *slog.Logger
}

// NewClient honours the standard proxy and certificate variables.
func NewClient(log *slog.Logger) *Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 32
	// Without pings, a connection that a NAT has forgotten would time out every later request.
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: 15 * time.Second, PingTimeout: 10 * time.Second}
	return &Client{transport, log}
}

// Close drops idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Reply is a whole HTTP response.
type Reply struct {
	Status int
	Header http.Header
	Body   string
}

// OK reports a 2xx status.
func (r Reply) OK() bool { return r.Status/100 == 2 }

// Exchange sends a request once and follows no redirect. Its errors never hold the URL, which may be signed.
func (c *Client) Exchange(ctx context.Context, request *http.Request) (Reply, error) {
	return c.ExchangeList(ctx, request, nil)
}

// ExchangeList is Exchange for a reply that holds a long list. List may be nil.
func (c *Client) ExchangeList(ctx context.Context, request *http.Request, list *List) (reply Reply, err error) {
	ctx, cancel := withLimits(ctx, request.Method)
	defer cancel()
	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	ctx = httptrace.WithClientTrace(ctx, trace)

	host := request.URL.Host
	start := time.Now()
	body := &heardReader{ctx: ctx}
	defer func() {
		c.log.Debug("request", "method", request.Method, "host", host, "path", request.URL.Path,
			"status", reply.Status, "bytes", body.length, "took", time.Since(start), "error", err)
	}()
	response, err := c.transport.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return Reply{}, transportError(ctx, host, err, connected.Load())
	}
	defer func() { _ = response.Body.Close() }()

	providers.Heard(ctx, 0)
	body.from = io.LimitReader(response.Body, MaxReply+1)
	reply = Reply{Status: response.StatusCode, Header: response.Header}
	var listErr error
	if list != nil && reply.OK() {
		reply.Body, err, listErr = list.read(body)
	} else {
		reply.Body, err = readAll(body, response.ContentLength)
	}
	switch {
	case err != nil:
		return Reply{}, transportError(ctx, host, err, true)
	case body.length > MaxReply:
		return Reply{}, providers.Errorf(providers.Malformed,
			"the reply from %s is over the limit of %d MiB", host, MaxReply>>20)
	}
	return reply, listErr
}

func readAll(body io.Reader, announced int64) (string, error) {
	text := bytes.NewBuffer(make([]byte, 0, min(max(announced, 0), MaxReply)+bytes.MinRead))
	_, err := text.ReadFrom(body)
	return asText(text.Bytes()), err // nothing else refers to the buffer
}

func withLimits(ctx context.Context, method string) (context.Context, context.CancelFunc) {
	if method != http.MethodGet {
		return context.WithTimeout(ctx, writeTimeout)
	}
	ctx, release := context.WithTimeout(ctx, readTimeout)
	ctx, cancel := providers.WithPatience(ctx, readSilence)
	return ctx, func() {
		cancel()
		release()
	}
}

// heardReader tells whoever waits that a reply is arriving.
type heardReader struct {
	ctx    context.Context
	from   io.Reader
	length int
}

func (r *heardReader) Read(buffer []byte) (int, error) {
	n, err := r.from.Read(buffer)
	r.length += n
	if n > 0 {
		providers.Heard(r.ctx, n)
	}
	return n, err
}

func transportError(ctx context.Context, host string, err error, connected bool) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case untrusted:
		return providers.Errorf(providers.Unreachable,
			"cannot trust %s: %v; name your authority's certificate in SSL_CERT_FILE", host, err)
	case !connected:
		return providers.Errorf(providers.Unreachable, "cannot reach %s: %v; check the network and HTTPS_PROXY", host, err)
	case ctx.Err() != nil:
		return providers.Errorf(providers.Timeout, "%s did not answer in time", host)
	}
	return providers.Errorf(providers.Unavailable, "the connection to %s broke: %v", host, err)
}

// Failure classifies a reply by its status alone. Providers refine it from the body.
func (r Reply) Failure(message string) *providers.Error {
	const longest = 1000
	kind := kindOfStatus(r.Status)
	if message == "" {
		message = "HTTP " + strconv.Itoa(r.Status) + " " + http.StatusText(r.Status)
		// Only the API's own word shows that a pool is gone; a bare 404 may be a proxy's.
		if kind == providers.NotFound {
			kind = providers.Invalid
		}
	}
	if len(message) > longest {
		message = strings.ToValidUTF8(message[:longest], "") + "…"
	}
	return &providers.Error{Kind: kind, Message: message, RetryAfter: r.retryAfter()}
}

func kindOfStatus(status int) providers.Kind {
	const statusClientClosedRequest = 499
	switch status {
	case http.StatusUnauthorized:
		return providers.SignedOut
	case http.StatusForbidden:
		return providers.Forbidden
	case http.StatusNotFound:
		return providers.NotFound
	case http.StatusConflict, http.StatusPreconditionFailed:
		return providers.Conflict
	case http.StatusTooManyRequests:
		return providers.Throttled
	case http.StatusNotImplemented:
		return providers.Invalid
	case http.StatusRequestTimeout, statusClientClosedRequest:
		return providers.Unavailable
	}
	if status/100 == 4 {
		return providers.Invalid
	}
	return providers.Unavailable
}

func (r Reply) retryAfter() time.Duration {
	const longest = time.Hour
	header := r.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(header, 10, 31); err == nil {
		return min(time.Duration(seconds)*time.Second, longest)
	}
	if date, err := http.ParseTime(header); err == nil {
		return min(max(time.Until(date), 0), longest)
	}
	return 0
}

// Endpoint checks a base URL. Credentials travel in the clear only to this machine.
func Endpoint(text string) (*url.URL, error) {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	endpoint, err := url.Parse(text)
	if err != nil || endpoint.Hostname() == "" || endpoint.User != nil {
		return nil, providers.Errorf(providers.Invalid, "an endpoint is not a plain URL; write it like https://host/")
	}
	address, _ := netip.ParseAddr(endpoint.Hostname())
	local := address.IsLoopback() || endpoint.Hostname() == "localhost"
	if endpoint.Scheme != "https" && (endpoint.Scheme != "http" || !local) {
		return nil, providers.Errorf(providers.Invalid,
			"the endpoint %s is not https; plain HTTP is accepted for loopback only", endpoint)
	}
	return endpoint, nil
}

// Path joins segments so that none can be read as more than one.
func Path(segments ...string) string {
	var path strings.Builder
	for _, segment := range segments {
		if segment == "." || segment == ".." {
			segment = strings.Repeat("%2E", len(segment))
		} else {
			segment = url.PathEscape(segment)
		}
		path.WriteString("/" + segment)
	}
	return path.String()
}

// Region checks a region's name before it becomes part of a host's.
func Region(name string) error {
	if name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return providers.Errorf(providers.Invalid, "%q is not a region; use lower-case letters, digits and '-'", name)
	}
	return nil
}
