package signin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"cloud.google.com/go/compute/metadata"

	"pooldeck/providers/internal/credential"
)

// metadataTimeout is short because the service is either next door or absent.
const metadataTimeout = 3 * time.Second

// instanceLogin asks the metadata client directly. The auth library reaches it
// only through a probe whose first failure it remembers for good.
func instanceLogin() *login {
	return &login{
		identity: "this instance's service account",
		origin:   "Compute Engine instance metadata",
		mend:     "attach a service account with the cloud-platform scope to this instance",
		fetch: func(ctx context.Context, _ bool) (tokenLease, error) {
			body, err := readMetadata(ctx, "instance/service-accounts/default/token")
			if err != nil {
				return tokenLease{}, err
			}
			var answer struct {
				Token   string `json:"access_token"`
				Seconds int    `json:"expires_in"`
			}
			if json.Unmarshal([]byte(body), &answer) != nil {
				return tokenLease{}, errors.New("its answer holds no access token")
			}
			return credential.Until(answer.Token, time.Now().Add(time.Duration(answer.Seconds)*time.Second)), nil
		},
	}
}

func fetchInstanceProject(ctx context.Context, _ bool) (credential.Lease[string], error) {
	project, err := readMetadata(ctx, "project/project-id")
	if err != nil {
		return credential.Lease[string]{}, fmt.Errorf("cannot learn this instance's project: %w; name one with --project",
			err)
	}
	return credential.Until(strings.TrimSpace(project), time.Now().Add(24*time.Hour)), nil
}

func readMetadata(ctx context.Context, entry string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, metadataTimeout)
	defer cancel()
	// Not the shared client: a proxy would answer for its own machine.
	direct := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	body, err := metadata.NewWithOptions(&metadata.Options{Client: direct, Logger: silent}).GetWithContext(ctx, entry)
	if _, undefined := errors.AsType[metadata.NotDefinedError](err); undefined {
		return "", fmt.Errorf("the metadata service has no %s", entry)
	}
	if refusal, ok := errors.AsType[*metadata.Error](err); ok {
		return "", fmt.Errorf("the metadata service answered HTTP %d", refusal.Code)
	}
	if err != nil {
		return "", fmt.Errorf("%w: no metadata service answers, so this may not be a Compute Engine instance",
			credential.ErrUnreachable)
	}
	return body, nil
}
