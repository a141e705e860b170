package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"pooldeck/model"
	"pooldeck/model/words"
	"pooldeck/model/workload"
	"pooldeck/providers"
	"pooldeck/providers/kube"
)

// drain empties one cordoned node through the eviction API. It never deletes a pod, so no budget can be broken.
type drain struct {
	*wait
	pool *model.Pool
	node string
	// arrivals may be shared with other drains, since a pod can go from one cordoned node to the next.
	arrivals *arrivals
	// admit may be nil. It is given the pods that are still to be evicted, and says which of them have to wait, and for what.
	admit func(context.Context, []workload.PodStatus) (waitingFor map[string]string, err error)

	podsLeft int
	// judgedAt is when the budgets were last asked whether they will ever give way.
	judgedAt time.Time
}

func (d *drain) run(ctx context.Context) error { return d.until(ctx, d.evictWhatMayGo) }

func (d *drain) evictWhatMayGo(ctx context.Context) (waitingFor string, err error) {
	pods, err := d.podsToLeave(ctx)
	if err != nil {
		return "", err
	}
	err = d.arrivals.check(d.node, pods)
	if err != nil {
		return "", fatal{err}
	}
	if len(pods) == 0 {
		return "", nil
	}
	if len(pods) != d.podsLeft {
		d.podsLeft = len(pods)
		d.moved(time.Now())
	}
	for _, pod := range pods {
		d.moved(pod.GraceEnds) // a pod may take all its grace period to stop
	}
	running := slices.DeleteFunc(slices.Clone(pods), workload.PodStatus.Terminating)
	obstacles, err := d.evict(ctx, running)
	if err != nil {
		return "", err
	}
	if len(obstacles) == 0 {
		d.isHopeless = false
		return words.Plural(len(pods), "pod") + " to stop: " + namePods(pods), nil
	}
	d.judgeBudgets(ctx)
	return words.FirstFew(obstacles, 1), nil
}

// podsToLeave fails if the node is no longer cordoned, since its pods' replacements could land on it.
func (d *drain) podsToLeave(ctx context.Context) (pods []workload.PodStatus, err error) {
	nodes, err := d.Inventory.KubeNodes(ctx, d.pool)
	i := slices.IndexFunc(nodes, func(node *workload.Node) bool { return node.Name == d.node })
	switch {
	case err != nil || i < 0:
		return nil, err // a node that is gone has no pods
	case !nodes[i].Cordoned:
		return nil, fatal{errors.New("someone has uncordoned it")}
	}
	err = d.Inventory.WithKube(ctx, d.pool, func(cluster *kube.Connection) (err error) {
		pods, err = cluster.PodsOn(ctx, d.node)
		return err
	})
	return slices.DeleteFunc(pods, func(pod workload.PodStatus) bool {
		// Only a kubelet can say that a pod has stopped, and that of a node which is not ready never will.
		return pod.BoundToNode || pod.Terminating() && !nodes[i].Ready
	}), err
}

// evict tries each pod, and describes those that have to stay for now.
func (d *drain) evict(ctx context.Context, pods []workload.PodStatus) (obstacles []string, err error) {
	var waitingFor map[string]string
	if d.admit != nil && len(pods) > 0 {
		waitingFor, err = d.admit(ctx, pods)
		if err != nil {
			return nil, err
		}
	}
	for _, pod := range pods {
		if d.steering.isHeld() {
			return append(obstacles, "the order to go on"), nil
		}
		if reason := waitingFor[pod.String()]; reason != "" {
			obstacles = append(obstacles, reason)
			continue
		}
		err := d.Inventory.WithKube(ctx, d.pool, func(cluster *kube.Connection) error { return cluster.Evict(ctx, pod) })
		switch kind := providers.KindOf(err); {
		case err == nil:
			d.moved(time.Now())
		case kind == providers.Forbidden || kind == providers.Invalid:
			return nil, fatal{fmt.Errorf("%s cannot be evicted: %w", pod, err)}
		default:
			// A pod under two budgets gets a 500, as does one whose webhook is down for a moment.
			obstacles = append(obstacles, fmt.Sprintf("%s to be let go: %v", pod, err))
		}
	}
	return obstacles, nil
}

// judgeBudgets reads the whole cluster, so it does that only once the drain has been held up for a while:
// early, to warn the operator, and again before it gives up.
func (d *drain) judgeBudgets(ctx context.Context) {
	heldFor := time.Since(d.movedAt)
	isUnjudged := d.judgedAt.Before(d.movedAt)
	isTimeToWarn := isUnjudged && heldFor > d.shortLimit()/6
	wasJudgedEarly := d.judgedAt.Sub(d.movedAt) < d.shortLimit()
	isTimeToDecide := heldFor > d.shortLimit() && (wasJudgedEarly || time.Since(d.judgedAt) > d.shortLimit())
	if isUnjudged {
		d.isHopeless = false
	}
	if !isTimeToWarn && !isTimeToDecide {
		return
	}
	d.isHopeless = false
	d.judgedAt = time.Now()
	cluster, err := d.Inventory.Workloads(ctx, []*model.Pool{d.pool}, false)
	if err == nil && cluster.Node(d.node) != nil {
		_, d.isHopeless = cluster.LastingHold(cluster.Node(d.node))
	}
}

func namePods(pods []workload.PodStatus) string {
	var names []string
	for _, pod := range pods {
		names = append(names, pod.String())
	}
	return words.FirstFew(names, 2)
}
