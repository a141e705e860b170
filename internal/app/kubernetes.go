package app

import (
	"pooldeck/internal/inventory"
	"pooldeck/providers/kube"
)

// kubernetes says how clusters are reached. The demo reads no kubeconfig, and its clouds issue what it needs.
func (a *App) kubernetes() inventory.Kubernetes {
	configured := a.Config.Kubernetes
	settings := inventory.Kubernetes{Log: a.Log}
	switch {
	case a.Hub.Offline:
		settings.Off = "pools opened with --from have no cluster to read"
	case a.options.NoKubernetes:
		settings.Off = "pooldeck was started with --no-kubernetes"
	case !configured.Enabled:
		settings.Off = "the configuration has kubernetes.enabled: false"
	case a.options.Demo:
		settings.TemporaryCredentials = true
	default:
		settings.Files = kube.FindFiles(a.options.Kubeconfig)
		settings.TemporaryCredentials = configured.TemporaryCredentials
		for _, named := range configured.Contexts {
			settings.Contexts = append(settings.Contexts, inventory.NamedContext(named))
		}
	}
	return settings
}
