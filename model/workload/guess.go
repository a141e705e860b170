package workload

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// guessNode makes a future node from the pool's settings alone.
func (w *world) guessNode(pool *poolState, poolLabel, zone string) *host {
	name := w.newName()
	labels := map[string]string{
		poolLabel: pool.ID, corev1.LabelHostname: name, corev1.LabelOSStable: "linux", corev1.LabelTopologyZone: zone,
		corev1.LabelArchStable: pool.Architecture, corev1.LabelInstanceTypeStable: pool.MachineType,
	}
	if pool.Windows {
		labels[corev1.LabelOSStable] = "windows"
	}
	// Disk drivers label nodes with the zone under keys of their own.
	if i := slices.IndexFunc(w.Nodes, func(node *Node) bool { return zone != "" && node.Zone() == zone }); i >= 0 {
		for key, value := range w.Nodes[i].Labels {
			if value == zone || key == corev1.LabelTopologyRegion {
				labels[key] = value
			}
		}
	}
	maps.DeleteFunc(labels, func(_, value string) bool { return value == "" })
	h := &host{pool: pool, node: apiNode(name, pool.relabel(labels), pool.Taints), guessed: true}
	h.mayHaveDevices = pool.MayHaveDevices
	h.room.Resources, h.bestRoom.Resources = pool.Allocatable.of(&Node{})
	h.daemons = w.daemonsFor(h, nil)
	return h
}

// maySuitGuess reports whether a guessed node would suit if it had the platform's labels that are asked for.
func (c *class) maySuitGuess(h *host) bool {
	wishes := [][]corev1.NodeSelectorTerm{c.placement.terms}
	for _, v := range c.volumes {
		wishes = append(wishes, v.terms)
	}
	node := *cmp.Or(h.bestNode, h.node)
	node.Labels = maps.Clone(node.Labels)
	grant := func(key, value string) {
		if _, has := node.Labels[key]; !has && isPlatformLabel(key) {
			node.Labels[key] = value
		}
	}
	for key, value := range c.placement.selector {
		grant(key, value)
	}
	for _, term := range slices.Concat(wishes...) {
		for _, need := range term.MatchExpressions {
			switch {
			case need.Operator == corev1.NodeSelectorOpIn && len(need.Values) > 0:
				grant(need.Key, need.Values[0])
			case need.Operator == corev1.NodeSelectorOpExists:
				grant(need.Key, "")
			}
		}
	}
	return c.placement.allows(&node) && c.reaches(&node)
}

// isPlatformLabel reports whether Kubernetes or a cloud puts a label on nodes, going by its domain.
func isPlatformLabel(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	platforms := []string{
		"kubernetes.io", "k8s.io", "google.com", "gke.io", "aws.com", "alibabacloud.com", "aliyun.com", "aliyun.accelerator",
	}
	return slices.ContainsFunc(platforms, func(platform string) bool {
		return domain == platform || strings.HasSuffix(domain, "."+platform)
	})
}
