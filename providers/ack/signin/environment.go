package signin

import (
	"cmp"
	"fmt"
	"os"
	"strings"
)

// prefixes are the spellings of the variables that the aliyun CLI reads, the one that counts first.
var prefixes = []string{"ALIBABA_CLOUD_", "ALIBABACLOUD_", "ALICLOUD_"}

// environmentLogin returns nil when the environment holds no credentials.
func environmentLogin() *login {
	found := cmp.Or(environmentKeys(), environmentOIDC())
	if found == nil {
		return nil
	}
	found.useEnvironmentEndpoints()
	// The CLI prefers its profile to the environment. A file that it cannot read gives it none.
	cli, _ := readCLIFile()
	passedOver := cli.login(cmp.Or(cliVariable("PROFILE"), cli.Current, defaultProfile))
	if passedOver == nil || passedOver.blank() {
		return found
	}
	isSameKey := found.KeyID != "" && passedOver.KeyID == found.KeyID && passedOver.Mode == found.Mode
	if !isSameKey {
		found.outranksProfile = true
		found.origin += fmt.Sprintf(", not profile %s (%s), which the aliyun CLI uses and which may be another account",
			passedOver.Name, passedOver.identity())
	}
	return found
}

// useEnvironmentEndpoints fills in what the profile does not say of where to call.
func (p *profile) useEnvironmentEndpoints() {
	p.Region = cmp.Or(p.Region, cliVariable("REGION_ID"))
	p.EndpointType = cmp.Or(p.EndpointType, cliVariable("ENDPOINT_TYPE"))
}

// environmentKeys takes a key, its secret and its token in one spelling, since another may hold someone else's.
func environmentKeys() *login {
	for _, prefix := range prefixes {
		if found := keysUnder(prefix); found != nil {
			return found
		}
	}
	return nil
}

// Half a pair is reported, because falling through would sign as someone else.
func keysUnder(prefix string) *login {
	id, secret, token := prefix+"ACCESS_KEY_ID", prefix+"ACCESS_KEY_SECRET", prefix+"SECURITY_TOKEN"
	found := &login{
		profile: profile{
			Name:      defaultProfile,
			Mode:      modeKeys,
			KeyID:     getenv(id),
			KeySecret: getenv(secret),
			Token:     getenv(token),
		},
		origin: id,
		mend:   "set valid keys in " + id + " and " + secret + " and restart pooldeck",
	}
	if found.KeyID == "" && found.KeySecret == "" {
		return nil
	}
	if found.Token != "" {
		found.Mode = modeToken
		found.mend = "set new temporary keys and " + token + " and restart pooldeck"
	}
	return found
}

func environmentOIDC() *login {
	found := &login{
		profile: profile{
			Name:          defaultProfile,
			Mode:          modeOIDC,
			Role:          cliVariable("ROLE_ARN"),
			SessionName:   variable("ROLE_SESSION_NAME"),
			OIDCProvider:  cliVariable("OIDC_PROVIDER_ARN"),
			OIDCTokenFile: cliVariable("OIDC_TOKEN_FILE"),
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
	found := &login{
		profile: profile{Name: defaultProfile, Mode: modeInstance, InstanceRole: variable("ECS_METADATA")},
		origin:  "ECS instance metadata",
		mend:    attachInstanceRole,
	}
	found.useEnvironmentEndpoints()
	return found
}

// Values are trimmed because an env file with CRLF endings leaves a carriage return.
func getenv(name string) string { return strings.TrimSpace(os.Getenv(name)) }

func variable(name string) string { return getenv(prefixes[0] + name) }

// cliVariable reads a variable that has several spellings.
func cliVariable(name string) string {
	for _, prefix := range prefixes {
		if value := getenv(prefix + name); value != "" {
			return value
		}
	}
	return ""
}
