package ack

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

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
	signed, err := sign(ctx, common, region, keys)
	if err != nil {
		return wire.Reply{}, providers.Errorf(providers.Invalid, "cannot sign the request: %s", s.account.Scrub(err.Error()))
	}
	reply, err := s.http.Exchange(ctx, signed)
	if err == nil && !reply.OK() {
		return wire.Reply{}, s.failure(reply)
	}
	return reply, err
}

func (s *source) keepToRateLimit(ctx context.Context, region string, request plan.Request) error {
	if request.Method == http.MethodGet {
		return s.limits.wait(ctx, s.account.Profile(), region)
	}
	s.limits.countWrite(s.account.Profile(), region, time.Now())
	return nil
}

// sign uses only the signer of Alibaba's SDK. Its client races when it is shared, misreads lower-case error bodies,
// and panics on a numeric code.
func sign(ctx context.Context, common *requests.CommonRequest, region string, keys signin.Keys) (*http.Request, error) {
	var signer credentials.CredentialsProvider = credentials.NewStaticAKCredentialsProvider(keys.ID, keys.Secret)
	if keys.Token != "" {
		signer = credentials.NewStaticSTSCredentialsProvider(keys.ID, keys.Secret, keys.Token)
	}
	common.TransToAcsRequest()
	err := auth.Sign(common, nil, region, signer)
	if err != nil {
		return nil, err
	}
	signed, err := http.NewRequestWithContext(ctx, common.GetMethod(), common.BuildUrl(), common.GetBodyReader())
	if err != nil {
		return nil, err
	}
	for name, value := range common.GetHeaders() {
		signed.Header.Set(name, value)
	}
	signed.Header.Set("User-Agent", "pooldeck")
	return signed, nil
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
