package signin

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"cloud.google.com/go/auth"
)

// impersonating returns a login that trades base's token for one of the last
// account in a comma-separated chain. Without a chain it returns base.
func (f finder) impersonating(base *login, accounts string) *login {
	chain := splitChain(accounts)
	if base == nil || len(chain) == 0 {
		return base
	}
	wrapped := *base
	wrapped.actAs(chain)
	// The service account may have no right to the quota project of its caller.
	wrapped.quotaProject = ""
	wrapped.fetch = func(ctx context.Context, rejected bool) (tokenLease, error) {
		own, err := base.fetch(ctx, rejected)
		if err != nil {
			return tokenLease{}, err
		}
		f.secrets.Add(own.Value)
		lease, err := f.tradeToken(ctx, own.Value, chain)
		if err != nil {
			step := fmt.Sprintf("check that %s has roles/iam.serviceAccountTokenCreator on %s, or %s",
				base.identity, chain[0], base.mend)
			return tokenLease{}, stepError{err, step}
		}
		return lease, nil
	}
	return &wrapped
}

func (l *login) actAs(chain []string) {
	l.identity = chain[len(chain)-1]
	l.origin = "impersonation from " + l.origin
}

func splitChain(accounts string) []string {
	return strings.FieldsFunc(accounts, func(r rune) bool { return r == ',' || r == ' ' })
}

func (f finder) tradeToken(ctx context.Context, token string, chain []string) (tokenLease, error) {
	client := *f.Client
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return exchange(ctx, impersonation{client: &client, callerToken: token, chain: chain})
}

// impersonation is IAM's generateAccessToken. The library's package for this one call links in gRPC,
// which every run would pay for in memory and start-up time.
type impersonation struct {
	client      *http.Client
	callerToken string
	chain       []string
}

func (i impersonation) request(ctx context.Context) (*http.Request, error) {
	const accounts = "projects/-/serviceAccounts/"
	last := len(i.chain) - 1
	asked := struct {
		Delegates []string `json:"delegates,omitempty"`
		Lifetime  string   `json:"lifetime"`
		Scope     []string `json:"scope"`
	}{Lifetime: "3600s", Scope: scopes}
	for _, delegate := range i.chain[:last] {
		asked.Delegates = append(asked.Delegates, accounts+delegate)
	}
	body, _ := json.Marshal(asked) // strings always encode
	address := "https://iamcredentials.googleapis.com/v1/" + accounts + url.PathEscape(i.chain[last])
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address+":generateAccessToken", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+i.callerToken)
	return request, nil
}

// Token words a refusal as the library does, since restate reads both.
func (i impersonation) Token(ctx context.Context) (*auth.Token, error) {
	const longestReply = 1 << 20
	request, err := i.request(ctx)
	if err != nil {
		return nil, err
	}
	response, err := i.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, longestReply))
	if err != nil {
		return nil, err
	}
	if response.StatusCode/100 != 2 {
		return nil, fmt.Errorf("status code %d: %s", response.StatusCode, body)
	}
	var issued struct {
		AccessToken string    `json:"accessToken"`
		ExpireTime  time.Time `json:"expireTime"`
	}
	if json.Unmarshal(body, &issued) != nil || issued.AccessToken == "" {
		return nil, errIncomplete
	}
	return &auth.Token{Value: issued.AccessToken, Expiry: issued.ExpireTime}, nil
}
