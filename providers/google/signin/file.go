package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"

	"cloud.google.com/go/auth/credentials"

	"pooldeck/providers/internal/credential"
)

// credentialsFile is the part of a credentials file that we read ourselves, to
// describe it and to learn its secrets. The library reads the rest.
type credentialsFile struct {
	Type             credentials.CredType `json:"type"`
	Account          string               `json:"account"`
	ClientEmail      string               `json:"client_email"`
	ImpersonationURL string               `json:"service_account_impersonation_url"`
	TokenURL         string               `json:"token_uri"`
	Project          string               `json:"project_id"`
	QuotaProject     string               `json:"quota_project_id"`
	ClientSecret     string               `json:"client_secret"`
	RefreshToken     string               `json:"refresh_token"`
	PrivateKey       string               `json:"private_key"`
	Source           *credentialsFile     `json:"source_credentials"`
	Subject          struct {
		URL        string    `json:"url"`
		Executable *struct{} `json:"executable"`
	} `json:"credential_source"`
}

var fileTypes = []credentials.CredType{
	credentials.AuthorizedUser,
	credentials.ServiceAccount,
	credentials.ImpersonatedServiceAccount,
	credentials.ExternalAccount,
	credentials.ExternalAccountAuthorizedUser,
}

func (f finder) fileLogin(filePath, setting, mend string) (*login, error) {
	var file credentialsFile
	content, err := credential.ReadJSON(filePath, &file)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(fileTypes, file.Type) {
		return nil, fmt.Errorf(`%s has no "type" of credentials that Google Cloud accepts`, filePath)
	}
	// The library ignores token_uri in a user's credentials unless it is told.
	var tokenURL string
	for layer := &file; layer != nil; layer = layer.Source {
		f.secrets.Add(layer.ClientSecret, layer.RefreshToken, layer.PrivateKey)
		tokenURL = layer.TokenURL
	}
	return &login{
		identity:     file.identity(),
		origin:       fmt.Sprintf("%s (%s)", filePath, setting),
		mend:         mend,
		project:      file.Project,
		quotaProject: file.QuotaProject,
		fetch: func(ctx context.Context, _ bool) (tokenLease, error) {
			if err := f.permit(&file); err != nil {
				return tokenLease{}, err
			}
			tokens, err := credentials.NewCredentialsFromJSON(file.Type, content, &credentials.DetectOptions{
				Scopes:   scopes,
				TokenURL: tokenURL,
				Client:   f.Client,
				Logger:   silent,
			})
			if err != nil {
				return tokenLease{}, errIncomplete
			}
			return exchange(ctx, tokens)
		},
	}, nil
}

func (c *credentialsFile) identity() string {
	if target, ok := strings.CutSuffix(path.Base(c.ImpersonationURL), ":generateAccessToken"); ok {
		return target
	}
	description := "a federated identity"
	if c.Type == credentials.AuthorizedUser {
		description = "a Google user"
	}
	return cmp.Or(c.ClientEmail, c.Account, description)
}

// permit refuses the federated credentials that would make the library do what
// pooldeck promises not to.
func (f finder) permit(file *credentialsFile) error {
	for layer := file; layer != nil; layer = layer.Source {
		if layer.Subject.Executable != nil {
			return stepError{
				errors.New("it names a command, which could prompt on this terminal"),
				"run `gcloud auth login --cred-file=FILE` with it and use gcloud's login instead",
			}
		}
		if !f.InstanceCredentials && isMetadataURL(layer.Subject.URL) {
			return stepError{errors.New("it reads instance metadata"), "allow that with --instance-credentials"}
		}
	}
	return nil
}

func isMetadataURL(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	host := parsed.Hostname()
	ip, _ := netip.ParseAddr(host)
	metadataHosts := []string{"metadata.google.internal", "100.100.100.200", "fd00:ec2::254"}
	return ip.IsLinkLocalUnicast() || slices.Contains(metadataHosts, host)
}
