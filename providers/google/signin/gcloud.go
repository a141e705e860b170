package signin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"pooldeck/providers/internal/credential"
)

// gcloudGuarantee is the life that gcloud is asked to leave in a token.
const gcloudGuarantee = 5 * time.Minute

var (
	gcloudComplaint = regexp.MustCompile(`(?m)^ERROR: (?:\(gcloud[\w.-]*\) )?(.+)`)
	// gcloud keeps secrets that we never read, so they are known only by shape.
	googleSecret = regexp.MustCompile(`(?:ya29\.|1//|GOCSPX-|eyJ|-----BEGIN)\S*|[\w+/=-]{48,}`)
)

// gcloudLogin leaves impersonation to gcloud, which would otherwise apply its
// own property beneath ours.
func (f finder) gcloudLogin(config configuration, impersonate string) *login {
	env := []string{
		"CLOUDSDK_CORE_DISABLE_PROMPTS=1",
		"CLOUDSDK_CORE_LOG_HTTP=false",
		"CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK=true",
	}
	if !f.InstanceCredentials {
		env = append(env, "CLOUDSDK_CORE_CHECK_GCE_METADATA=false")
	}
	found := &login{
		identity: config.get("core", "account"),
		origin:   fmt.Sprintf("gcloud's login (configuration %s)", config.name),
		mend:     "run `gcloud auth login`",
	}
	if chain := splitChain(impersonate); len(chain) > 0 {
		env = append(env, "CLOUDSDK_AUTH_IMPERSONATE_SERVICE_ACCOUNT="+strings.Join(chain, ","))
		found.actAs(chain)
	}
	found.fetch = func(ctx context.Context, rejected bool) (tokenLease, error) {
		return askGcloud(ctx, env, rejected)
	}
	return found
}

func askGcloud(ctx context.Context, env []string, rejected bool) (tokenLease, error) {
	if _, err := exec.LookPath("gcloud"); err != nil {
		return tokenLease{}, stepError{errors.New("`gcloud` is not on the PATH"), "add it, or set " + applicationVariable}
	}
	freshness := fmt.Sprintf("--min-expiry=%.0fm", gcloudGuarantee.Minutes())
	if rejected {
		freshness = "--force-auth-refresh"
	}
	output, err := credential.Run(ctx, []string{"gcloud", "config", "config-helper", "--format=json", freshness}, env...)
	if err != nil {
		if complaint := gcloudComplaint.FindSubmatch(output.Stderr); complaint != nil {
			err = fmt.Errorf("%w: %s", err, googleSecret.ReplaceAll(complaint[1], []byte("[redacted]")))
		}
		return tokenLease{}, err
	}

	var answer struct {
		Credential struct {
			Token  string `json:"access_token"`
			Expiry string `json:"token_expiry"`
		} `json:"credential"`
	}
	if json.Unmarshal(output.Stdout, &answer) != nil || answer.Credential.Token == "" {
		return tokenLease{}, errors.New("`gcloud config config-helper` printed no access token")
	}
	expiry, err := time.Parse(time.RFC3339, answer.Credential.Expiry)
	if err != nil {
		expiry = time.Now().Add(gcloudGuarantee)
	}
	return credential.Until(answer.Credential.Token, expiry), nil
}
