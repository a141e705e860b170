package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/aliyun/credentials-go/credentials/providers"

	"pooldeck/providers/internal/credential"
)

// sessionName is how an assumed role appears in ActionTrail unless the profile says otherwise.
const sessionName = "pooldeck"

// An issuer produces the keys of one login. It is not safe for concurrent use.
type issuer = credential.Fetch[Keys]

// newIssuer returns an issuer that notes in secrets all the keys that pass through it.
func newIssuer(l *login, secrets *credential.Secrets) (issuer, error) {
	issue, err := issuerForMode(l, secrets)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, rejected bool) (keysLease, error) {
		lease, err := issue(ctx, rejected)
		keys := lease.Value
		secrets.Add(keys.ID, keys.Secret, keys.Token)
		if err == nil && (keys.ID == "" || keys.Secret == "") {
			err = errIncompleteKeys
		}
		return lease, err
	}, nil
}

var errIncompleteKeys = errors.New("the access key ID or its secret is missing")

func issuerForMode(l *login, secrets *credential.Secrets) (issuer, error) {
	if l.fault != "" {
		return nil, errors.New(l.fault)
	}
	switch l.Mode {
	case modeKeys:
		// A profile that once had another mode may still hold that mode's token.
		return fixedIssuer(Keys{ID: l.KeyID, Secret: l.KeySecret}), nil
	case modeToken:
		if l.Token == "" {
			return nil, errors.New("the security token is missing")
		}
		return fixedIssuer(l.keys()), nil
	case modeRole:
		if l.KeyID == "" || l.KeySecret == "" {
			return nil, errIncompleteKeys
		}
		return roleIssuer(l.profile, fixedIssuer(l.keys()))
	case modeChainedRole:
		source, err := newIssuer(l.source, secrets)
		if err != nil {
			return nil, sourceError{l.SourceProfile, err}
		}
		return roleIssuer(l.profile, source)
	case modeOIDC:
		return oidcIssuer(l.profile, secrets)
	case modeInstance:
		return instanceIssuer(l.profile)
	case modeURI:
		if l.URI == "" {
			return nil, errors.New("credentials_uri is missing")
		}
		return libraryIssuer(providers.NewURLCredentialsProviderBuilder().WithUrl(l.URI).Build())
	case modeSSO:
		return libraryIssuer(cliProvider(l.cliPath, l.Name))
	case modeOAuth:
		return oauthIssuer(l.cliPath, l.Name), nil
	case modeExternal:
		return externalIssuer(l.Command)
	default:
		return nil, fmt.Errorf("mode %.30s is not supported by Alibaba's credentials library", l.Mode)
	}
}

// The library's static providers are avoided: they fill a missing half of a key
// from the environment.
func fixedIssuer(keys Keys) issuer {
	return func(context.Context, bool) (keysLease, error) { return credential.Recheck(keys), nil }
}

func roleIssuer(p profile, source issuer) (issuer, error) {
	signer := new(roleSigner)
	assume, err := libraryIssuer(providers.NewRAMRoleARNCredentialsProviderBuilder().
		WithCredentialsProvider(signer).
		WithRoleArn(p.Role).
		WithRoleSessionName(cmp.Or(p.SessionName, variable("ROLE_SESSION_NAME"), sessionName)).
		WithDurationSeconds(p.Seconds).
		WithPolicy(p.Policy).
		WithExternalId(p.ExternalID).
		WithStsEndpoint(p.STSEndpoint).
		WithStsRegionId(p.STSRegion).
		WithEnableVpc(p.VPC).
		Build())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, rejected bool) (keysLease, error) {
		signer.keys = func() (Keys, error) {
			lease, err := source(ctx, rejected)
			if err != nil {
				return Keys{}, sourceError{p.SourceProfile, err}
			}
			return lease.Value, nil
		}
		return assume(ctx, rejected)
	}, nil
}

// roleSigner lends the library the keys that sign a request for a role. It asks
// for them only when the role's own keys are running out.
type roleSigner struct {
	keys func() (Keys, error)
}

func (s *roleSigner) GetProviderName() string { return sessionName }

func (s *roleSigner) GetCredentials() (*providers.Credentials, error) {
	keys, err := s.keys()
	return &providers.Credentials{
		AccessKeyId:     keys.ID,
		AccessKeySecret: keys.Secret,
		SecurityToken:   keys.Token,
		ProviderName:    s.GetProviderName(),
	}, err
}

func oidcIssuer(p profile, secrets *credential.Secrets) (issuer, error) {
	assume, err := libraryIssuer(providers.NewOIDCCredentialsProviderBuilder().
		WithOIDCProviderARN(p.OIDCProvider).
		WithOIDCTokenFilePath(p.OIDCTokenFile).
		WithOIDCToken(p.OIDCToken).
		WithRoleArn(p.Role).
		WithRoleSessionName(cmp.Or(p.SessionName, sessionName)).
		WithDurationSeconds(p.Seconds).
		WithPolicy(p.Policy).
		WithSTSEndpoint(p.STSEndpoint).
		WithStsRegionId(p.STSRegion).
		WithEnableVpc(p.VPC).
		Build())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, rejected bool) (keysLease, error) {
		// The library reads the rotating token itself, and reports a missing file.
		if token, err := credential.ReadFile(p.OIDCTokenFile); err == nil {
			secrets.Add(string(token))
		}
		return assume(ctx, rejected)
	}, nil
}

func instanceIssuer(p profile) (issuer, error) {
	ask, err := libraryIssuer(providers.NewECSRAMRoleCredentialsProviderBuilder().WithRoleName(p.InstanceRole).Build())
	if err != nil {
		return nil, errors.New("ALIBABA_CLOUD_ECS_METADATA_DISABLED forbids instance metadata")
	}
	return func(ctx context.Context, rejected bool) (keysLease, error) {
		lease, err := ask(ctx, rejected)
		if err != nil {
			return keysLease{}, errors.New("the metadata service gave no keys, so this may not be an ECS instance with a role")
		}
		return lease, nil
	}, nil
}
