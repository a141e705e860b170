package signin

import "cmp"

// mode is the aliyun CLI's name for a way to sign in.
type mode string

const (
	modeKeys        mode = "AK"
	modeToken       mode = "StsToken"
	modeRole        mode = "RamRoleArn"
	modeChainedRole mode = "ChainableRamRoleArn"
	modeInstance    mode = "EcsRamRole"
	modeOIDC        mode = "OIDC"
	modeSSO         mode = "CloudSSO"
	modeOAuth       mode = "OAuth"
	modeExternal    mode = "External"
	modeURI         mode = "CredentialsURI"
)

// profile is an entry of the aliyun CLI's file. The environment and the INI file
// are translated into the same shape.
type profile struct {
	Name string `json:"name"`
	Mode mode   `json:"mode"`

	KeyID       string `json:"access_key_id"`
	KeySecret   string `json:"access_key_secret"`
	Token       string `json:"sts_token"`
	TokenExpiry int64  `json:"sts_expiration"`

	Role          string `json:"ram_role_arn"`
	SessionName   string `json:"ram_session_name"`
	Seconds       int    `json:"expired_seconds"`
	Policy        string `json:"policy"`
	ExternalID    string `json:"external_id"`
	STSRegion     string `json:"sts_region"`
	STSEndpoint   string `json:"sts_endpoint"`
	VPC           bool   `json:"enable_vpc"`
	SourceProfile string `json:"source_profile"`
	InstanceRole  string `json:"ram_role_name"`

	OIDCProvider  string `json:"oidc_provider_arn"`
	OIDCTokenFile string `json:"oidc_token_file"`
	OIDCToken     string `json:"oidc_token"`

	SSOAccount        string `json:"cloud_sso_account_id"`
	SSOToken          string `json:"access_token"`
	OAuthToken        string `json:"oauth_access_token"`
	OAuthRefreshToken string `json:"oauth_refresh_token"`

	Command string `json:"process_command"`
	URI     string `json:"credentials_uri"`

	Region       string `json:"region_id"`
	EndpointType string `json:"endpoint_type"`
}

// A login is a profile and where it was found, as the files stood at one moment.
type login struct {
	profile
	origin, mend string
	// cliPath is the CLI's file, for the modes in which the library reads it too.
	cliPath string
	// source signs the request for a chained role.
	source *login
	// outranksProfile is set on credentials from the environment where the aliyun CLI would use a profile instead.
	outranksProfile bool
	// fault is why this login cannot work, where reading it was enough to tell.
	fault string
}

func (l *login) equal(other *login) bool {
	if l == nil || other == nil {
		return l == other
	}
	return l.profile == other.profile && l.fault == other.fault && l.source.equal(other.source)
}

func (p profile) keys() Keys { return Keys{ID: p.KeyID, Secret: p.KeySecret, Token: p.Token} }

func (p profile) secrets() []string {
	return []string{p.KeyID, p.KeySecret, p.Token, p.OIDCToken, p.SSOToken, p.OAuthToken, p.OAuthRefreshToken, p.URI}
}

func (p profile) identity() string {
	switch p.Mode {
	case modeKeys:
		return "access key " + abbreviate(p.KeyID)
	case modeToken:
		return "temporary key " + abbreviate(p.KeyID)
	case modeRole, modeChainedRole, modeOIDC:
		return cmp.Or(p.Role, "a RAM role")
	case modeInstance:
		if p.InstanceRole == "" {
			return "this instance's RAM role"
		}
		return "instance role " + p.InstanceRole
	case modeSSO:
		return "a CloudSSO user of account " + p.SSOAccount
	case modeOAuth:
		return "an OAuth user"
	case modeExternal:
		return "keys from a command"
	case modeURI:
		return "keys from a credentials service"
	default:
		return "unknown"
	}
}

// abbreviate leaves enough of a key ID to find it in the console.
func abbreviate(id string) string {
	return "..." + id[len(id)-min(4, len(id)/3):]
}
