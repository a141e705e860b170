package google

import (
	"context"
	"net/netip"
	"net/url"
	"slices"

	"pooldeck/providers"
	"pooldeck/providers/internal/wire"
)

// PoolLabel is on every node, with its pool's name.
const PoolLabel = "cloud.google.com/gke-nodepool"

// connectGateway reaches the Kubernetes API of any cluster in a fleet.
const connectGateway API = "connectgateway"

// KubeRoute is the way to a cluster's server with the account's token. It is nil if that token is for a stand-in
// of the service on this machine and the server is elsewhere, since a rehearsal must reach nothing real.
func (l *Login) KubeRoute(service API, server string, authority []byte) *providers.KubeRoute {
	serviceURL, _ := l.base(service, "global") // a bad override has failed the listing already
	_, err := wire.Endpoint(server)
	if err != nil || isLoopback(serviceURL) && !isLoopback(server) {
		return nil
	}
	return &providers.KubeRoute{Server: server, CA: authority, Token: l.token}
}

func isLoopback(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(parsed.Hostname())
	return ip.IsLoopback() || parsed.Hostname() == "localhost"
}

func (l *Login) token(ctx context.Context) (string, error) {
	account, err := l.signedIn()
	if err != nil {
		return "", err
	}
	token, err := account.Token(ctx)
	if err != nil {
		return "", providers.Errorf(providers.SignedOut, "%v", err)
	}
	return token, nil
}

// GatewayRoute is the way to a fleet's member through the Connect gateway, or nil for a cluster that is in no fleet.
func (l *Login) GatewayRoute(service API, membership string) *providers.KubeRoute {
	project, location, name := splitMembership(membership)
	base, err := l.base(connectGateway, location)
	if name == "" || err != nil || wire.Region(location) != nil {
		return nil
	}
	const globalHost = "https://connectgateway.googleapis.com"
	if base == globalHost && location != "global" {
		base = "https://" + location + "-connectgateway.googleapis.com"
	}
	return l.KubeRoute(service, base+Path(project, location, "memberships", name), nil)
}

// GatewayPaths are the endings of the gateway's URLs for a membership. The cluster's project may have two names,
// and if it hosts the fleet, either may stand in the URL.
func GatewayPaths(membership string, projectNames ...string) []string {
	project, location, name := splitMembership(membership)
	if name == "" {
		return nil
	}
	projects := []string{project}
	if slices.Contains(projectNames, project) {
		projects = projectNames
	}
	var paths []string
	for _, project := range projects {
		for _, collection := range []string{"memberships", "gkeMemberships"} {
			paths = append(paths, wire.Path("projects", project, "locations", location, collection, name))
		}
	}
	return paths
}

// splitMembership takes a resource name, with or without //gkehub.googleapis.com before it.
func splitMembership(membership string) (project, location, name string) {
	return Segment(membership, "projects"), Segment(membership, "locations"), Segment(membership, "memberships")
}
