package kube

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"k8s.io/client-go/rest"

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

// client sends GET requests to one API server. It follows no redirect.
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

// reply is a whole answer with a 2xx status.
type reply struct {
	contentType string
	body        []byte
}

// get reads a path, and asks again while the server says that it is too busy and there is time to.
func (c *client) get(ctx context.Context, path string, query url.Values, accept string) (reply, error) {
	patience, stop := context.WithTimeout(ctx, silenceLimit)
	defer stop()
	return wire.Retry(patience, func() (reply, error) { return c.getOnce(ctx, path, query, accept) })
}

func (c *client) getOnce(ctx context.Context, path string, query url.Values, accept string) (answer reply, err error) {
	ctx, cancel := context.WithTimeout(ctx, replyLimit)
	defer cancel()
	request, err := c.newRequest(ctx, path, query, accept)
	if err != nil {
		return reply{}, err
	}
	start := time.Now()
	defer func() {
		c.log.Debug("request", "host", c.server.Host, "path", path, "bytes", len(answer.body), "took", time.Since(start), "error", err)
	}()

	silence := time.AfterFunc(silenceLimit, cancel)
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
	case response.StatusCode == http.StatusGone:
		return reply{}, errExpired
	case response.StatusCode/100 != 2:
		// The status says all that we act on, and the body may be a proxy's page.
		return reply{}, wire.Reply{Status: response.StatusCode, Header: response.Header}.Failure("")
	}
	return reply{response.Header.Get("Content-Type"), body}, nil
}

func (c *client) newRequest(ctx context.Context, path string, query url.Values, accept string) (*http.Request, error) {
	address := c.server.JoinPath(path)
	address.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, providers.Errorf(providers.Invalid, "cannot form the request for %s", path)
	}
	request.Header.Set("Accept", accept)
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
