package workload

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// world is a copy of a cluster in which nodes and pods can be moved, and the moves taken back.
type world struct {
	*Cluster
	// hosts are the nodes of today and those that the changes bring, present or not.
	hosts  []*host
	hostOf map[*Node]*host
	pools  []*poolState
	// grown are the nodes that have been added to pools in the current trial.
	grown []*host
	log   []move

	counters counters
	book     *budgetBook
	classes  map[classKey]*class
	shapes   map[shapeKey]*shape
	shapeBy  map[*pod]*shape
	daemons  []daemon
	// named counts the future nodes that have been given names.
	named int
}

// host is a node in a world.
type host struct {
	// node has the name, labels and taints. A cordon is among the taints.
	node *corev1.Node
	pool *poolState
	// origin is nil for a node that does not exist yet.
	origin     *Node
	room, used amounts
	pods       []*pod
	present    bool

	// What is not known of a future node has a best case, which only a proof of "stranded" uses.
	bestNode *corev1.Node
	bestRoom amounts
	// guessed is set when there was no real node to copy, and mayHaveDevices when its extended resources are unknown.
	guessed, mayHaveDevices bool
	// daemons are the pods that a future node starts with.
	daemons []*pod
	// template is what the node was copied from, if a trial added it.
	template *host
}

func apiNode(name string, labels map[string]string, taints []Taint) *corev1.Node {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}}
	for _, taint := range taints {
		node.Spec.Taints = append(node.Spec.Taints, taint.api())
	}
	return node
}

func (h *host) domain(key string) (string, bool) {
	value, has := h.node.Labels[key]
	return value, has
}

// poolName is for people. A node outside every known pool stands for itself.
func (h *host) poolName() string {
	if h.pool == nil {
		return "node " + h.node.Name
	}
	return h.pool.Name
}

// move is one entry of the log: a pod put on a host or taken off it or, with no pod, a host that came or went.
type move struct {
	pod  *pod
	host *host
	// step is 1 for a coming and -1 for a going.
	step int
}

func (w *world) place(p *pod, h *host) { w.do(move{p, h, 1}) }
func (w *world) evict(p *pod, h *host) { w.do(move{p, h, -1}) }
func (w *world) join(h *host)          { w.do(move{nil, h, 1}) }

// leave takes a host away with all its pods.
func (w *world) leave(h *host) {
	for len(h.pods) > 0 {
		w.evict(h.pods[len(h.pods)-1], h)
	}
	w.do(move{nil, h, -1})
}

func (w *world) do(m move) {
	w.apply(m)
	w.log = append(w.log, m)
}

// mark is a point that undo can return to.
func (w *world) mark() int { return len(w.log) }

func (w *world) undo(mark int) {
	for _, m := range slices.Backward(w.log[mark:]) {
		m.step = -m.step
		w.apply(m)
	}
	w.log = w.log[:mark]
}

func (w *world) apply(m move) {
	h := m.host
	if m.pod == nil {
		w.applyToHost(h, m.step)
		return
	}
	if m.step > 0 {
		h.pods = append(h.pods, m.pod)
	} else {
		i := slices.Index(h.pods, m.pod)
		h.pods = slices.Delete(h.pods, i, i+1)
	}
	h.used.add(&m.pod.spec.requests, int64(m.step))
	w.countPod(m.pod, h, m.step)
}

func (w *world) applyToHost(h *host, step int) {
	h.present = step > 0
	w.countHost(h, step)
	if h.pool != nil {
		h.pool.size += step
		h.pool.sizeIn[zoneOf(h.node)] += step
	}
	switch {
	case h.template == nil:
	case step > 0:
		w.grown = append(w.grown, h)
	default:
		w.grown = w.grown[:len(w.grown)-1] // a grown node goes only by an undo, so it is the last
	}
}

func zoneOf(node *corev1.Node) string { return (&Node{Labels: node.Labels}).Zone() }
