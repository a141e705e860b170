package apply

import (
	"context"
	"fmt"
	"slices"
	"time"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/workload"
	"pooldeck/providers/kube"
)

// replacements follows the workloads that a migration evicts pods of, until each has its ready pods again.
type replacements struct {
	*Service
	pool   *model.Pool
	record *journal.MigrationRecord
	// save journals the record.
	save func() error
}

func refOf(record journal.WorkloadRecord) workload.Ref {
	return workload.Ref{Namespace: record.Namespace, Kind: record.Kind, Name: record.Name}
}

// replicasOf counts the pods of some workloads, with one listing for each namespace.
func (r *replacements) replicasOf(ctx context.Context, owners []workload.Ref) (map[workload.Ref]workload.Replicas, error) {
	replicas := map[workload.Ref]workload.Replicas{}
	listed := map[string][]workload.PodStatus{}
	err := r.Inventory.WithKube(ctx, r.pool, func(cluster *kube.Connection) error {
		for _, owner := range owners {
			pods, isListed := listed[owner.Namespace]
			if !isListed {
				var err error
				pods, err = cluster.PodsIn(ctx, owner.Namespace)
				if err != nil {
					return err
				}
				listed[owner.Namespace] = pods
			}
			replicas[owner] = workload.ReplicasOf(owner, pods)
		}
		return nil
	})
	return replicas, err
}

func (r *replacements) wanted(ctx context.Context, owner workload.Ref) (count int, isKnown bool) {
	_ = r.Inventory.WithKube(ctx, r.pool, func(cluster *kube.Connection) error { // without it the count is unknown
		count, isKnown = cluster.WantedReplicas(ctx, owner)
		return nil
	})
	return count, isKnown
}

// admit is a drain's. It journals what each workload has before its pods go, and keeps one ready pod of each
// that has several: a workload with no budget would otherwise lose all that it has on a node at once.
func (r *replacements) admit(ctx context.Context, pods []workload.PodStatus) (map[string]string, error) {
	var owners []workload.Ref
	for _, pod := range pods {
		if pod.Owner.KeepsReplicas() && !slices.Contains(owners, pod.Owner) {
			owners = append(owners, pod.Owner)
		}
	}
	replicas, err := r.replicasOf(ctx, owners)
	if err != nil {
		return nil, err
	}
	err = r.expect(ctx, owners, replicas)
	if err != nil {
		return nil, fatal{err}
	}
	waitingFor := map[string]string{}
	for _, pod := range pods {
		left, isFollowed := replicas[pod.Owner]
		if !isFollowed || !pod.Ready {
			continue
		}
		if reason := r.whyLastPodStays(ctx, *r.find(pod.Owner), left); reason != "" {
			waitingFor[pod.String()] = reason
			continue
		}
		left.Ready--
		replicas[pod.Owner] = left
	}
	return waitingFor, nil
}

// whyLastPodStays is "" unless a workload of several pods is down to one that is ready, for whatever reason.
func (r *replacements) whyLastPodStays(ctx context.Context, record journal.WorkloadRecord, now workload.Replicas) string {
	if now.Ready > 1 {
		return ""
	}
	wanted, isKnown := r.wantedNow(ctx, record)
	if !isKnown {
		wanted = max(record.Ready, now.Ready+len(now.Unready))
	}
	if wanted <= 1 {
		return ""
	}
	return describeShortfall(refOf(record), now, wanted)
}

func (r *replacements) find(owner workload.Ref) *journal.WorkloadRecord {
	i := slices.IndexFunc(r.record.Workloads, func(record journal.WorkloadRecord) bool { return refOf(record) == owner })
	if i < 0 {
		return nil
	}
	return &r.record.Workloads[i]
}

// expect records the ready pods of each workload. While an eviction is still to be made up for, the count only rises.
func (r *replacements) expect(
	ctx context.Context, owners []workload.Ref, replicas map[workload.Ref]workload.Replicas,
) error {
	hasChanged := false
	for _, owner := range owners {
		known := r.find(owner)
		if known != nil && !known.Back {
			// A pod that was still starting at the first count must not pass for a replacement.
			ready := min(replicas[owner].Ready, known.Wanted)
			hasChanged = hasChanged || ready > known.Ready
			known.Ready = max(known.Ready, ready)
			continue
		}
		hasChanged = true
		record := journal.WorkloadRecord{Namespace: owner.Namespace, Kind: owner.Kind, Name: owner.Name}
		record.Ready = replicas[owner].Ready
		record.Wanted, _ = r.wanted(ctx, owner)
		if known != nil {
			*known = record
		} else {
			r.record.Workloads = append(r.record.Workloads, record)
		}
	}
	if !hasChanged {
		return nil
	}
	return r.save()
}

// wantedNow trusts only a controller that was found at the start. One that was never there has not been scaled to 0.
func (r *replacements) wantedNow(ctx context.Context, record journal.WorkloadRecord) (count int, isKnown bool) {
	if record.Wanted == 0 {
		return 0, false
	}
	return r.wanted(ctx, refOf(record))
}

// isShort reports whether a workload has fewer ready pods than before, and has not been scaled down to that.
func (r *replacements) isShort(ctx context.Context, record journal.WorkloadRecord, now workload.Replicas) bool {
	if now.Ready >= record.Ready {
		return false
	}
	wanted, isKnown := r.wantedNow(ctx, record)
	if isKnown {
		return now.Ready < wanted
	}
	seemsScaledDown := record.Back && len(now.Unready) == 0
	return !seemsScaledDown
}

// shortfall is a workload that lacks ready pods.
type shortfall struct {
	text       string
	isCrashing bool
}

// look returns the workloads that are short of ready pods, and how many ready pods all have together.
func (r *replacements) look(ctx context.Context) (short []shortfall, ready int, err error) {
	var owners []workload.Ref
	for _, record := range r.record.Workloads {
		owners = append(owners, refOf(record))
	}
	replicas, err := r.replicasOf(ctx, owners)
	if err != nil {
		return nil, 0, err
	}
	for _, record := range r.record.Workloads {
		now := replicas[refOf(record)]
		ready += min(now.Ready, record.Ready)
		if !r.isShort(ctx, record, now) {
			continue
		}
		isCrashing := slices.ContainsFunc(now.Unready, func(pod workload.PodStatus) bool { return pod.Crashing })
		short = append(short, shortfall{describeShortfall(refOf(record), now, record.Ready), isCrashing})
	}
	return short, ready, nil
}

func describeShortfall(owner workload.Ref, now workload.Replicas, wanted int) string {
	text := fmt.Sprintf("%s to come back: %d of %d ready", owner, now.Ready, wanted)
	if len(now.Unready) == 0 {
		return text
	}
	pod := now.Unready[0]
	return fmt.Sprintf("%s, and %s is %s", text, pod.Name, pod.Trouble)
}

// await returns once every workload has its ready pods again.
func (r *replacements) await(ctx context.Context, w *wait) error {
	mostReady := 0
	err := w.until(ctx, func(ctx context.Context) (string, error) {
		short, ready, err := r.look(ctx)
		if err != nil || len(short) == 0 {
			return "", err
		}
		if ready > mostReady {
			mostReady = ready
			w.moved(time.Now())
		}
		w.isHopeless = short[0].isCrashing
		return short[0].text, nil
	})
	if err != nil {
		return err
	}
	for i := range r.record.Workloads {
		r.record.Workloads[i].Back = true
	}
	return nil
}
