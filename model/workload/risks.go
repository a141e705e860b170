package workload

import (
	"fmt"
	"maps"
	"slices"

	"pooldeck/model/words"
)

// mostNamed is how many workloads a message names.
const mostNamed = 3

// addRisks adds what a change may do to pods that the scenarios leave where they are.
func (j *judge) addRisks(p *Prediction, pool *poolState) {
	j.addDaemonsWithoutRoom(p, pool)
	if pool.change.Replace || pool.isDeleted() {
		return
	}
	if pool.change.RelabelsNodes {
		j.addHiddenAffinity(p, pool)
	}
	if pool.change.RestartsKubelet {
		j.addMemoryInUse(p, pool)
	}
	j.addWarnings(p, pool)
}

// addRisk lists a workload as at risk, unless it is listed as that or worse.
func (p *Prediction) addRisk(workload *owner, pods int, reason string) {
	risk := Verdict{Ref: workload.Ref, Pods: pods, Affected: pods, Outcome: AtRisk, Reason: reason}
	i := slices.IndexFunc(p.Workloads, func(v Verdict) bool { return v.Ref == workload.Ref })
	switch {
	case i < 0:
		p.Workloads = append(p.Workloads, risk)
	case p.Workloads[i].Outcome == Moves || p.Workloads[i].Outcome == Waits:
		listed := &p.Workloads[i]
		listed.Outcome = AtRisk
		listed.Reason = joinReasons(reason, listed.Reason)
	}
}

// addDaemonsWithoutRoom finds DaemonSets on new nodes that are too small for them all. Any of them may be left out.
func (j *judge) addDaemonsWithoutRoom(p *Prediction, pool *poolState) {
	nodes, resource := map[*owner]int{}, map[*owner]string{}
	for _, old := range pool.hosts {
		h := pool.successors[old]
		if h == nil {
			continue
		}
		var all amounts
		for _, d := range h.daemons {
			all.add(&d.spec.requests, 1)
		}
		name := lacking(&all, &h.room, &amounts{})
		for _, d := range h.daemons {
			if name != "" && !d.mirror && d.spec.requests.of(name) > 0 && h.bestRoom.of(name) != unlimited {
				nodes[d.owner]++
				resource[d.owner] = name
			}
		}
	}
	for workload, count := range nodes {
		p.addRisk(workload, count, "the new nodes have too little "+resource[workload]+" for all their DaemonSets")
	}
}

// addHiddenAffinity is for DaemonSets, whose pods do not show their node affinity.
func (j *judge) addHiddenAffinity(p *Prediction, pool *poolState) {
	var lost []string
	for _, key := range slices.Sorted(maps.Keys(pool.before.Labels)) {
		if value, stays := pool.Labels[key]; !stays || value != pool.before.Labels[key] {
			lost = append(lost, key)
		}
	}
	var open []string
	for _, d := range j.daemons {
		workload, here := d.sample.owner, 0
		for _, h := range pool.hosts {
			if d.nodes[h.origin] {
				here++
			}
		}
		if here == 0 || len(lost) == 0 || j.tallies[workload] != nil {
			continue
		}
		i := slices.IndexFunc(lost, func(key string) bool { return j.followsLabel(d, key) })
		if i < 0 {
			open = append(open, workload.String())
			continue
		}
		p.addRisk(workload, here,
			"it runs only on nodes with the label "+lost[i]+", so it stops here if its node affinity needs that")
	}
	if len(open) > 0 {
		p.Unchecked = append(p.Unchecked, fmt.Sprintf(
			"whether the node affinity of a DaemonSet (%s) needs %s: its pods do not show it",
			words.FirstFew(open, mostNamed), words.Either(lost)))
	}
}

// followsLabel reports whether a label's value tells the nodes that a DaemonSet runs on from those that it skips.
func (j *judge) followsLabel(d daemon, key string) bool {
	if !d.selective {
		return false
	}
	values := map[string]bool{}
	for node := range d.nodes {
		if node != nil {
			values[node.Labels[key]] = true
		}
	}
	return !values[""] && !slices.ContainsFunc(j.Nodes, func(node *Node) bool {
		return !d.nodes[node] && values[node.Labels[key]] &&
			d.sample.spec.placement.allows(apiNode(node.Name, node.Labels, node.Taints))
	})
}

// addMemoryInUse is for a lower allocatable: the kubelet evicts by use, starting with pods that request nothing.
func (j *judge) addMemoryInUse(p *Prediction, pool *poolState) {
	unmeasured := 0
	var over []string
	unreserved := map[*owner]int{}
	for _, h := range pool.hosts {
		switch {
		case h.room.Memory >= h.origin.Allocatable.Memory:
		case !h.origin.hasUsage:
			unmeasured++
		case h.origin.memoryInUse > h.room.Memory:
			over = append(over, h.node.Name)
			for _, resident := range h.pods {
				if resident.spec.requests.Memory == 0 && !resident.isCritical() && !resident.terminating {
					unreserved[resident.owner]++
				}
			}
		}
	}
	for workload, pods := range unreserved {
		p.addRisk(workload, pods,
			"it requests no memory, and more is in use on its node than the new allocatable, so it may be evicted")
	}
	if len(over) > 0 {
		p.Warnings = append(p.Warnings, "more memory is in use on "+words.FirstFew(over, mostNamed)+
			" than the new allocatable; pods that use more than they request may be evicted")
	}
	if unmeasured == 0 {
		return
	}
	why := j.Unread.Usage
	if why == "" {
		why = "there are no metrics for " + words.Plural(unmeasured, "node")
	}
	p.Unchecked = append(p.Unchecked, "memory usage is unknown, and pods are evicted if it is above the new allocatable: "+why)
}

// addWarnings names the pods that keep running on nodes which no longer suit them.
func (j *judge) addWarnings(p *Prediction, pool *poolState) {
	unselected, barred := map[*owner]bool{}, map[*owner]bool{}
	for _, h := range pool.hosts {
		if j.known[h] || !pool.change.RelabelsNodes && !pool.change.RetaintsNodes {
			continue
		}
		before := apiNode(h.origin.Name, h.origin.Labels, h.origin.Taints)
		for _, resident := range h.pods {
			wants := resident.spec.placement
			switch {
			case resident.mirror || resident.terminating || h.evictingTaint(resident) != "":
			case h.losesLabelsOf(resident):
				if resident.owner.Kind != kindDaemonSet && !pool.change.RestartsKubelet {
					unselected[resident.owner] = true
				}
			case !h.origin.Cordoned && wants.barredBy(h.node, false) != nil && wants.barredBy(before, false) == nil:
				barred[resident.owner] = true
			}
		}
	}
	for _, workload := range sortedOwners(unselected) {
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s needs %s: it keeps running, but will fail at the next kubelet restart",
			workload, workload.pods[0].spec.placement))
	}
	if len(barred) > 0 {
		p.Warnings = append(p.Warnings,
			"pods of "+namesOf(barred)+" keep running, but do not tolerate the new taint and cannot come back")
	}
}

func namesOf(workloads map[*owner]bool) string {
	var names []string
	for _, workload := range sortedOwners(workloads) {
		names = append(names, workload.String())
	}
	return words.FirstFew(names, mostNamed)
}
