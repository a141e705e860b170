package signin

import (
	"cmp"
	"fmt"
	"slices"

	"gopkg.in/ini.v1"

	"pooldeck/providers/internal/credential"
)

var iniModes = map[string]mode{
	"access_key":    modeKeys,
	"sts":           modeToken,
	"ram_role_arn":  modeRole,
	"ecs_ram_role":  modeInstance,
	"oidc_role_arn": modeOIDC,
}

// iniFile is the credentials file of Alibaba's SDKs. A missing file has no profiles.
type iniFile struct {
	path     string
	sections *ini.File
}

func readINIFile() (iniFile, error) {
	path := cmp.Or(variable("CREDENTIALS_FILE"), credential.InHome(".alibabacloud", "credentials"))
	sections, err := credential.ReadINI(path, ini.LoadOptions{})
	if credential.Absent(err) {
		return iniFile{}, nil
	}
	return iniFile{path: path, sections: sections}, err
}

func (f iniFile) names() []string {
	if f.sections == nil {
		return nil
	}
	return slices.DeleteFunc(f.sections.SectionStrings(), func(name string) bool { return name == ini.DefaultSection })
}

// login returns nil when there is no such profile.
func (f iniFile) login(name string) *login {
	if !slices.Contains(f.names(), name) {
		return nil
	}
	values := f.sections.Section(name).KeysHash()
	found := &login{
		profile: profile{
			Name:          name,
			Mode:          iniModes[values["type"]],
			KeyID:         values["access_key_id"],
			KeySecret:     values["access_key_secret"],
			Token:         values["security_token"],
			Role:          values["role_arn"],
			SessionName:   values["role_session_name"],
			Policy:        values["policy"],
			InstanceRole:  values["role_name"],
			OIDCProvider:  values["oidc_provider_arn"],
			OIDCTokenFile: values["oidc_token_file_path"],
		},
		origin: fmt.Sprintf("profile %s in %s", name, f.path),
		mend:   fmt.Sprintf("update [%s] in %s", name, f.path),
	}
	if found.Mode == "" {
		found.fault = "its type must be access_key, sts, ram_role_arn, ecs_ram_role or oidc_role_arn"
	}
	return found
}
