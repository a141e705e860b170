package credential

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode"
)

// ErrUnreachable marks a sign-in that failed for want of a connection or a
// working service. Signing in again would not mend it.
var ErrUnreachable = errors.New("cannot reach the sign-in service")

const longestMessage = 600

// Unreachable restates a failed HTTP call without its URL, which may be signed.
// It returns nil for any other error.
func Unreachable(err error) error {
	call, ok := errors.AsType[*url.Error](err)
	if !ok {
		return nil
	}
	address, err := url.Parse(call.URL)
	if err != nil || address.Host == "" {
		return errors.New("the address of the sign-in service is not a valid URL")
	}
	step := "check the network and HTTPS_PROXY"
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](call); untrusted {
		step = "if its authority is your own, name the certificate in SSL_CERT_FILE"
	}
	return fmt.Errorf("%w at %s: %w; %s", ErrUnreachable, address.Host, call.Err, step)
}

// Failure makes err fit to print: one line, free of secrets, that says whose
// sign-in failed and ends with the next step.
func (s *Secrets) Failure(origin string, err error, mend string) error {
	cause := s.Scrub(err.Error())
	cause = strings.Join(strings.FieldsFunc(cause, func(r rune) bool { return !unicode.IsPrint(r) || r == ' ' }), " ")
	if letters := []rune(cause); len(letters) > longestMessage {
		cause = string(letters[:longestMessage]) + "..."
	}
	message := origin + ": " + strings.TrimRight(cause, ":")
	if errors.Is(err, ErrUnreachable) {
		return unreachableError(message)
	}
	return fmt.Errorf("%s; %s", message, mend)
}

// unreachableError keeps the kind of a failure and lets go of its unscrubbed cause.
type unreachableError string

func (e unreachableError) Error() string { return string(e) }
func (unreachableError) Unwrap() error   { return ErrUnreachable }
