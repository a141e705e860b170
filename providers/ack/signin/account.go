// Package signin finds the operator's Alibaba Cloud credentials and keeps their
// keys fresh. Its errors are safe to print.
package signin

import (
	"context"
	"strings"
	"sync/atomic"

	_ "pooldeck/providers/ack/signin/internal/nodebug" // keeps DEBUG from printing tokens
	"pooldeck/providers/internal/credential"
)

// Keys sign a request. Token is empty unless they are temporary.
type Keys struct{ ID, Secret, Token string }

type keysLease = credential.Lease[Keys]

// Account is one profile's sign-in. It is safe for concurrent use.
type Account struct {
	name string
	// reload runs before each renewal, which is how a new login is noticed. It
	// keeps to the same profile, because the name is part of every pool's address.
	reload  func() (*login, error)
	current atomic.Pointer[login]
	keys    *credential.Cache[Keys]
	secrets credential.Secrets
	// issue holds the library's cache of temporary keys. Only renew touches it.
	issue issuer
}

// Static returns an account with fixed keys. It reads no environment or file.
func Static(id, secret string) *Account {
	fixed := &login{
		profile: profile{Name: defaultProfile, Mode: modeKeys, KeyID: id, KeySecret: secret},
		origin:  "fixed keys",
		mend:    "restart pooldeck",
	}
	return fixedAccount(fixed)
}

func fixedAccount(fixed *login) *Account {
	return newAccount(fixed, func() (*login, error) { return fixed, nil })
}

func newAccount(first *login, reload func() (*login, error)) *Account {
	account := &Account{name: first.Name, reload: reload}
	account.adopt(first)
	account.keys = credential.NewCache(account.renew)
	return account
}

// Keys returns keys to sign with, renewing them when they are about to expire.
func (a *Account) Keys(ctx context.Context) (Keys, error) { return a.keys.Get(ctx) }

// Invalidate reports that an API refused the keys. The next call to Keys reads
// the files again, and so picks up a new login.
func (a *Account) Invalidate() { a.keys.Invalidate() }

// Profile returns the profile's name, which is "default" for keys from the
// environment or the instance.
func (a *Account) Profile() string { return a.name }

// Identity describes who signs. It never holds a whole key ID.
func (a *Account) Identity() string { return a.current.Load().identity() }

// Origin says where the credentials came from.
func (a *Account) Origin() string { return a.current.Load().origin }

// OutranksProfile reports whether the aliyun CLI would sign with a profile, and so perhaps for another account.
func (a *Account) OutranksProfile() bool { return a.current.Load().outranksProfile }

// Region returns the profile's own region, or "".
func (a *Account) Region() string { return a.current.Load().Region }

// UsesVPCEndpoints reports whether the profile or the environment asks for the APIs' addresses inside a VPC.
func (a *Account) UsesVPCEndpoints() bool {
	return strings.EqualFold(a.current.Load().EndpointType, "vpc")
}

// Mend returns the step to take when the sign-in has expired.
func (a *Account) Mend() string { return a.current.Load().mend }

// Scrub removes from text every key and token that the account has read or handed out.
func (a *Account) Scrub(text string) string { return a.secrets.Scrub(text) }

func (a *Account) adopt(found *login) {
	for link := found; link != nil; link = link.source {
		a.secrets.Add(link.secrets()...)
	}
	a.current.Store(found)
}

func (a *Account) renew(ctx context.Context, rejected bool) (keysLease, error) {
	// Whatever fails, the next attempt starts from the files.
	issue := a.issue
	a.issue = nil

	found, err := a.reload()
	if err != nil {
		return keysLease{}, a.failure(err)
	}
	changed := !found.equal(a.current.Load())
	a.adopt(found)
	if issue == nil || rejected || changed {
		issue, err = newIssuer(found, &a.secrets)
		if err != nil {
			return keysLease{}, a.failure(err)
		}
	}
	lease, err := issue(ctx, rejected)
	if err != nil {
		return keysLease{}, a.failure(err)
	}
	a.issue = issue
	return lease, nil
}

func (a *Account) failure(err error) error {
	return a.secrets.Failure(a.Origin(), err, a.Mend())
}
