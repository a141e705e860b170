package signin

import (
	"os"
	"strings"
)

// environmentLogin returns nil when the environment holds no credentials.
func environmentLogin() *login {
	if found := environmentKeys(); found != nil {
		return found
	}
	return environmentOIDC()
}

// Half a pair is reported, because falling through would sign as someone else.
func environmentKeys() *login {
	found := &login{
		profile: profile{
			Name:      defaultProfile,
			Mode:      modeKeys,
			KeyID:     variable("ACCESS_KEY_ID"),
			KeySecret: variable("ACCESS_KEY_SECRET"),
			Token:     variable("SECURITY_TOKEN"),
		},
		origin: "ALIBABA_CLOUD_ACCESS_KEY_ID",
		mend:   "set valid keys in ALIBABA_CLOUD_ACCESS_KEY_ID and ALIBABA_CLOUD_ACCESS_KEY_SECRET and restart pooldeck",
	}
	if found.KeyID == "" && found.KeySecret == "" {
		return nil
	}
	if found.Token != "" {
		found.Mode = modeToken
		found.mend = "set new temporary keys and ALIBABA_CLOUD_SECURITY_TOKEN and restart pooldeck"
	}
	return found
}

func environmentOIDC() *login {
	found := &login{
		profile: profile{
			Name:          defaultProfile,
			Mode:          modeOIDC,
			Role:          variable("ROLE_ARN"),
			SessionName:   variable("ROLE_SESSION_NAME"),
			OIDCProvider:  variable("OIDC_PROVIDER_ARN"),
			OIDCTokenFile: variable("OIDC_TOKEN_FILE"),
			OIDCToken:     variable("OIDC_TOKEN"),
		},
		origin: "ALIBABA_CLOUD_OIDC_TOKEN_FILE",
		mend:   "check the token file, ALIBABA_CLOUD_OIDC_PROVIDER_ARN and ALIBABA_CLOUD_ROLE_ARN",
	}
	if found.Role == "" || found.OIDCProvider == "" || found.OIDCTokenFile+found.OIDCToken == "" {
		return nil
	}
	if found.OIDCToken != "" {
		found.origin = "ALIBABA_CLOUD_OIDC_TOKEN"
		found.mend = "set a new ALIBABA_CLOUD_OIDC_TOKEN and restart pooldeck"
	}
	return found
}

const attachInstanceRole = "attach a RAM role to this instance and, behind a proxy, add 100.100.100.200 to NO_PROXY"

func instanceLogin() *login {
	return &login{
		profile: profile{Name: defaultProfile, Mode: modeInstance, InstanceRole: variable("ECS_METADATA")},
		origin:  "ECS instance metadata",
		mend:    attachInstanceRole,
	}
}

// Values are trimmed because an env file with CRLF endings leaves a carriage return.
func variable(name string) string {
	return strings.TrimSpace(os.Getenv("ALIBABA_CLOUD_" + name))
}
