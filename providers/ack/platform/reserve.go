package platform

import "pooldeck/model/kubelet"

// leanPolicySince is the release from which ACK reserves less.
const leanPolicySince kubelet.Release = 28

var oldMemoryTiersMiB = []kubelet.Tier{
	{UpTo: 4 << 10, BasisPoints: 2500},
	{UpTo: 8 << 10, BasisPoints: 2000},
	{UpTo: 16 << 10, BasisPoints: 1000},
	{UpTo: 128 << 10, BasisPoints: 600},
	{UpTo: kubelet.Unbounded, BasisPoints: 200},
}

// oldCPUTiers follow a flat 100m; the last two are fitted to the published table.
var oldCPUTiers = []kubelet.Tier{
	{UpTo: 4 * kubelet.Core, BasisPoints: 0},
	{UpTo: 64 * kubelet.Core, BasisPoints: 250},
	{UpTo: 128 * kubelet.Core, BasisPoints: 125},
	{UpTo: kubelet.Unbounded, BasisPoints: 50},
}

// reserve splits one total evenly between the two reservations.
func reserve(node kubelet.Effective, r *kubelet.Resource) (kube, system kubelet.Amount) {
	if r == kubelet.Storage {
		return kubelet.Exactly(0), kubelet.Exactly(0)
	}
	capacity := node.Capacity(r)
	if node.Machine().Windows || !capacity.Known {
		return kubelet.UnknownAmount(), kubelet.UnknownAmount()
	}
	share := half(node, r, capacity, node.Release().Before(leanPolicySince))
	if node.Release() == 0 {
		// Either policy may apply, so the bounds cover both.
		old := half(node, r, capacity, true)
		share = kubelet.Between(min(share.Least, old.Least), share.Value, max(share.Most, old.Most))
	}
	return share, share
}

func half(node kubelet.Effective, r *kubelet.Resource, capacity kubelet.Amount, oldPolicy bool) kubelet.Amount {
	if r == kubelet.CPU {
		return kubelet.Exactly(totalCPUMillis(capacity.Value, oldPolicy) / 2)
	}
	total := totalMemoryMiB(capacity, node.MaxPods(), oldPolicy)
	return total.Through(func(totalMiB int64) int64 { return totalMiB / 2 * kubelet.MiB })
}

func totalCPUMillis(capacity int64, oldPolicy bool) int64 {
	if oldPolicy {
		return 100 + kubelet.Marginal(capacity, oldCPUTiers)
	}
	return kubelet.TaperedCPU(capacity)
}

func totalMemoryMiB(capacity, pods kubelet.Amount, oldPolicy bool) kubelet.Amount {
	if oldPolicy {
		return capacity.Through(func(bytes int64) int64 { return kubelet.Marginal(bytes/kubelet.MiB, oldMemoryTiersMiB) })
	}
	total := func(pods, bytes int64) int64 { return min(11*pods+255, bytes/kubelet.MiB/4) }
	return kubelet.Between(
		total(pods.Least, capacity.Least),
		total(pods.Value, capacity.Value),
		total(pods.Most, capacity.Most),
	)
}
