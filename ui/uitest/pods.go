package uitest

import (
	"context"
	"errors"
	"time"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/plan"
	"pooldeck/model/workload"
)

// PodsTime is how long a check of the pods takes.
const PodsTime = 5 * time.Second

// CheckPods gives every plan the cloud's Pods. A stranded workload is a danger.
func (c *Cloud) CheckPods(_ context.Context, review *plan.Review) *plan.Review {
	time.Sleep(PodsTime)
	return review.WithPods(func(plans []*plan.Plan) {
		for _, planned := range plans {
			planned.Pods = *c.Pods
			planned.Offers = c.Offers
			for _, verdict := range c.Pods.Workloads {
				if verdict.Outcome == workload.Stranded {
					planned.AddDanger(plan.DangerStranded, "this leaves pods of "+verdict.String()+" without a node")
				}
			}
		}
	})
}

// AllowTemporaryCredential opens the way to a cluster in which nothing is disturbed.
func (c *Cloud) AllowTemporaryCredential(*model.Pool) { c.Pods = &plan.Pods{Checked: true} }

// WantUsage keeps the question for the test to ask.
func (c *Cloud) WantUsage(wanted func(*model.Pool) bool) { c.Wanted = wanted }

func (*Cloud) RunningKubelet(_ context.Context, pool *model.Pool) (string, kubelet.Settings, error) {
	if pool.ClusterUsage == nil {
		return "", nil, errors.New("the cluster has not been read yet")
	}
	return pool.Name + "-a1", kubelet.Settings{"kubeReserved.memory": "512Mi", "maxPods": "110", "cgroupDriver": "systemd"}, nil
}

func (*Cloud) MachineTypes(context.Context, *model.Pool) ([]model.MachineType, error) {
	return []model.MachineType{
		{Name: "arm-4", CPUs: 4, MemoryMiB: 16 << 10, Architecture: model.ARM64, MissingIn: []string{"west-1-c"}},
		{Name: "standard-16", CPUs: 16, MemoryMiB: 64 << 10, Architecture: model.AMD64},
		{Name: "standard-4", CPUs: 4, MemoryMiB: 16 << 10, Architecture: model.AMD64},
	}, nil
}

// Harm is what deleting a busy pool might do.
func Harm() *plan.Pods {
	verdict := func(name string, pods int, outcome workload.Outcome, reason string) workload.Verdict {
		ref := workload.Ref{Namespace: "shop", Kind: "Deployment", Name: name}
		return workload.Verdict{Ref: ref, Pods: pods, Affected: pods, Outcome: outcome, Reason: reason}
	}
	return &plan.Pods{
		Checked: true, Fewest: 17, Most: 17,
		Workloads: []workload.Verdict{
			verdict("checkout", 3, workload.Stranded, "needs tier=web, which no remaining node has"),
			verdict("recommendations-for-returning-customers", 2, workload.Waits, "fits a new node of workers (4 of at most 30)"),
			verdict("storefront", 12, workload.Moves, "should fit"),
		},
		Budgets: []workload.BudgetVerdict{{Namespace: "shop", Name: "storefront", Outcome: workload.Slows, Reason: "it allows 1 at a time"}},
		Load:    workload.Load{Pools: []string{"workers"}, CPU: 87, Memory: 71},
	}
}

// WithUsage gives the fleet's first pool two nodes, one of them ready, and some workloads.
func WithUsage(fleet *model.Fleet) *model.Fleet {
	resident := func(namespace, kind, name string, pods, all int, millis int64) workload.Resident {
		requests := workload.Resources{CPU: millis, Memory: millis << 22}
		return workload.Resident{Ref: workload.Ref{Namespace: namespace, Kind: kind, Name: name}, Pods: pods, AllPods: all, Requests: requests}
	}
	database := resident("shop", "StatefulSet", "postgres", 2, 2, 4000)
	database.Budget = "postgres"
	summary := &workload.Summary{
		Nodes: []*workload.Node{
			{Name: "web-a1", Ready: true, Version: "v1.34.1", Allocatable: workload.Resources{CPU: 3920, Memory: 13 << 30, Pods: 110}},
			{Name: "web-b2"},
		},
		Ready:           1,
		NodeCapacity:    workload.Resources{CPU: 4000, Memory: 15 << 30, Storage: 94 << 30, Pods: 110},
		NodeAllocatable: workload.Resources{CPU: 3920, Memory: 13 << 30, Storage: 44 << 30, Pods: 110},
		Requested:       workload.Resources{CPU: 7200, Memory: 11 << 30, Pods: 7},
		Allocatable:     workload.Resources{CPU: 7840, Memory: 26 << 30, Pods: 220},
		Workloads: []workload.Resident{
			database, resident("shop", "Deployment", "checkout", 3, 5, 3000), resident("kube-system", "DaemonSet", "kube-proxy", 2, 6, 200),
		},
		Blocking: []workload.Hold{{Namespace: "shop", Budget: "postgres", Reason: "it allows no eviction even with every pod ready"}},
	}
	first := fleet.Pools[0]
	fleet.Pools[0] = first.WithUsage(&model.ClusterUsage{Pools: map[string]*workload.Summary{first.Place.Pool: summary}})
	return fleet
}
