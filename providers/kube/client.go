package kube

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"

	"pooldeck/model/safetext"
	"pooldeck/providers"
	"pooldeck/providers/internal/wire"
)

const (
	// silenceLimit is how long a server may take to start an answer. With the time to hang up, it stays under 3 s.
	silenceLimit = 2500 * time.Millisecond
	// replyLimit is how long one answer may take in all.
	replyLimit = 20 * time.Second
)

// errExpired is a 410: the snapshot that a listing's pages came from is gone.
var errExpired = providers.Errorf(providers.Conflict, "the listing expired before its last page")

// client sends requests to one API server. It follows no redirect.
type client struct {
	server    *url.URL
	transport http.RoundTripper
	// token is set where the cloud's token is used, which is renewed as time goes by.
	token func(context.Context) (string, error)
	log   *slog.Logger
}

func newClient(config *rest.Config, log *slog.Logger) (*client, error) {
	server, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, errors.New("its server is not a URL")
	}
	config.UserAgent = "pooldeck"
	transport, err := rest.TransportFor(config)
	if err != nil {
		return nil, err
	}
	return &client{server: server, transport: transport, log: log}, nil
}

// reply is a whole answer.
type reply struct {
	status      int
	header      http.Header
	contentType string
	body        []byte
}

func (r reply) isOK() bool { return r.status/100 == 2 }

// isGone reports whether the API server says that the object is not there. A bare 404 may be a proxy's.
func (r reply) isGone() bool {
	status := gjson.ParseBytes(r.body)
	return r.status == http.StatusNotFound && status.Get("reason").Str == string(metav1.StatusReasonNotFound) &&
		status.Get("details.name").Str != ""
}

// reason is the API server's own account of a failure: the cause, if it gives one, since that names a budget.
func (r reply) reason() string {
	status := gjson.ParseBytes(r.body)
	text := cmp.Or(status.Get("details.causes.0.message").Str, status.Get("message").Str, http.StatusText(r.status))
	return safetext.Clean(text)
}

func (r reply) hasCause(cause metav1.CauseType) bool {
	return gjson.GetBytes(r.body, "details.causes.0.reason").Str == string(cause)
}

// call is one request.
type call struct {
	method, path      string
	query             url.Values
	accept            string
	contentType, body string
	// silence is how long the server may take to start its answer.
	silence time.Duration
}

// get reads a path, and asks again while the server says that it is too busy and there is time to.
func (c *client) get(ctx context.Context, path string, query url.Values, accept string) (reply, error) {
	patience, stop := context.WithTimeout(ctx, silenceLimit)
	defer stop()
	return wire.Retry(patience, func() (reply, error) { return c.getOnce(ctx, path, query, accept) })
}

func (c *client) getOnce(ctx context.Context, path string, query url.Values, accept string) (reply, error) {
	answer, err := c.exchange(ctx, call{method: http.MethodGet, path: path, query: query, accept: accept, silence: silenceLimit})
	switch {
	case err != nil:
		return reply{}, err
	case answer.status == http.StatusGone:
		return reply{}, errExpired
	case !answer.isOK():
		// The status says all that we act on, and the body may be a proxy's page.
		return reply{}, wire.Reply{Status: answer.status, Header: answer.header}.Failure("")
	}
	return answer, nil
}

// send makes one request, and returns its answer whatever the status. Admission webhooks can make that slow.
func (c *client) send(ctx context.Context, method, path, contentType, body string) (reply, error) {
	return c.exchange(ctx, call{
		method: method, path: path, accept: runtime.ContentTypeJSON, contentType: contentType, body: body, silence: replyLimit,
	})
}

func (c *client) exchange(ctx context.Context, call call) (answer reply, err error) {
	ctx, cancel := context.WithTimeout(ctx, replyLimit)
	defer cancel()
	request, err := c.newRequest(ctx, call)
	if err != nil {
		return reply{}, err
	}
	start := time.Now()
	defer func() {
		c.log.Debug("request", "host", c.server.Host, "method", call.method, "path", call.path, "status", answer.status,
			"bytes", len(answer.body), "took", time.Since(start), "error", err)
	}()

	silence := time.AfterFunc(call.silence, cancel)
	response, err := c.transport.RoundTrip(request)
	silence.Stop()
	if err != nil {
		return reply{}, c.transportFailure(ctx, err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, wire.MaxReply+1))
	switch {
	case err != nil:
		return reply{}, c.transportFailure(ctx, err)
	case len(body) > wire.MaxReply:
		return reply{}, providers.Errorf(providers.Malformed, "a reply from %s is over the limit of %d MiB", c.server.Host, wire.MaxReply>>20)
	}
	return reply{response.StatusCode, response.Header, response.Header.Get("Content-Type"), body}, nil
}

func (c *client) newRequest(ctx context.Context, call call) (*http.Request, error) {
	address := c.server.JoinPath(call.path)
	address.RawQuery = call.query.Encode()
	request, err := http.NewRequestWithContext(ctx, call.method, address.String(), strings.NewReader(call.body))
	if err != nil {
		return nil, providers.Errorf(providers.Invalid, "cannot form the request for %s", call.path)
	}
	request.Header.Set("Accept", call.accept)
	if call.contentType != "" {
		request.Header.Set("Content-Type", call.contentType)
	}
	if c.token == nil {
		return request, nil
	}
	token, err := c.token(ctx)
	request.Header.Set("Authorization", "Bearer "+token)
	return request, err
}

func (c *client) transportFailure(ctx context.Context, err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case untrusted:
		return providers.Errorf(providers.Unreachable, "%s shows another cluster's certificate, or an untrusted one", c.server.Host)
	case ctx.Err() != nil:
		return providers.Errorf(providers.Timeout, "%s did not answer in time", c.server.Host)
	}
	return providers.Errorf(providers.Unreachable, "cannot reach %s: %v", c.server.Host, err)
}
