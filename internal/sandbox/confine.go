package sandbox

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Marker is set in a confined environment, where pooldeck leaves out any cloud that has no sandbox.
const Marker = "POOLDECK_SANDBOX"

// Confine writes a configuration under folder, and returns the variables that confine pooldeck and gcloud to a sandbox.
func (s *Server) Confine(folder string) ([]string, error) {
	configuration := filepath.Join(folder, "config", "pooldeck", "config.yaml")
	text := "# The sandbox's configuration.\nkubernetes:\n  temporaryCredentials: true\n"
	if projects := s.Projects(); len(projects) > 1 {
		text += "sources:\n  google:\n    projects: [" + strings.Join(projects, ", ") + "]\n"
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(configuration), 0o700), os.WriteFile(configuration, []byte(text), 0o600)); err != nil {
		return nil, err
	}
	address, err := url.Parse(s.URL())
	if err != nil {
		return nil, err
	}
	return append(s.Env(),
		Marker+"=1", "POOLDECK_CONFIG="+configuration, "XDG_CONFIG_HOME="+filepath.Join(folder, "config"), "XDG_STATE_HOME="+filepath.Join(folder, "state"),
		"KUBECONFIG="+filepath.Join(folder, "kubeconfig"),
		"ALIBABA_CLOUD_CONFIG_FILE="+filepath.Join(folder, "aliyun.json"), "ALIBABA_CLOUD_CREDENTIALS_FILE="+filepath.Join(folder, "aliyun.ini"),
		"ALIBABA_CLOUD_ECS_METADATA_DISABLED=true", "CLOUDSDK_CONFIG="+filepath.Join(folder, "gcloud"), "CLOUDSDK_CORE_CHECK_GCE_METADATA=false",
		"CLOUDSDK_CORE_DISABLE_USAGE_REPORTING=true", "CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK=true",
		// A gcloud call to any other API ends at the sandbox too.
		"CLOUDSDK_PROXY_TYPE=http", "CLOUDSDK_PROXY_ADDRESS="+address.Hostname(), "CLOUDSDK_PROXY_PORT="+address.Port(),
	), nil
}
