package gke

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/workload"
	"pooldeck/providers"
	"pooldeck/providers/google"
)

// LocateKube reads the cluster's endpoints and its authority.
func (s *source) LocateKube(ctx context.Context, pools []*model.Pool) (providers.KubeLocation, error) {
	pool := pools[0]
	cluster, err := s.get(ctx, pool.Location, "clusters", pool.Place.Cluster)
	if err != nil {
		return providers.KubeLocation{}, err
	}
	authority, _ := base64.StdEncoding.DecodeString(cluster.Get("masterAuth.clusterCaCertificate").Str) // none proves nothing
	endpoints := cluster.Get("controlPlaneEndpointsConfig")
	return providers.KubeLocation{
		Servers: []string{
			cluster.Get("endpoint").Str,
			cluster.Get("privateClusterConfig.publicEndpoint").Str,
			cluster.Get("privateClusterConfig.privateEndpoint").Str,
			endpoints.Get("ipEndpointsConfig.publicEndpoint").Str,
			endpoints.Get("ipEndpointsConfig.privateEndpoint").Str,
		},
		OwnServers:   []string{endpoints.Get("dnsEndpointConfig.endpoint").Str},
		GatewayPaths: google.GatewayPaths(cluster.Get("fleet.membership").Str, s.project, pool.Parent.OwnScope),
		CA:           authority,
		Recognises:   func(ctx context.Context, nodes []*workload.Node) bool { return s.ownsNodes(ctx, pools, nodes) },
		Route:        s.kubeRoute(cluster, authority),
		Advice:       "run `" + google.Gcloud(pool, "clusters", "get-credentials", pool.Cluster) + "`",
	}, nil
}

// kubeRoute takes the DNS endpoint where the IP one is off, or private while the DNS one is open to all.
func (s *source) kubeRoute(cluster gjson.Result, authority []byte) *providers.KubeRoute {
	ip, dns := cluster.Get("controlPlaneEndpointsConfig.ipEndpointsConfig"), cluster.Get("controlPlaneEndpointsConfig.dnsEndpointConfig")
	isOff := ip.Get("enabled").Type == gjson.False
	isPrivate := cluster.Get("privateClusterConfig.enablePrivateEndpoint").Bool() || ip.Get("enablePublicEndpoint").Type == gjson.False
	if isOff || isPrivate && dns.Get("allowExternalTraffic").Bool() {
		// Google's own certificate is shown there, not the cluster's.
		return s.login.KubeRoute(google.Container, "https://"+dns.Get("endpoint").Str, nil)
	}
	if len(authority) == 0 {
		return nil
	}
	return s.login.KubeRoute(google.Container, "https://"+cluster.Get("endpoint").Str, authority)
}

// ownsNodes reports whether any of the nodes is a VM of the pools' instance groups.
func (s *source) ownsNodes(ctx context.Context, pools []*model.Pool, nodes []*workload.Node) bool {
	for _, pool := range pools {
		var instances []string // ZONE/NAME
		for _, node := range nodes {
			if instance, isOurs := s.instanceOf(node); isOurs && node.Labels[schema.PoolLabel] == pool.Name {
				instances = append(instances, instance)
			}
		}
		if len(instances) > 0 && s.hasAnyInstance(ctx, pool, instances) {
			return true
		}
	}
	return false
}

// instanceOf reads a provider ID, gce://PROJECT/ZONE/NAME. It reports false for another project's.
func (s *source) instanceOf(node *workload.Node) (instance string, isOurs bool) {
	project, instance, _ := strings.Cut(strings.TrimPrefix(node.ProviderID, "gce://"), "/")
	// A project's number cannot be compared with its ID, but the instance's name still has to fit.
	return instance, instance != "" && (project == s.project || schema.IsScopeNumber(s.project))
}

// hasAnyInstance first goes by name, since a group NAME-grp calls its VMs NAME-XXXX, and then asks Compute.
func (s *source) hasAnyInstance(ctx context.Context, pool *model.Pool, instances []string) bool {
	for _, group := range pool.Groups {
		prefix := strings.TrimSuffix(group, "-grp") + "-"
		if slices.ContainsFunc(instances, func(instance string) bool { return strings.HasPrefix(instance, prefix) }) {
			return true
		}
	}
	machines, _ := s.Nodes(ctx, pool) // without them there is no evidence
	return slices.ContainsFunc(machines, func(machine model.Instance) bool {
		return slices.ContainsFunc(instances, func(instance string) bool { return strings.HasSuffix(instance, "/"+machine.Name) })
	})
}
