package ack

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/aliyun/alibaba-cloud-sdk-go/sdk"
	"github.com/aliyun/alibaba-cloud-sdk-go/sdk/auth"
	"github.com/aliyun/alibaba-cloud-sdk-go/sdk/auth/credentials"
	"github.com/aliyun/alibaba-cloud-sdk-go/sdk/requests"
	"github.com/tidwall/gjson"

	"pooldeck/model/plan"
	"pooldeck/providers"
	"pooldeck/providers/internal/credential"
	"pooldeck/providers/internal/wire"
)

// anyRegion sends a call to the central endpoint.
const anyRegion = ""

// read makes a GET, and repeats it after a passing failure. A request without a path is a call to ECS.
func (s *source) read(ctx context.Context, region string, request plan.Request) (gjson.Result, error) {
	request.Method = http.MethodGet
	return wire.Retry(ctx, func() (gjson.Result, error) {
		reply, err := s.exchange(ctx, region, request)
		if err != nil {
			return gjson.Result{}, err
		}
		return reply.JSON()
	})
}

// exchange has the SDK sign and send one request. A client is built for each, because a shared one races.
func (s *source) exchange(ctx context.Context, region string, request plan.Request) (wire.Reply, error) {
	common, err := s.common(region, request)
	if err != nil {
		return wire.Reply{}, err
	}
	keys, err := s.account.Keys(ctx)
	if errors.Is(err, credential.ErrUnreachable) {
		return wire.Reply{}, providers.Errorf(providers.Unreachable, "%v", err)
	} else if err != nil {
		return wire.Reply{}, providers.Errorf(providers.SignedOut, "%v", err)
	}
	if request.Path != "" {
		if err := s.limiter(region).wait(ctx); err != nil {
			return wire.Reply{}, err
		}
	}
	var signer auth.Credential = credentials.NewAccessKeyCredential(keys.ID, keys.Secret)
	if keys.Token != "" {
		signer = credentials.NewStsTokenCredential(keys.ID, keys.Secret, keys.Token)
	}
	relay := &relay{send: func(signed *http.Request) (wire.Reply, error) { return s.http.Exchange(ctx, signed) }}
	config := sdk.NewConfig().WithAutoRetry(false)
	config.Transport = relay
	client, err := sdk.NewClientWithOptions(region, config, signer)
	if err == nil {
		// Proxies are the transport's business, and the SDK would compile NO_PROXY as regular expressions.
		client.SetNoProxy(".")
		_, err = client.ProcessCommonRequest(common)
	}
	switch {
	case !relay.used:
		return wire.Reply{}, providers.Errorf(providers.Invalid, "cannot sign the request: %s", s.account.Scrub(err.Error()))
	case relay.err != nil:
		return wire.Reply{}, relay.err
	case !relay.reply.OK():
		return wire.Reply{}, s.failure(relay.reply)
	}
	return relay.reply, nil
}

// relay keeps the reply from the SDK, which misreads lower-case error bodies and panics on a numeric code.
type relay struct {
	send  func(*http.Request) (wire.Reply, error)
	used  bool
	reply wire.Reply
	err   error
}

func (r *relay) RoundTrip(request *http.Request) (*http.Response, error) {
	r.used = true
	r.reply, r.err = r.send(request)
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}

func (s *source) common(region string, request plan.Request) (*requests.CommonRequest, error) {
	const homeRegion = "cn-hangzhou" // where a configured endpoint with {region} takes calls that span regions
	common := requests.NewCommonRequest()
	host, version := cmp.Or(s.options.Endpoint, "cs.{region}.aliyuncs.com"), "2015-12-15"
	switch {
	case request.Path == "":
		host, version = cmp.Or(s.options.ECSEndpoint, "ecs.{region}.aliyuncs.com"), "2014-05-26"
	case region == anyRegion && s.options.Endpoint == "":
		host = "cs.aliyuncs.com"
	}
	region = cmp.Or(region, homeRegion)
	if err := wire.Region(region); err != nil {
		return nil, err
	}
	endpoint, err := wire.Endpoint(strings.ReplaceAll(host, "{region}", region))
	if err != nil {
		return nil, err
	}
	common.Scheme, common.Domain, common.Port = endpoint.Scheme, strings.TrimSuffix(endpoint.Host, ":"+endpoint.Port()), endpoint.Port()
	common.Method, common.Version, common.ApiName, common.PathPattern = request.Method, version, request.Action, request.Path
	for key := range request.Query {
		common.QueryParams[key] = request.Query.Get(key)
	}
	if request.Path != "" {
		common.SetContentType("application/json")
	}
	if request.Body != "" {
		common.SetContent([]byte(request.Body))
	}
	return common, nil
}

func (s *source) failure(reply wire.Reply) error {
	body, _ := reply.JSON()
	field := func(name string) string {
		return cmp.Or(body.Get(name).String(), body.Get(strings.ToLower(name)).String())
	}
	code, message := field("Code"), field("Message")
	has := func(words ...string) bool {
		for _, word := range words {
			if strings.Contains(code, word) {
				return true
			}
		}
		return false
	}
	err := reply.Failure(s.account.Scrub(strings.Trim(code+": "+message, ": ")))
	switch {
	case has("InvalidAccessKeyId", "SignatureDoesNotMatch", "InvalidSecurityToken", "IncompleteSignature"):
		// The provider's message can echo the string to sign, which holds the token.
		s.account.Invalidate()
		err.Kind, err.Message = providers.SignedOut, "the keys have expired or are not valid ("+s.account.Scrub(code)+"); "+s.account.Mend()
	case has("Throttling"):
		err.Kind = providers.Throttled
	case has("ServiceUnavailable"):
		err.Kind = providers.Unavailable
	case has("InvalidNodePoolStatus"):
		err.Kind = providers.Busy
	case has("ErrorNodePoolNotFound", "ErrorClusterNotFound"):
		err.Kind = providers.NotFound
	case has("Forbidden.RAM", "NoPermission") || strings.Contains(message, "policy Forbidden"):
		err.Kind = providers.Forbidden
	}
	return err
}
