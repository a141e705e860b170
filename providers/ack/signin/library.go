package signin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/aliyun/credentials-go/credentials/providers"

	"pooldeck/providers/internal/credential"
)

var (
	refusalCode    = regexp.MustCompile(`"(?:Code|ErrorCode|error)":\s*"([A-Za-z._]{1,60})"`)
	refusalStatus  = regexp.MustCompile(`status code: (\d{3})$`)
	passingTrouble = regexp.MustCompile(`^(?:Throttling|ServiceUnavailable|InternalError)`)
)

// libraryIssuer takes the results of one of the library's builders, whose errors
// are fixed sentences. The provider hides the expiry but renews three minutes
// ahead of it, so it is asked often. It takes no context and has its own timeouts.
func libraryIssuer(provider providers.CredentialsProvider, err error) (issuer, error) {
	if err != nil {
		return nil, err
	}
	return func(context.Context, bool) (keysLease, error) {
		issued, err := provider.GetCredentials()
		if err != nil {
			return keysLease{}, restate(err)
		}
		return credential.Recheck(Keys{ID: issued.AccessKeyId, Secret: issued.AccessKeySecret, Token: issued.SecurityToken}), nil
	}, nil
}

func cliProvider(path, name string) (providers.CredentialsProvider, error) {
	return providers.NewCLIProfileCredentialsProviderBuilder().WithProfileFile(path).WithProfileName(name).Build()
}

// sourceError is the failure, already fit to print, of a chained role's source.
type sourceError struct {
	profile string
	cause   error
}

func (e sourceError) Error() string { return fmt.Sprintf("source profile %s: %v", e.profile, e.cause) }
func (e sourceError) Unwrap() error { return e.cause }

// restate keeps only the code of a library error, whose text can hold a signed
// URL, a response with keys in it, or the whole configuration file.
func restate(err error) error {
	if source, ok := errors.AsType[sourceError](err); ok {
		return source
	}
	if unreachable := credential.Unreachable(err); unreachable != nil {
		return unreachable
	}
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return unreadable
	}
	text := err.Error()
	code, status := refusalCode.FindStringSubmatch(text), refusalStatus.FindStringSubmatch(text)
	switch {
	case strings.HasPrefix(text, "unmarshal aliyun cli config"):
		return errors.New("this mode needs the file to be plain JSON, without a byte order mark")
	case strings.Contains(text, "access token is empty or expired"):
		return errors.New("the CloudSSO login has expired")
	case code != nil && passingTrouble.MatchString(code[1]):
		return fmt.Errorf("%w: it answered %s; try again shortly", credential.ErrUnreachable, code[1])
	case code != nil:
		return fmt.Errorf("the sign-in was refused (%s)", code[1])
	case status != nil:
		return fmt.Errorf("the sign-in was refused (HTTP %s)", status[1])
	}
	return errors.New("the profile is incomplete, or the sign-in service gave no keys")
}
