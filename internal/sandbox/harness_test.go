package sandbox_test

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/aliyun/alibaba-cloud-sdk-go/sdk"
	"github.com/aliyun/alibaba-cloud-sdk-go/sdk/auth/credentials"
	"github.com/aliyun/alibaba-cloud-sdk-go/sdk/requests"
	"github.com/tidwall/gjson"
	"go.uber.org/goleak"

	"pooldeck/internal/sandbox"
	"pooldeck/internal/testkit/apischema"
)

const (
	locations = "/v1/projects/acme-platform/locations/"
	compute   = "/compute/v1/projects/acme-platform"
	prodEU    = locations + "europe-west4/clusters/prod-eu"
	gkeWeb    = prodEU + "/nodePools/web"
	awsPools  = locations + "us-west1/awsClusters/aws-west/awsNodePools"
	vmPools   = locations + "us-east1/vmwareClusters/plant-02/vmwareNodePools"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// client talks to a sandbox over HTTP.
type client struct {
	*sandbox.Server
	t         *testing.T
	transport *http.Transport
}

// instant starts the demo fleet at rest, with operations that take no time unless a script holds them.
func instant(t *testing.T) client { return start(t, sandbox.Options{OperationTime: -1, Quiet: true}) }

// start runs a sandbox, and at the end holds every Google exchange to the vendor's schemas.
func start(t *testing.T, options sandbox.Options) client {
	t.Helper()
	t.Parallel()
	options.Record = true
	server, err := sandbox.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	c := client{server, t, &http.Transport{DisableKeepAlives: true}}
	t.Cleanup(func() {
		server.Close()
		for _, r := range server.Requests() {
			if r.Status == http.StatusBadRequest {
				r.Query, r.Body = "", "" // wrong on purpose
			}
			if err := apischema.Check(r.Method, r.Path, r.Query, r.Body, r.Status, r.Reply); err != nil {
				t.Error(err)
			}
		}
	})
	return c
}

type reply struct {
	gjson.Result
	t      *testing.T
	status int
}

// has asserts pairs of a path and its JSON, where "" means absent.
func (r reply) has(pairs ...string) reply {
	r.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := r.Get(pairs[i] + "|@ugly").Raw; got != pairs[i+1] {
			r.t.Errorf("%s = %s, want %s in %.600s", pairs[i], got, pairs[i+1], r.Get("@ugly").Raw)
		}
	}
	return r
}

func (r reply) ok() reply {
	r.t.Helper()
	if r.status != http.StatusOK {
		r.t.Fatalf("status %d: %s", r.status, r.Raw)
	}
	return r
}

func (r reply) refused(status int, words string) reply {
	r.t.Helper()
	if r.status != status || !strings.Contains(r.Raw, words) {
		r.t.Errorf("got %d %.600s; want %d with %q", r.status, r.Raw, status, words)
	}
	return r
}

func (c client) json(text string) reply { return reply{gjson.Parse(text), c.t, http.StatusOK} }

func (c client) send(token, method, path, body string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.URL()+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	return c.transport.RoundTrip(request)
}

func (c client) try(token, method, path, body string) (reply, error) {
	response, err := c.send(token, method, path, body)
	if err != nil {
		return reply{}, err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	return reply{gjson.ParseBytes(text), c.t, response.StatusCode}, err
}

func (c client) google(method, path, body string) reply {
	c.t.Helper()
	r, err := c.try(sandbox.AccessToken, method, path, body)
	if err != nil {
		c.t.Fatal(err)
	}
	return r
}

func (c client) get(path string) reply {
	c.t.Helper()
	return c.google("GET", path, "").ok()
}

// pages follows nextPageToken. The path must have a query already.
func (c client) pages(method, path string) []reply {
	c.t.Helper()
	pages := []reply{c.google(method, path, "").ok()}
	for token := pages[0].Get("nextPageToken").Str; token != ""; token = pages[len(pages)-1].Get("nextPageToken").Str {
		pages = append(pages, c.google(method, path+"&pageToken="+token, "").ok())
	}
	return pages
}

func collect(pages []reply, path string) []gjson.Result {
	var all []gjson.Result
	for _, page := range pages {
		all = append(all, page.Get(path).Array()...)
	}
	return all
}

// alibaba sends a request through the vendor's SDK. An empty path makes it an RPC.
func (c client) alibaba(id, secret string, transport http.RoundTripper, method, target, body string) reply {
	c.t.Helper()
	config := sdk.NewConfig()
	config.Transport = transport
	signer, err := sdk.NewClientWithOptions("cn-hangzhou", config, credentials.NewAccessKeyCredential(id, secret))
	if err != nil {
		c.t.Fatal(err)
	}
	endpoint, err := url.Parse(c.URL() + target)
	if err != nil {
		c.t.Fatal(err)
	}
	request := requests.NewCommonRequest()
	request.Method, request.Scheme, request.Domain, request.Port = method, "http", endpoint.Hostname(), endpoint.Port()
	request.Version, request.ApiName, request.PathPattern = "2015-12-15", "Call", endpoint.Path
	for name := range endpoint.Query() {
		request.QueryParams[name] = endpoint.Query().Get(name)
	}
	if endpoint.Path == "" {
		request.Version, request.ApiName = request.QueryParams["Version"], request.QueryParams["Action"]
	}
	if body != "" {
		request.SetContent([]byte(body))
		request.SetContentType("application/json")
	}
	response, err := signer.ProcessCommonRequest(request)
	if response == nil || response.GetHttpStatus() == 0 {
		c.t.Fatal(err)
	}
	return reply{gjson.Parse(response.GetHttpContentString()), c.t, response.GetHttpStatus()}
}

// roundTripper hides the transport's type, or the SDK would write to it.
type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func (c client) ack(method, target, body string) reply {
	c.t.Helper()
	return c.alibaba(sandbox.AccessKeyID, sandbox.AccessKeySecret, roundTripper(c.transport.RoundTrip), method, target, body)
}

// prodHZ returns the paths of that cluster and of one of its pools.
func (c client) prodHZ(name string) (cluster, pool string) {
	c.t.Helper()
	cluster = "/clusters/" + c.ack("GET", "/api/v1/clusters?name=prod-hz", "").ok().Get("clusters.0.cluster_id").Str
	return cluster, cluster + "/nodepools/" + gjson.Get(c.Raw("prod-hz/"+name), "nodepool_info.nodepool_id").Str
}

func (c client) await(what string, done func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("gave up waiting for %s", what)
		}
	}
}
