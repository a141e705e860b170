package ack

import (
	"context"
	"net/url"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/workload"
	"pooldeck/providers"
	"pooldeck/providers/internal/wire"
)

// clusterLabel is on every node, with the cluster's ID.
const clusterLabel = "ack.aliyun.com"

// LocateKube reads the cluster's endpoints.
func (s *source) LocateKube(ctx context.Context, pools []*model.Pool) (providers.KubeLocation, error) {
	place := pools[0].Place
	cluster, err := s.read(ctx, place.Location, describeCluster(place.Cluster))
	if err != nil {
		return providers.KubeLocation{}, err
	}
	endpoints := gjson.Parse(cluster.Get("master_url").Str)
	public, private := endpoints.Get("api_server_endpoint").Str, endpoints.Get("intranet_api_server_endpoint").Str
	return providers.KubeLocation{
		Servers:         []string{public, private},
		Recognises:      func(_ context.Context, nodes []*workload.Node) bool { return areNodesOf(place.Cluster, nodes) },
		IssueKubeconfig: func(ctx context.Context) ([]byte, error) { return s.issueKubeconfig(ctx, place, public == "") },
		Advice:          "add the cluster's kubeconfig from the ACK console to KUBECONFIG, or set kubernetes.temporaryCredentials: true",
	}, nil
}

func areNodesOf(clusterID string, nodes []*workload.Node) bool {
	return slices.ContainsFunc(nodes, func(node *workload.Node) bool { return node.Labels[clusterLabel] == clusterID })
}

// issueKubeconfig asks for the shortest life that ACK gives. Without one, the credential would last three years.
func (s *source) issueKubeconfig(ctx context.Context, place model.Place, isPrivate bool) ([]byte, error) {
	reply, err := s.read(ctx, place.Location, plan.Request{
		Action: "DescribeClusterUserKubeconfig", Path: wire.Path("k8s", place.Cluster, "user_config"),
		Query: url.Values{"TemporaryDurationMinutes": {"15"}, "PrivateIpAddress": {strconv.FormatBool(isPrivate)}},
	})
	return []byte(reply.Get("config").Str), err
}
