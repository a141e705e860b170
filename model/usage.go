package model

import (
	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
	"pooldeck/model/workload"
)

// ClusterKey tells one cluster of the fleet from the others.
type ClusterKey struct {
	Source       SourceID
	Location, ID string
}

// ClusterKey is that of the pool's cluster.
func (p *Pool) ClusterKey() ClusterKey { return ClusterKey{p.Source(), p.Location, p.Place.Cluster} }

// ByCluster splits pools by their cluster, and keeps their order.
func ByCluster(pools []*Pool) [][]*Pool {
	var clusters [][]*Pool
	index := map[ClusterKey]int{}
	for _, pool := range pools {
		i, seen := index[pool.ClusterKey()]
		if !seen {
			i = len(clusters)
			index[pool.ClusterKey()] = i
			clusters = append(clusters, nil)
		}
		clusters[i] = append(clusters[i], pool)
	}
	return clusters
}

// ClusterUsage is one reading of a cluster's Kubernetes API, or the failure of one.
type ClusterUsage struct {
	// Pools holds what runs on each pool, by its Place.Pool.
	Pools map[string]*workload.Summary
	// Problem is why the cluster could not be read, with the next step.
	Problem string
	// CanIssue is set when the operator could have the cloud issue a temporary credential to get in.
	CanIssue bool
	// BudgetsUnread is why the disruption budgets are missing from a reading.
	BudgetsUnread string

	// Cluster and NodePools are what Pools was summed up from.
	Cluster   *workload.Cluster
	NodePools []workload.Pool
}

// WithUsage is the pool with a reading of its cluster.
func (p *Pool) WithUsage(usage *ClusterUsage) *Pool {
	pool := *p
	pool.ClusterUsage = usage
	return &pool
}

// Usage is what runs on the pool, or nil when that is unknown. The reason is empty only if nobody has asked yet.
func (p *Pool) Usage() (usage *workload.Summary, whyUnknown string) {
	if p.ClusterUsage == nil {
		return nil, ""
	}
	usage = p.ClusterUsage.Pools[p.Place.Pool]
	mayBeEmpty := p.Size().N == 0 && p.Nodes.N == 0 && (p.Size().Known || p.Settings.Count(settings.KeyMin) == settings.Counted(0))
	switch {
	case p.ClusterUsage.Problem != "":
		return nil, p.ClusterUsage.Problem
	case usage == nil || len(usage.Nodes) == 0 && !mayBeEmpty:
		return nil, "no node has the label " + p.Schema.PoolLabel + "=" + p.Place.Pool
	}
	return usage, ""
}

// Ready is how many nodes are ready: by Kubernetes' word where it has been asked, and else by the cloud's.
func (p *Pool) Ready() settings.Count {
	if usage, _ := p.Usage(); usage != nil {
		return settings.Counted(usage.Ready)
	}
	return p.Nodes
}

// measured replaces what is worked out from the settings with what the pool's smallest node reports.
func measured(computed kubelet.Allocation, usage *workload.Summary) kubelet.Allocation {
	capacity, allocatable := usage.NodeCapacity, usage.NodeAllocatable
	return kubelet.Allocation{
		CPU:     measuredShare(computed.CPU, capacity.CPU, allocatable.CPU),
		Memory:  measuredShare(computed.Memory, capacity.Memory, allocatable.Memory),
		Storage: measuredShare(computed.Storage, capacity.Storage, allocatable.Storage),
		Pods:    measuredShare(computed.Pods, capacity.Pods, allocatable.Pods),
	}
}

// measuredShare gives the kubelet's reservation whatever the other parts leave unexplained: a node tells only the sum.
func measuredShare(share kubelet.Share, capacity, allocatable int64) kubelet.Share {
	if capacity == 0 {
		return share
	}
	kept := capacity - allocatable
	if !share.Known || share.System+share.Eviction+share.HugePages > kept {
		share = kubelet.Share{}
	}
	share.Kube = kept - share.System - share.Eviction - share.HugePages
	share.Capacity = capacity
	share.Allocatable = allocatable
	share.Known = true
	share.Estimated = false
	return share
}
