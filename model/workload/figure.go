package workload

// of gives what a node like a present one can be counted on to have, and the most that it may have.
func (a Allocatable) of(like *Node) (sure, best Resources) {
	sure.CPU, best.CPU = a.CPU.of(like.Capacity.CPU, like.Allocatable.CPU)
	sure.Memory, best.Memory = a.Memory.of(like.Capacity.Memory, like.Allocatable.Memory)
	sure.Storage, best.Storage = a.Storage.of(like.Capacity.Storage, like.Allocatable.Storage)
	sure.Pods, best.Pods = a.Pods.of(like.Capacity.Pods, like.Allocatable.Pods)
	return sure, best
}

func (f Figure) of(capacity, allocatable int64) (sure, best int64) {
	// estimateError is the share by which an estimate may fall short of the real figure, as its divisor.
	const estimateError = 20
	switch f.Basis {
	case Unchanged:
		return allocatable, allocatable
	case Reserved:
		if capacity <= allocatable {
			capacity = allocatable + f.ReservedBefore
		}
		left := max(capacity-f.Amount, 0)
		if f.ReservedBefore == 0 {
			return left, left
		}
		// A node that holds back more than its pool's settings explain may go on doing so.
		byDifference := max(allocatable-(f.Amount-f.ReservedBefore), 0)
		return min(left, byDifference), left
	case Exact:
		return f.Amount, f.Amount
	case Estimated:
		return f.Amount, f.Amount + f.Amount/estimateError
	case Capacity:
		if capacity <= 0 {
			return 0, f.Amount
		}
		// A larger machine reserves a smaller share, and a smaller one a smaller amount.
		bySameShare := int64(float64(f.Amount) * float64(allocatable) / float64(capacity))
		return max(min(bySameShare, f.Amount-(capacity-allocatable)), 0), f.Amount
	}
	return 0, unlimited
}
