package signin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"regexp"
	"time"

	"cloud.google.com/go/auth"

	"pooldeck/providers/internal/credential"
)

const exchangeTimeout = 20 * time.Second

var (
	scopes = []string{"https://www.googleapis.com/auth/cloud-platform"}
	// Given no logger, the library obeys GOOGLE_SDK_GO_LOGGING_LEVEL and prints tokens.
	silent = slog.New(slog.DiscardHandler)

	errIncomplete = errors.New("the credentials are incomplete or damaged")

	refusalCode   = regexp.MustCompile(`(?:^auth: |"(?:error|status)":\s*)"([A-Za-z_]{1,40})"`)
	refusalStatus = regexp.MustCompile(`(?:status code|cannot fetch token:) (\d{3})\b`)
)

// exchange asks the library for one token.
func exchange(ctx context.Context, tokens auth.TokenProvider) (tokenLease, error) {
	ctx, cancel := context.WithTimeout(ctx, exchangeTimeout)
	defer cancel()
	token, err := tokens.Token(ctx)
	if err != nil {
		return tokenLease{}, restate(err)
	}
	if token.Expiry.IsZero() {
		return credential.Until(token.Value, time.Now().Add(gcloudGuarantee)), nil
	}
	return credential.Until(token.Value, token.Expiry), nil
}

// restate keeps only the codes of a library error, whose text can quote a
// response body or a piece of a key.
func restate(err error) error {
	if unreachable := credential.Unreachable(err); unreachable != nil {
		return unreachable
	}
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return unreadable
	}
	status := firstGroup(refusalStatus, err)
	code := firstGroup(refusalCode, err)
	switch {
	case status >= "500" || status == "429":
		return fmt.Errorf("%w: it answered HTTP %s; try again shortly", credential.ErrUnreachable, status)
	case code != "":
		return fmt.Errorf("the sign-in was refused (%s)", code)
	case status != "":
		return fmt.Errorf("the sign-in was refused (HTTP %s)", status)
	}
	return errIncomplete
}

func firstGroup(pattern *regexp.Regexp, err error) string {
	if match := pattern.FindStringSubmatch(err.Error()); match != nil {
		return match[1]
	}
	return ""
}
