package workload

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// addFutureNodes makes the nodes that a pool may come to have. None of them is present yet.
func (w *world) addFutureNodes(pool *poolState, poolLabel string) {
	pool.findShared()
	models := map[string]*Node{}
	for _, h := range pool.hosts {
		// The smallest node stands for its zone, and for zones that have none, under "".
		for _, zone := range []string{h.origin.Zone(), ""} {
			if models[zone] == nil || isBetterModel(h.origin, models[zone]) {
				models[zone] = h.origin
			}
		}
	}
	future := func(zone string) *host {
		if len(models) == 0 {
			return w.guessNode(pool, poolLabel, zone)
		}
		return w.copyNode(pool, cmp.Or(models[zone], models[""]), zone, false)
	}
	zones := pool.zones()
	if len(pool.Zones) > 0 && !slices.Equal(zones, pool.Zones) {
		pool.MaxPerZone = 0 // the nodes do not show which of the cloud's zones they are in
	}
	for _, zone := range zones {
		pool.templates = append(pool.templates, future(zone))
	}
	if pool.change == nil {
		return
	}
	for _, size := range pool.change.Sizes {
		have := pool.sizeIn[size.Zone]
		if size.Zone == "" {
			have = max(pool.size, pool.before.Size)
		}
		for i := have; i < size.Nodes; i++ {
			added := future(cmp.Or(size.Zone, zoneOf(pool.templates[i%len(pool.templates)].node)))
			pool.added = append(pool.added, added)
			w.hosts = append(w.hosts, added)
		}
	}
	if pool.change.Replace {
		pool.successors = map[*host]*host{}
		for _, h := range pool.hosts {
			if !pool.change.reaches(h.origin.Name) {
				continue
			}
			pool.successors[h] = w.copyNode(pool, h.origin, h.origin.Zone(), true)
			w.hosts = append(w.hosts, pool.successors[h])
		}
	}
}

func isBetterModel(node, than *Node) bool {
	if node.Ready != than.Ready {
		return node.Ready
	}
	return node.Allocatable.Memory < than.Allocatable.Memory
}

// zones are where new nodes come. It holds "" when that is not known.
func (p *poolState) zones() []string {
	seen := slices.Sorted(maps.Keys(p.sizeIn))
	isStray := func(zone string) bool {
		return zone == "" || len(p.before.Zones) > 0 && !slices.Contains(p.before.Zones, zone)
	}
	switch {
	case len(p.Zones) > 0 && !slices.ContainsFunc(seen, isStray):
		return p.Zones
	case len(seen) > 0:
		return seen
	}
	return []string{""}
}

func (p *poolState) findShared() {
	for i, h := range p.hosts {
		if i == 0 {
			p.sharedLabels = maps.Clone(h.origin.Labels)
			p.sharedTaints = slices.DeleteFunc(slices.Clone(h.origin.Taints), isPassing)
		}
		maps.DeleteFunc(p.sharedLabels, func(key, value string) bool { return h.origin.Labels[key] != value })
		p.sharedTaints = slices.DeleteFunc(p.sharedTaints, func(taint Taint) bool {
			return !slices.Contains(h.origin.Taints, taint)
		})
	}
}

// isPassing tells a taint that shows a node's state from one that a new node would have too.
func isPassing(taint Taint) bool {
	const windowsTaint = "node.kubernetes.io/os"
	return strings.HasPrefix(taint.Key, "node.kubernetes.io/") && taint.Key != windowsTaint ||
		strings.HasPrefix(taint.Key, "node.cloudprovider.kubernetes.io/") ||
		strings.HasSuffix(taint.Key, "ClusterAutoscaler")
}

// copyNode makes a future node after a present one. A label that the pool does not set is lost with the node.
// If every node has it, something may set it again: an added node is taken to get it, as an autoscaler assumes too,
// but no pod counts on that when all the nodes that have it are replaced.
func (w *world) copyNode(pool *poolState, model *Node, zone string, replaces bool) *host {
	h := &host{pool: pool}
	name := w.newName()
	isSameMachine := replaces && pool.change.Replacement.ReusesMachines
	if isSameMachine {
		name = model.Name
	}
	labels, doubtful := map[string]string{}, map[string]string{}
	for key, value := range model.Labels {
		_, isShared := pool.sharedLabels[key]
		switch {
		case isSameMachine && key == corev1.LabelHostname:
			labels[key] = value
		case key == corev1.LabelHostname || value == model.Name:
			labels[key] = name
		case value == model.Zone() && value != "":
			labels[key] = zone
		case isPlatformLabel(key), isShared && !replaces, value == pool.ID:
			labels[key] = value
		case isShared:
			doubtful[key] = value
		}
	}
	var allocatable Allocatable
	if pool.change != nil {
		allocatable = pool.change.Allocatable
	}
	// On some clouds an earlier change of the machine type has reached no node yet.
	modelType := model.Labels[corev1.LabelInstanceTypeStable]
	isOutdated := modelType != "" && pool.before.MachineType != "" && modelType != pool.before.MachineType
	if isOutdated {
		allocatable = pool.Allocatable
	}
	switch {
	case isSameMachine:
		allocatable = pool.change.AllocatableInPlace
	case isOutdated || pool.change != nil && pool.change.NewMachine:
		h.guessed = true
		h.mayHaveDevices = pool.MayHaveDevices
		pool.changeMachine(labels)
	}
	h.node = apiNode(name, pool.relabel(labels), pool.retaint(pool.sharedTaints))
	maps.Copy(labels, doubtful)
	best := apiNode(name, pool.relabel(labels), pool.Taints)
	if replaces && (len(best.Labels) > len(h.node.Labels) || len(best.Spec.Taints) < len(h.node.Spec.Taints)) {
		h.bestNode = best
	}
	h.room.extended, h.bestRoom.extended = model.extended, model.extended
	h.room.Resources, h.bestRoom.Resources = allocatable.of(model)
	h.daemons = w.daemonsFor(h, model)
	return h
}

// changeMachine corrects the labels that describe the machine, and drops those that cannot be worked out.
func (p *poolState) changeMachine(labels map[string]string) {
	for key, value := range labels {
		switch {
		case strings.HasSuffix(key, "kubernetes.io/instance-type") && p.MachineType == "":
			delete(labels, key)
		case strings.HasSuffix(key, "kubernetes.io/instance-type"):
			labels[key] = p.MachineType
		case strings.HasSuffix(key, "kubernetes.io/arch") && p.Architecture != "":
			labels[key] = p.Architecture
		case strings.HasSuffix(key, "-family") && !strings.HasPrefix(p.MachineType, value+"-"):
			delete(labels, key)
		}
	}
}

// newName is a name that no real node can have.
func (w *world) newName() string {
	w.named++
	return fmt.Sprintf("new_%d", w.named)
}

// arrive makes a future node present, with its DaemonSet pods.
func (w *world) arrive(h *host) {
	w.join(h)
	for _, p := range h.daemons {
		if lacking(&p.spec.requests, &h.room, &h.used) == "" {
			w.place(p, h)
		}
	}
}

// grow adds a node to a template's pool.
func (w *world) grow(template *host) *host {
	h := *template
	h.template = template
	node := *template.node
	node.Name = w.newName()
	node.Labels = maps.Clone(node.Labels)
	node.Labels[corev1.LabelHostname] = node.Name
	h.node = &node
	w.arrive(&h)
	return &h
}
