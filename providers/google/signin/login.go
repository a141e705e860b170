package signin

import (
	"context"
	"errors"
	"strings"

	"pooldeck/providers/internal/credential"
)

type tokenLease = credential.Lease[string]

// A login is one way to get tokens, as the files described it at one moment.
type login struct {
	identity, origin, mend string
	project, quotaProject  string
	fetch                  credential.Fetch[string]
}

func tokenLogin(token, origin, mend string) *login {
	return &login{
		identity: "the holder of an access token",
		origin:   origin,
		mend:     mend,
		fetch: func(context.Context, bool) (tokenLease, error) {
			return credential.Recheck(token), nil
		},
	}
}

// isToken keeps a stray file or message out of the Authorization header.
func isToken(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' })
}

// stepError is a failure that signing in again would not mend.
type stepError struct {
	error
	step string
}

func mendFor(err error, usual string) string {
	if special, ok := errors.AsType[stepError](err); ok {
		return special.step
	}
	return usual
}
