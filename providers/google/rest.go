package google

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"google.golang.org/api/googleapi"

	"pooldeck/model/plan"
	"pooldeck/providers"
	"pooldeck/providers/google/signin"
	"pooldeck/providers/internal/credential"
	"pooldeck/providers/internal/wire"
)

// Call is one REST call.
type Call struct {
	API API
	// Location picks the host of a regional API.
	Location string
	Method   string // GET when empty
	Path     string
	Query    url.Values
	Body     string
	// List takes a long list out of the reply as it arrives.
	List *wire.List
}

// Read makes a call that changes nothing, and repeats it after a passing failure.
func (l *Login) Read(ctx context.Context, call Call) (gjson.Result, error) {
	query := url.Values{"prettyPrint": {"false"}}
	maps.Copy(query, call.Query)
	call.Query = query
	return wire.Retry(ctx, func() (gjson.Result, error) { return l.do(ctx, call) })
}

// Write sends a request once.
func (l *Login) Write(ctx context.Context, api API, location string, request plan.Request) (gjson.Result, error) {
	return l.do(ctx, Call{api, location, request.Method, request.Path, request.Query, request.Body, nil})
}

// Pages reads every page of a listing.
func (l *Login) Pages(ctx context.Context, call Call, each func(page gjson.Result) error) error {
	query := url.Values{}
	maps.Copy(query, call.Query)
	call.Query = query
	tokens := map[string]bool{}
	contents := map[uint64]bool{}
	seed := maphash.MakeSeed()
	for len(tokens) < wire.MaxPages && len(tokens)-len(contents) < wire.MaxRepeatedPages {
		page, err := l.Read(ctx, call)
		if err != nil {
			return err
		}
		if err := each(page); err != nil {
			return err
		}
		next := page.Get("nextPageToken")
		token := wire.Text(next)
		if token == "" {
			return nil
		}
		if tokens[token] {
			break
		}
		tokens[token] = true
		before, after, _ := strings.Cut(page.Raw, next.Raw)
		contents[maphash.Comparable(seed, [2]string{before, after})] = true
		query.Set("pageToken", token)
	}
	return wire.ErrEndlessPages
}

func (l *Login) do(ctx context.Context, call Call) (gjson.Result, error) {
	account, err := l.signedIn()
	if err != nil {
		return gjson.Result{}, err
	}
	l.mu.Lock()
	quotaProject := account.QuotaProject()
	if l.quotaRefused[call.API] {
		quotaProject = ""
	}
	l.mu.Unlock()

	reply, err := l.exchange(ctx, account, call, quotaProject)
	// A quota project that lacks the API says nothing of the project asked about. Nothing was
	// applied, so asking again without it is safe, and is what gcloud does.
	if err == nil && quotaProject != "" && !reply.OK() && slices.Contains([]string{"USER_PROJECT_DENIED", "SERVICE_DISABLED"}, reason(reply)) {
		if reply, err = l.exchange(ctx, account, call, ""); err == nil && reply.OK() {
			l.mu.Lock()
			l.quotaRefused[call.API] = true
			l.mu.Unlock()
		}
	}
	switch {
	case err != nil:
		return gjson.Result{}, err
	case !reply.OK():
		return gjson.Result{}, failure(account, reply)
	}
	return reply.JSON()
}

func (l *Login) exchange(ctx context.Context, account *signin.Account, call Call, quotaProject string) (wire.Reply, error) {
	base, err := l.base(call.API, call.Location)
	if err != nil {
		return wire.Reply{}, err
	}
	token, err := account.Token(ctx)
	if errors.Is(err, credential.ErrUnreachable) {
		return wire.Reply{}, providers.Errorf(providers.Unreachable, "%v", err)
	} else if err != nil {
		return wire.Reply{}, providers.Errorf(providers.SignedOut, "%v", err)
	}
	request, err := http.NewRequestWithContext(ctx, cmp.Or(call.Method, http.MethodGet), base+call.Path, strings.NewReader(call.Body))
	if err != nil {
		return wire.Reply{}, providers.Errorf(providers.Invalid, "cannot form the request for %s", call.Path)
	}
	request.URL.RawQuery = call.Query.Encode()
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("User-Agent", "pooldeck (gzip)") // Google compresses only for agents that say so
	if call.Body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	if quotaProject != "" {
		request.Header.Set("X-Goog-User-Project", quotaProject)
	}
	return l.http.ExchangeList(ctx, request, call.List)
}

func reason(reply wire.Reply) string {
	body, _ := reply.JSON()
	return body.Get("error.details.#(reason).reason").Str
}

func failure(account *signin.Account, reply wire.Reply) error {
	var message string
	parsed := googleapi.CheckResponseWithBody(&http.Response{StatusCode: reply.Status}, []byte(reply.Body))
	if apiError, ok := errors.AsType[*googleapi.Error](parsed); ok {
		message = apiError.Message
	}
	err := reply.Failure(account.Scrub(message))
	switch why := reason(reply); {
	case err.Kind == providers.SignedOut:
		account.Invalidate()
		err.Message = "the sign-in has expired or is not valid; " + account.Mend()
	case why == "SERVICE_DISABLED":
		err.Kind = providers.Disabled
	case why == "RATE_LIMIT_EXCEEDED":
		err.Kind = providers.Throttled
	case reply.Status/100 == 4 && (why == "CLUSTER_ALREADY_HAS_OPERATION" ||
		strings.Contains(message, "incompatible operation") || strings.Contains(message, "Please wait and try again")):
		err.Kind = providers.Busy
	}
	return err
}
