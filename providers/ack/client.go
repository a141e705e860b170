package ack

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/aliyun/alibaba-cloud-sdk-go/sdk"
	"github.com/aliyun/alibaba-cloud-sdk-go/sdk/auth"
	"github.com/aliyun/alibaba-cloud-sdk-go/sdk/auth/credentials"
	"github.com/aliyun/alibaba-cloud-sdk-go/sdk/requests"
	"github.com/tidwall/gjson"

	"pooldeck/model/plan"
	"pooldeck/providers"
	"pooldeck/providers/ack/signin"
	"pooldeck/providers/internal/credential"
	"pooldeck/providers/internal/wire"
)

// anyRegion sends a call to the central endpoint.
const anyRegion = ""

// read makes a GET, and repeats it after a passing failure. A request without a path is a call to ECS or VPC.
func (s *source) read(ctx context.Context, region string, request plan.Request) (gjson.Result, error) {
	reply, err := s.fetch(ctx, region, request)
	if err != nil {
		return gjson.Result{}, err
	}
	return reply.JSON()
}

// fetch is read without the validation.
func (s *source) fetch(ctx context.Context, region string, request plan.Request) (wire.Reply, error) {
	request.Method = http.MethodGet
	return wire.Retry(ctx, func() (wire.Reply, error) { return s.exchange(ctx, region, request) })
}

// exchange sends one request, within the rate limit.
func (s *source) exchange(ctx context.Context, region string, request plan.Request) (wire.Reply, error) {
	common, err := s.commonRequest(region, request)
	if err != nil {
		return wire.Reply{}, err
	}
	keys, err := s.account.Keys(ctx)
	switch {
	case errors.Is(err, credential.ErrUnreachable):
		return wire.Reply{}, providers.Errorf(providers.Unreachable, "%v", err)
	case err != nil:
		return wire.Reply{}, providers.Errorf(providers.SignedOut, "%v", err)
	}
	if serviceOf(request) == containerService {
		s.limits.link(s.account.Profile(), keys.ID)
		err = s.keepToRateLimit(ctx, region, request)
		if err != nil {
			return wire.Reply{}, err
		}
	}
	return s.signAndSend(ctx, region, keys, common)
}

func (s *source) keepToRateLimit(ctx context.Context, region string, request plan.Request) error {
	if request.Method == http.MethodGet {
		return s.limits.wait(ctx, s.account.Profile(), region)
	}
	s.limits.countWrite(s.account.Profile(), region, time.Now())
	return nil
}

// signAndSend builds a client of the SDK for each request, because a shared one races.
func (s *source) signAndSend(
	ctx context.Context, region string, keys signin.Keys, common *requests.CommonRequest,
) (wire.Reply, error) {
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
		cause := s.account.Scrub(err.Error())
		return wire.Reply{}, providers.Errorf(providers.Invalid, "cannot sign the request: %s", cause)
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

func (s *source) failure(reply wire.Reply) error {
	body, _ := reply.JSON()
	field := func(name string) string {
		return cmp.Or(body.Get(name).String(), body.Get(strings.ToLower(name)).String())
	}
	code := field("Code")
	message := field("Message")
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(code, word) })
	}
	err := reply.Failure(s.account.Scrub(strings.Trim(code+": "+message, ": ")))
	switch {
	case has("InvalidAccessKeyId", "SignatureDoesNotMatch", "InvalidSecurityToken", "IncompleteSignature"):
		// The provider's message can echo the string to sign, which holds the token.
		s.account.Invalidate()
		err.Kind = providers.SignedOut
		err.Message = "the keys have expired or are not valid (" + s.account.Scrub(code) + "); " + s.account.Mend()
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
