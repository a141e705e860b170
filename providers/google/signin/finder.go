package signin

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"pooldeck/providers/internal/credential"
)

const (
	applicationVariable = "GOOGLE_APPLICATION_CREDENTIALS"
	applicationFileName = "application_default_credentials.json"
	// longestPath is PATH_MAX on macOS. A key file in base64 is about three times as long.
	longestPath = 1024
)

// LookedFor lists the places that Discover tries, in order.
func LookedFor() []string {
	return []string{
		"CLOUDSDK_AUTH_ACCESS_TOKEN",
		"gcloud's token file or credential file",
		applicationVariable,
		"a `gcloud auth login`",
		"application default credentials",
	}
}

// finder decides which login applies. The library's own search is not used
// because it ends by probing the metadata service.
type finder struct {
	Options
	secrets *credential.Secrets
}

// locate returns nil, nil when nothing is configured.
func (f finder) locate() (*login, error) {
	// An unreadable configuration may ask for impersonation, so it is not skipped.
	config, err := activeConfiguration()
	if err != nil {
		return nil, fmt.Errorf("%w; repair it or run `gcloud init`", err)
	}
	found, err := f.firstLogin(config, cmp.Or(f.Impersonate, config.get("auth", "impersonate_service_account")))
	if found == nil {
		return nil, err
	}
	found.project = cmp.Or(config.get("core", "project"), os.Getenv("GOOGLE_CLOUD_PROJECT"), found.project)
	found.quotaProject = cmp.Or(os.Getenv("GOOGLE_CLOUD_QUOTA_PROJECT"), config.quotaProject(), found.quotaProject)
	return found, nil
}

// firstLogin tries explicit settings, then gcloud's login, so that pooldeck sees
// what gcloud sees, and only then the credentials meant for applications.
func (f finder) firstLogin(config configuration, impersonate string) (*login, error) {
	found, err := f.explicitLogin(config)
	if found != nil || err != nil {
		return f.impersonating(found, impersonate), err
	}

	hasAccount := config.get("core", "account") != ""
	if _, err := exec.LookPath("gcloud"); hasAccount && err == nil {
		return f.gcloudLogin(config, impersonate), nil
	}
	found, err = f.applicationDefaultLogin()
	switch {
	case found != nil || err != nil:
		return f.impersonating(found, impersonate), err
	case f.InstanceCredentials:
		return f.impersonating(instanceLogin(), impersonate), nil
	case hasAccount:
		// Its error will say that gcloud is missing.
		return f.gcloudLogin(config, impersonate), nil
	}
	return nil, nil
}

func (f finder) explicitLogin(config configuration) (*login, error) {
	if token := strings.TrimSpace(os.Getenv("CLOUDSDK_AUTH_ACCESS_TOKEN")); token != "" {
		f.secrets.Add(token)
		return tokenLogin(token, "CLOUDSDK_AUTH_ACCESS_TOKEN",
			"set CLOUDSDK_AUTH_ACCESS_TOKEN from `gcloud auth print-access-token` and restart pooldeck"), nil
	}
	if path := config.get("auth", "access_token_file"); path != "" {
		return f.tokenFileLogin(path)
	}
	if path := config.get("auth", "credential_file_override"); path != "" {
		return f.namedFileLogin("auth/credential_file_override", path)
	}
	if path := os.Getenv(applicationVariable); path != "" {
		return f.namedFileLogin(applicationVariable, path)
	}
	return nil, nil
}

func (f finder) tokenFileLogin(path string) (*login, error) {
	mend := "write a new access token to " + path
	content, err := credential.ReadFile(path)
	if err != nil {
		return nil, f.secrets.Failure("auth/access_token_file", err, mend)
	}
	token := strings.TrimSpace(string(content))
	f.secrets.Add(token)
	return tokenLogin(token, path+" (auth/access_token_file)", mend), nil
}

func (f finder) namedFileLogin(setting, path string) (*login, error) {
	// CI systems invite this mistake, and an error about the "path" would print the key.
	if strings.ContainsAny(path, "{\n") || len(path) > longestPath {
		return nil, fmt.Errorf("%s must be the path of a credentials file, not its content", setting)
	}
	found, err := f.fileLogin(path, setting, "put new credentials in "+path)
	if err != nil {
		return nil, f.secrets.Failure(setting, err, "replace the file or unset "+setting)
	}
	return found, nil
}

func (f finder) applicationDefaultLogin() (*login, error) {
	const origin, mend = "application default credentials", "run `gcloud auth application-default login`"
	directory := configDirectory()
	if directory == "" {
		return nil, nil
	}
	found, err := f.fileLogin(filepath.Join(directory, applicationFileName), origin, mend)
	if err != nil && !credential.Absent(err) {
		return nil, f.secrets.Failure(origin, err, mend)
	}
	return found, nil
}
