package describe

import (
	"pooldeck/model/kubelet"
	"pooldeck/model/words"
)

// Resource is one of the things that a node offers to pods.
type Resource struct {
	Name   string // as in column keys
	Title  string
	Of     func(kubelet.Allocation) kubelet.Share
	Format func(int64) string
	// PerUnit is how many of the share's units make one of a Kubernetes quantity.
	PerUnit float64
}

// The resources.
var (
	CPU     = Resource{"cpu", "CPU", func(a kubelet.Allocation) kubelet.Share { return a.CPU }, words.Millis, 1000}
	Memory  = Resource{"memory", "memory", func(a kubelet.Allocation) kubelet.Share { return a.Memory }, words.Bytes, 1}
	Storage = Resource{"storage", "storage", func(a kubelet.Allocation) kubelet.Share { return a.Storage }, words.Bytes, 1}
	Pods    = Resource{
		"pods", "pods", func(a kubelet.Allocation) kubelet.Share { return a.Pods },
		func(n int64) string { return words.Millis(n * 1000) }, 1,
	}
)

// Resources lists what allocatable is computed for.
var Resources = []Resource{CPU, Memory, Storage, Pods}

// Show writes an amount from a share, marked when it is an estimate.
func (r Resource) Show(share kubelet.Share, amount int64) string {
	switch {
	case !share.Known:
		return "unknown"
	case share.Estimated:
		return "~" + r.Format(amount)
	}
	return r.Format(amount)
}
