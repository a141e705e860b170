// Package fleet seeds the sandbox with clusters and pools. The same size always gives the same fleet.
package fleet

import (
	"slices"
	"time"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
)

const (
	// Project holds every Google pool of a small fleet.
	Project = "acme-platform"
	// IdleProject is visible to the account and has none of the APIs enabled.
	IdleProject = "acme-billing"

	ackScope   = "default"
	largeFleet = 200
)

type clusterPlan struct {
	cloud.Cluster
	pools []poolPlan
}

type poolPlan struct {
	cloud.Template
	cloud.Condition
	edits    []doc.Edit
	activity *activity
	// past is oldest first.
	past []episode
}

// activity is an operation that a pool starts out with.
type activity struct {
	kind        cloud.Kind
	grow        int
	age, length time.Duration
	stall       bool
}

// Seed fills the world with so many pools, or with the demo fleet for 0. A quiet fleet has nothing in flight.
func Seed(world *cloud.World, pools int, quiet bool) {
	world.SmallPages = pools < largeFleet
	for _, plan := range plans(pools) {
		cluster := &plan.Cluster
		world.AddCluster(cluster)
		for i, planned := range plan.pools {
			pool := &cloud.Pool{
				Cluster: cluster, Name: planned.Name, Nodes: planned.Nodes, Condition: planned.Condition,
				JSON:    doc.Apply(cluster.Build(cluster, planned.Template), planned.edits...),
				Created: epoch.Add(time.Duration(cluster.Seed.Child(i).Below(300*24*3600*1000)) * time.Millisecond),
			}
			world.AddPool(pool)
			cluster.Seeded = append(cluster.Seeded, planned.Template)
			if !quiet {
				for _, episode := range planned.past {
					episode.replay(world, pool)
				}
			}
			if planned.activity != nil {
				planned.activity.start(world, pool, quiet)
			}
		}
	}
	world.AddProject(Project)
	world.AddProject(IdleProject)
}

var epoch = time.Date(2025, time.April, 1, 0, 0, 0, 0, time.UTC)

func (a *activity) start(world *cloud.World, pool *cloud.Pool, quiet bool) {
	work := cloud.Work{Kind: a.kind, Grow: a.grow}
	script := cloud.Script{Duration: a.length, Stall: a.stall}
	switch a.kind {
	case cloud.Upgrade:
		work = pool.Cluster.Upgrade(pool)
	case cloud.Scale:
		work = pool.Cluster.Resize(pool, pool.Nodes+a.grow)
	}
	work.Age = a.age
	if inFlight := a.age < a.length || a.stall; quiet && inFlight {
		if a.kind != cloud.Create && a.kind != cloud.Delete {
			return
		}
		// The pool keeps its lifecycle state, frozen, with no operation to be seen.
		work.Unlisted, script = true, cloud.Script{Duration: -1, Hold: true}
	}
	world.Play(pool, work, script)
}

func plans(pools int) []clusterPlan {
	if pools >= largeFleet {
		return large(pools)
	}
	demo := slices.Concat(demoGKE(), demoACK(), demoAWS(), demoVMware())
	size := 0
	for _, cluster := range demo {
		size += len(cluster.pools)
	}
	switch {
	case pools == 0:
		return demo
	case pools < size:
		return cut(demo, pools)
	}
	return append(demo, generate(gkeStyle, pools-size, 1, []string{Project})...)
}

// cut keeps the first pools of each provider in turn.
func cut(clusters []clusterPlan, pools int) []clusterPlan {
	kept := make([]int, len(clusters))
	for pools > 0 {
		served := map[cloud.Provider]bool{}
		for i, cluster := range clusters {
			if pools > 0 && !served[cluster.Provider()] && kept[i] < len(cluster.pools) {
				served[cluster.Provider()] = true
				kept[i]++
				pools--
			}
		}
	}
	for i := range clusters {
		clusters[i].pools = clusters[i].pools[:kept[i]]
	}
	return slices.DeleteFunc(clusters, func(c clusterPlan) bool { return len(c.pools) == 0 })
}

func zonesOf(region string) []string { return []string{region + "-a", region + "-b", region + "-c"} }
