package signin

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"gopkg.in/ini.v1"

	"pooldeck/providers/internal/credential"
)

// Property returns a gcloud property: CLOUDSDK_<SECTION>_<NAME>, else its value
// in the active configuration, else "".
func Property(section, name string) string {
	// Discover reports a broken file; the variables apply regardless.
	config, _ := activeConfiguration()
	return config.get(section, name)
}

// configuration is one of gcloud's named sets of properties.
type configuration struct {
	name string
	file *ini.File // nil when there is none
}

// pythonINI reads a file as gcloud's parser, Python's configparser, does.
var pythonINI = ini.LoadOptions{
	InsensitiveKeys:            true,
	IgnoreInlineComment:        true,
	IgnoreContinuation:         true,
	AllowPythonMultilineValues: true,
}

func configDirectory() string {
	return cmp.Or(os.Getenv("CLOUDSDK_CONFIG"), credential.InHome(".config", "gcloud"))
}

func activeConfiguration() (configuration, error) {
	directory := configDirectory()
	if directory == "" {
		return configuration{name: "default"}, nil
	}
	name := os.Getenv("CLOUDSDK_ACTIVE_CONFIG_NAME")
	if name == "" {
		content, err := credential.ReadFile(filepath.Join(directory, "active_config"))
		if err != nil && !credential.Absent(err) {
			return configuration{}, err
		}
		name = cmp.Or(strings.TrimSpace(string(content)), "default")
	}
	file, err := credential.ReadINI(filepath.Join(directory, "configurations", "config_"+name), pythonINI)
	if err != nil && !credential.Absent(err) {
		return configuration{}, err
	}
	return configuration{name: name, file: file}, nil
}

// As in gcloud, a variable that is set but empty hides the file's value.
func (c configuration) get(section, name string) string {
	if value, set := os.LookupEnv(strings.ToUpper("CLOUDSDK_" + section + "_" + name)); set {
		return strings.TrimSpace(value)
	}
	if c.file == nil {
		return ""
	}
	return c.file.Section(section).Key(name).Value()
}

// quotaProject reads billing/quota_project, which holds a project or a mode.
func (c configuration) quotaProject() string {
	switch value := c.get("billing", "quota_project"); value {
	case "CURRENT_PROJECT":
		return c.get("core", "project")
	case "LEGACY", "CURRENT_PROJECT_WITH_FALLBACK":
		return ""
	default:
		return value
	}
}
