package ack

import (
	"cmp"
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/providers/internal/wire"
)

// The pod networks whose limit on pods is known. Terway's other modes have limits of their own.
const (
	networkFlannel   = "flannel"
	networkSharedENI = "terway-eniip"
)

// readNetwork finds a cluster's pod network. A listing has it only inside meta_data, which is JSON in a
// string. That gives a mask for Terway clusters too, where it limits nothing.
func readNetwork(cluster *model.Cluster, fields wire.Fields) {
	const widestMask, narrowestMask = 16, 30
	capabilities := gjson.Get(fields["meta_data"].Str, "Capabilities")
	network := cmp.Or(wire.Text(capabilities.Get("Network")), wire.Text(fields["parameters"].Get("Network")))
	cluster.Network = strings.ToLower(network)
	mask := int(fields["node_cidr_mask"].Int())
	if cluster.Network == "" && mask > 0 {
		cluster.Network = networkFlannel
	}
	mask = cmp.Or(mask, int(capabilities.Get("NodeCIDRMask").Int()))
	if cluster.Network == networkFlannel && mask >= widestMask && mask <= narrowestMask {
		cluster.PodCIDRMask = mask
	}
}

// withNetwork asks for a cluster's details when its listing did not say how many pods a node may have.
func (s *source) withNetwork(ctx context.Context, cluster *model.Cluster) *model.Cluster {
	if cluster.Network == networkSharedENI || cluster.PodCIDRMask > 0 {
		return cluster
	}
	reply, err := s.read(ctx, cluster.Location, describeCluster(cluster.ID))
	if err != nil {
		return cluster // what depends on the network stays unknown
	}
	detailed := *cluster
	readNetwork(&detailed, reply.Map())
	return &detailed
}

func describeCluster(id string) plan.Request {
	return plan.Request{Action: "DescribeClusterDetail", Path: wire.Path("clusters", id)}
}
