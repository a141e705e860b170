package signin

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"cloud.google.com/go/auth/credentials/impersonate"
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

func (f finder) tradeToken(ctx context.Context, token string, chain []string) (tokenLease, error) {
	// The library takes a client that it is given to be authenticated already.
	client := *f.Client
	client.Transport = bearer{token: token, next: f.Client.Transport}
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	last := len(chain) - 1
	tokens, err := impersonate.NewCredentials(&impersonate.CredentialsOptions{
		TargetPrincipal: chain[last],
		Delegates:       chain[:last],
		Scopes:          scopes,
		Client:          &client,
		Logger:          silent,
	})
	if err != nil {
		return tokenLease{}, err
	}
	return exchange(ctx, tokens)
}

func (l *login) actAs(chain []string) {
	l.identity = chain[len(chain)-1]
	l.origin = "impersonation from " + l.origin
}

func splitChain(accounts string) []string {
	return strings.FieldsFunc(accounts, func(r rune) bool { return r == ',' || r == ' ' })
}

type bearer struct {
	token string
	next  http.RoundTripper
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+b.token)
	if b.next == nil {
		return http.DefaultTransport.RoundTrip(request)
	}
	return b.next.RoundTrip(request)
}
