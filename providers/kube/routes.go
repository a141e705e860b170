package kube

import (
	"bytes"
	"cmp"
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"pooldeck/providers"
)

// route is one way in that may lead to a cluster.
type route struct {
	// name says which, as in "context prod".
	name string
	// config makes the client's settings. It may have a cloud issue a credential, but runs no plugin.
	config func(context.Context) (*rest.Config, error)
	token  func(context.Context) (string, error)
	// isProven is set when whatever answers there can only be this cluster.
	isProven bool
	// context is the name of the kubeconfig context, if it is one, and file the kubeconfig that holds it whole.
	context, file string
}

// routes lists the ways to a cluster, in the order to try them. A context that the configuration names is the only one.
func (t Target) routes() ([]route, error) {
	contexts, unreadable := t.Files.contexts()
	if t.Context != "" {
		return t.namedRoutes(contexts, unreadable)
	}
	if t.Files.Required && unreadable != nil {
		return nil, unreadable
	}
	routes := t.matchingRoutes(contexts)
	if t.Location.Route != nil {
		routes = append(routes, cloudRoute(*t.Location.Route))
	}
	if t.Location.IssueKubeconfig != nil && t.MayIssue {
		routes = append(routes, issuedRoute(t.Location.IssueKubeconfig))
	}
	if len(routes) == 0 {
		return nil, cmp.Or(unreadable, fmt.Errorf("%w; %s", ErrNoContext, t.Location.Advice))
	}
	return routes, nil
}

// ErrNoContext is the failure of a cluster that there is no way to.
var ErrNoContext = errors.New("no kubeconfig context is known to lead to this cluster")

func (t Target) namedRoutes(contexts []kubeContext, unreadable error) ([]route, error) {
	// Where a cloud gives nothing to know its cluster by, the operator's word is all that there is.
	nothingTellsIt := t.Location.CA == nil && t.Location.Recognises == nil
	var routes []route
	for _, context := range contexts {
		if context.name == t.Context {
			routes = append(routes, contextRoute(context, nothingTellsIt || t.isProof(context.cluster)))
		}
	}
	if len(routes) == 0 {
		return nil, cmp.Or(unreadable, fmt.Errorf("the configuration names context %s, which no kubeconfig has; "+
			"`kubectl config get-contexts` lists them", t.Context))
	}
	return routes, nil
}

// matchingRoutes are the contexts whose server is one of the cluster's, the proven ones first.
// One that nothing could prove is left out, so that its plugin is never run.
func (t Target) matchingRoutes(contexts []kubeContext) []route {
	var proven, unproven []route
	for _, context := range contexts {
		server := context.cluster.Server
		if !t.isOwnServer(server) && !slices.ContainsFunc(t.Location.Servers, sameServerAs(server)) {
			continue
		}
		switch {
		case t.isProof(context.cluster):
			proven = append(proven, contextRoute(context, true))
		case t.Location.Recognises != nil:
			unproven = append(unproven, contextRoute(context, false))
		}
	}
	return append(proven, unproven...)
}

func (t Target) isOwnServer(server string) bool {
	endsWith := func(path string) bool { return strings.HasSuffix(strings.TrimSuffix(server, "/"), path) }
	return slices.ContainsFunc(t.Location.OwnServers, sameServerAs(server)) || slices.ContainsFunc(t.Location.GatewayPaths, endsWith)
}

// isProof reports whether a kubeconfig's entry names this cluster, or trusts only this cluster's authority.
func (t Target) isProof(cluster *clientcmdapi.Cluster) bool {
	if t.isOwnServer(cluster.Server) {
		return true
	}
	authority := cluster.CertificateAuthorityData
	if len(authority) == 0 {
		authority, _ = os.ReadFile(cluster.CertificateAuthority) // one that cannot be read proves nothing
	}
	isVerified := strings.HasPrefix(cluster.Server, "https://") && !cluster.InsecureSkipTLSVerify
	ours := certificatesIn(t.Location.CA)
	return isVerified && len(ours) > 0 && slices.EqualFunc(certificatesIn(authority), ours, bytes.Equal)
}

func certificatesIn(text []byte) [][]byte {
	var certificates [][]byte
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		certificates = append(certificates, block.Bytes)
	}
	return certificates
}

func sameServerAs(server string) func(string) bool {
	return func(other string) bool { return other != "" && canonical(server) == canonical(other) }
}

// canonical writes a server's URL so that its usual spellings agree.
func canonical(server string) string {
	if !strings.Contains(server, "://") {
		server = "https://" + server
	}
	address, err := url.Parse(server)
	if err != nil {
		return server
	}
	return strings.ToLower(address.Hostname()) + ":" + cmp.Or(address.Port(), "443") + strings.TrimSuffix(address.Path, "/")
}

func contextRoute(from kubeContext, isProven bool) route {
	config := func(context.Context) (*rest.Config, error) { return restConfig(from) }
	return route{name: "context " + from.name, context: from.name, file: from.file, config: config, isProven: isProven}
}

// restConfig holds nothing of any other context, and never falls back on a pod's own credentials.
func restConfig(from kubeContext) (*rest.Config, error) {
	if from.user.AuthProvider != nil {
		return nil, errors.New("it signs in with an auth-provider, which kubectl has dropped too; get the credentials again")
	}
	const only = "only"
	alone := clientcmdapi.Config{
		Clusters:  map[string]*clientcmdapi.Cluster{only: from.cluster},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{only: from.user},
		Contexts:  map[string]*clientcmdapi.Context{only: {Cluster: only, AuthInfo: only}},
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(alone, only, &clientcmd.ConfigOverrides{}, nil).ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("it is not valid; `kubectl --context %s version` will say why", from.name)
	}
	return config, nil
}

func cloudRoute(from providers.KubeRoute) route {
	config := func(context.Context) (*rest.Config, error) {
		return &rest.Config{Host: from.Server, TLSClientConfig: rest.TLSClientConfig{CAData: from.CA}}, nil
	}
	return route{name: "the cloud's route", config: config, token: from.Token, isProven: true}
}

func issuedRoute(issue func(context.Context) ([]byte, error)) route {
	config := func(ctx context.Context) (*rest.Config, error) {
		content, err := issue(ctx)
		if err != nil {
			return nil, err
		}
		issued, err := issuedContext(content)
		if err != nil {
			return nil, err
		}
		return restConfig(issued)
	}
	// Its server may be a private address that another cluster has too, so the nodes still have to tell.
	return route{name: "a temporary credential", config: config}
}
