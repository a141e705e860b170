package kube

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"pooldeck/providers/internal/credential"
)

// largestKubeconfig is room for some thousands of clusters with their certificates.
const largestKubeconfig = 32 << 20

// Files are the kubeconfig files to look in.
type Files struct {
	Paths []string
	// Required is set for a file that the operator named, whose absence is worth saying.
	Required bool
}

// FindFiles takes the flag's file, else those of KUBECONFIG, else the one in the home directory.
func FindFiles(flag string) Files {
	if flag != "" {
		return Files{Paths: []string{flag}, Required: true}
	}
	if list := os.Getenv(clientcmd.RecommendedConfigPathEnvVar); list != "" {
		return Files{Paths: filepath.SplitList(list)}
	}
	return Files{Paths: []string{credential.InHome(clientcmd.RecommendedHomeDir, clientcmd.RecommendedFileName)}}
}

// kubeContext is one context of a kubeconfig, with the cluster and user that it names there.
type kubeContext struct {
	name    string
	cluster *clientcmdapi.Cluster
	user    *clientcmdapi.AuthInfo
	// file holds all three. It is "" for a context that only several files together complete.
	file string
}

// contexts lists each file's own contexts, and then those that only the files together complete.
// Files from one vendor often share their cluster and user names, so that merged as kubectl merges them,
// a later file's context leads to the first file's server. The error is for files that could not be read.
func (f Files) contexts() ([]kubeContext, error) {
	var all []kubeContext
	var failures []error
	merged := clientcmdapi.NewConfig()
	for _, path := range f.Paths {
		config, err := loadFile(path)
		switch {
		case credential.Absent(err) && !f.Required:
		case err != nil:
			failures = append(failures, err)
		default:
			all = append(all, contextsOf(config, path)...)
			addMissing(merged.Clusters, config.Clusters)
			addMissing(merged.AuthInfos, config.AuthInfos)
			addMissing(merged.Contexts, config.Contexts)
		}
	}
	for _, context := range contextsOf(merged, "") {
		isListed := slices.ContainsFunc(all, func(listed kubeContext) bool { return listed.name == context.name })
		if !isListed {
			all = append(all, context)
		}
	}
	return all, errors.Join(failures...)
}

func addMissing[V any](to, from map[string]V) {
	for name, value := range from {
		if _, taken := to[name]; !taken {
			to[name] = value
		}
	}
}

// contextsOf leaves out a context whose cluster or user the configuration lacks.
func contextsOf(config *clientcmdapi.Config, file string) []kubeContext {
	var complete []kubeContext
	for _, name := range slices.Sorted(maps.Keys(config.Contexts)) {
		context := config.Contexts[name]
		cluster, user := config.Clusters[context.Cluster], config.AuthInfos[context.AuthInfo]
		if context.AuthInfo == "" {
			user = clientcmdapi.NewAuthInfo() // as for `kubectl proxy`
		}
		if cluster != nil && user != nil {
			complete = append(complete, kubeContext{name, cluster, user, file})
		}
	}
	return complete
}

// loadFile reads one file, and changes none. The parser's own errors can quote a credential, so they are dropped.
func loadFile(path string) (*clientcmdapi.Config, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	if info.Size() > largestKubeconfig || info.Mode()&os.ModeDevice != 0 && path != os.DevNull {
		return nil, fmt.Errorf("%s is not a kubeconfig of at most %d MiB; name another with --kubeconfig", path, largestKubeconfig>>20)
	}
	config, err := clientcmd.LoadFromFile(path)
	if err == nil {
		err = clientcmd.ResolveLocalPaths(config)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a kubeconfig that can be read; `kubectl config view` will say why", path)
	}
	return config, nil
}

// issuedContext takes from a kubeconfig that a cloud has issued only its server and its credential,
// so that it can run no command and read no file.
func issuedContext(content []byte) (kubeContext, error) {
	config, err := clientcmd.Load(content)
	if err != nil || len(contextsOf(config, "")) == 0 {
		return kubeContext{}, errors.New("the kubeconfig that the cloud issued cannot be read")
	}
	issued := contextsOf(config, "")[0]
	cluster := &clientcmdapi.Cluster{Server: issued.cluster.Server, CertificateAuthorityData: issued.cluster.CertificateAuthorityData}
	user := &clientcmdapi.AuthInfo{
		ClientCertificateData: issued.user.ClientCertificateData, ClientKeyData: issued.user.ClientKeyData, Token: issued.user.Token,
	}
	return kubeContext{name: issued.name, cluster: cluster, user: user}, nil
}
