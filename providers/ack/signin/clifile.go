package signin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pooldeck/providers/internal/credential"
)

const repairCLIFile = "repair it, or remove it and run `aliyun configure`"

// cliFile is the aliyun CLI's configuration. A missing file has no profiles.
type cliFile struct {
	Current  string    `json:"current"`
	Profiles []profile `json:"profiles"`
	path     string
}

func readCLIFile() (cliFile, error) {
	if strings.EqualFold(variable("CLI_PROFILE_DISABLED"), "true") {
		return cliFile{}, nil
	}
	return readCLIFileAt(cmp.Or(variable("CONFIG_FILE"), credential.InHome(".aliyun", "config.json")))
}

func readCLIFileAt(path string) (cliFile, error) {
	file := cliFile{path: path}
	_, err := credential.ReadJSON(path, &file)
	if err != nil && !credential.Absent(err) {
		return cliFile{}, err
	}
	return file, nil
}

func (f cliFile) names() []string {
	var names []string
	for _, entry := range f.Profiles {
		names = append(names, entry.Name)
	}
	return names
}

// login returns nil when there is no such profile.
func (f cliFile) login(name string) *login { return f.follow(name, nil) }

// follow resolves source profiles itself, since the library recurses for ever on a loop.
func (f cliFile) follow(name string, visited []string) *login {
	index := slices.IndexFunc(f.Profiles, func(entry profile) bool { return entry.Name == name })
	if index < 0 {
		return nil
	}
	found := &login{
		profile: f.Profiles[index],
		origin:  fmt.Sprintf("profile %s in %s", name, f.path),
		mend:    fmt.Sprintf("run `aliyun configure --profile %s`", name),
		cliPath: f.path,
	}
	found.Mode = cmp.Or(found.Mode, modeKeys)
	found.useEnvironmentEndpoints()

	switch found.Mode {
	case modeSSO, modeOAuth:
		found.mend = fmt.Sprintf("run `aliyun configure --profile %s --mode %s`", name, found.Mode)
	case modeExternal:
		found.mend = fmt.Sprintf("run the process_command of profile %s in a terminal, where it can prompt", name)
	case modeInstance:
		found.mend = attachInstanceRole
	case modeChainedRole:
		f.followSource(found, append(visited, name))
	default:
	}
	return found
}

func (f cliFile) followSource(role *login, visited []string) {
	if slices.Contains(visited, role.SourceProfile) {
		role.fault = "source_profile goes round in a loop"
		return
	}
	role.source = f.follow(role.SourceProfile, visited)
	if role.source == nil {
		role.fault = fmt.Sprintf("its source_profile %q does not exist", role.SourceProfile)
		return
	}
	// A role is assumed afresh each time; it is the source that expires.
	role.mend = role.source.mend
}

func (p profile) blank() bool { return cmp.Or(p.Mode, modeKeys) == modeKeys && p.keys() == Keys{} }
