package providers

import (
	"context"

	"pooldeck/model"
	"pooldeck/model/workload"
)

// KubeLocator is a source that knows where its clusters' Kubernetes APIs are.
type KubeLocator interface {
	// LocateKube is given all the pools of one cluster, and at least one.
	LocateKube(ctx context.Context, pools []*model.Pool) (KubeLocation, error)
}

// KubeLocation is what a cloud knows of one cluster's Kubernetes API: its addresses, how to tell it
// from any other cluster's, and the cloud's own way in.
type KubeLocation struct {
	// Servers are its addresses that another cluster may have too, as private ones do.
	Servers []string
	// OwnServers are addresses that name this cluster and no other.
	OwnServers []string
	// GatewayPaths are the endings of URLs by which a gateway, on whatever host, names this cluster.
	GatewayPaths []string
	// CA is the PEM certificate of the cluster's authority, where the cloud gives it.
	CA []byte
	// Recognises reports whether nodes are this cluster's. It is nil where nodes carry no such mark.
	Recognises func(ctx context.Context, nodes []*workload.Node) bool

	// Route is nil where the cloud's token opens no way in.
	Route *KubeRoute
	// IssueKubeconfig has the cloud make a short-lived credential. It is nil where that is not the way in.
	IssueKubeconfig func(ctx context.Context) ([]byte, error)
	// Advice says how to get a kubeconfig context for the cluster.
	Advice string
}

// KubeRoute reaches a cluster with the cloud's own token.
type KubeRoute struct {
	Server string
	// CA is empty where the system's authorities vouch for the server.
	CA    []byte
	Token func(ctx context.Context) (string, error)
}
