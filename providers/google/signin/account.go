// Package signin finds the operator's Google credentials and keeps an access
// token fresh. Its errors are safe to print.
package signin

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync/atomic"

	"pooldeck/providers/internal/credential"
)

// Options are the operator's choices about signing in.
type Options struct {
	// InstanceCredentials allows the instance metadata service to be asked.
	InstanceCredentials bool
	// Impersonate is a service account, or a comma-separated chain that ends in
	// one. When empty, gcloud's auth/impersonate_service_account applies.
	Impersonate string
	// Client makes the token calls; nil means http.DefaultClient.
	Client *http.Client
}

// Account is one Google sign-in. It is safe for concurrent use.
type Account struct {
	// locate runs before each renewal, which is how a new login is noticed.
	locate  func() (*login, error)
	current atomic.Pointer[login]
	tokens  *credential.Cache[string]
	secrets *credential.Secrets
	// instanceProject is nil unless instance credentials are on.
	instanceProject *credential.Cache[string]
}

// Discover reads the environment and files; it uses no network and runs no
// command. It returns nil, nil when nothing is configured.
func Discover(options Options) (*Account, error) {
	options.Client = cmp.Or(options.Client, http.DefaultClient)
	search := finder{Options: options, secrets: new(credential.Secrets)}
	found, err := search.locate()
	if found == nil {
		return nil, err
	}
	account := newAccount(found, search.locate, search.secrets)
	if options.InstanceCredentials {
		account.instanceProject = credential.NewCache(fetchInstanceProject)
	}
	return account, nil
}

// Static returns an account with a fixed token. It reads no environment or file.
func Static(token string) *Account {
	secrets := new(credential.Secrets)
	secrets.Add(token)
	fixed := tokenLogin(token, "a fixed token", "restart pooldeck")
	return newAccount(fixed, func() (*login, error) { return fixed, nil }, secrets)
}

func newAccount(first *login, locate func() (*login, error), secrets *credential.Secrets) *Account {
	account := &Account{locate: locate, secrets: secrets}
	account.current.Store(first)
	account.tokens = credential.NewCache(account.renew)
	return account
}

// Token returns an access token, renewing it when it is about to expire.
func (a *Account) Token(ctx context.Context) (string, error) { return a.tokens.Get(ctx) }

// Invalidate reports that an API refused the token. The next call to Token
// reads the files again, and so picks up a new login.
func (a *Account) Invalidate() { a.tokens.Invalidate() }

// Project returns the project to use when the operator names none, or "".
func (a *Account) Project(ctx context.Context) (string, error) {
	if project := a.current.Load().project; project != "" || a.instanceProject == nil {
		return project, nil
	}
	return a.instanceProject.Get(ctx)
}

// QuotaProject returns the project to send as X-Goog-User-Project, or "".
func (a *Account) QuotaProject() string { return a.current.Load().quotaProject }

// Identity returns an e-mail address where one is known without a call, and
// otherwise a description.
func (a *Account) Identity() string { return a.current.Load().identity }

// Origin says where the credentials came from.
func (a *Account) Origin() string { return a.current.Load().origin }

// Mend returns the step to take when the sign-in has expired.
func (a *Account) Mend() string { return a.current.Load().mend }

// Scrub removes from text every secret that the account has read or handed out.
func (a *Account) Scrub(text string) string { return a.secrets.Scrub(text) }

func (a *Account) renew(ctx context.Context, rejected bool) (tokenLease, error) {
	found, err := a.locate()
	if err != nil {
		return tokenLease{}, err
	}
	if found == nil {
		return tokenLease{}, a.secrets.Failure(a.Origin(), errors.New("no longer signed in"), a.Mend())
	}
	a.current.Store(found)

	lease, err := found.fetch(ctx, rejected)
	a.secrets.Add(lease.Value)
	if err == nil && !isToken(lease.Value) {
		err = errors.New("what it gave is not an access token")
	}
	if err != nil {
		return tokenLease{}, a.secrets.Failure(found.origin, err, mendFor(err, found.mend))
	}
	return lease, nil
}
