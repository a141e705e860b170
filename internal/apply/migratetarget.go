package apply

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"pooldeck/internal/inventory"
	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/model/workload"
)

// chooseTarget finds the pool that is to take the pods, or drafts it.
func (p *pipeline) chooseTarget(ctx context.Context, planned *plan.Plan, intent plan.MigrateIntent) error {
	pool, m := planned.Pool, planned.Migration
	listing, err := p.Inventory.Cluster(ctx, pool.AddressByID())
	if err != nil {
		return err
	}
	namesakes := slices.DeleteFunc(slices.Clone(listing.Pools), func(other *model.Pool) bool {
		return other.Name != intent.To && other.Place.Pool != intent.To
	})
	switch len(namesakes) {
	case 0:
		return p.draftTarget(ctx, planned, intent, listing.Pools)
	case 1:
		m.To, err = p.Inventory.Read(ctx, namesakes[0])
		if err == nil {
			p.checkExistingTarget(planned)
		}
		return err
	}
	return &inventory.Missing{Text: intent.To, Candidates: namesakes}
}

func (p *pipeline) draftTarget(
	ctx context.Context, planned *plan.Plan, intent plan.MigrateIntent, siblings []*model.Pool,
) (err error) {
	pool, m := planned.Pool, planned.Migration
	address := pool.AddressByID()
	address.Name = intent.To
	m.Create, err = p.draftCreate(ctx, plan.CreateIntent{Address: address, Template: pool, Change: intent.Change})
	if err != nil {
		return err
	}
	p.checkPart(ctx, m.Create)
	m.To = cmp.Or(m.Create.PoolAfter, m.Create.Pool)
	for _, diff := range pool.Schema.Diff(pool.Settings, m.To.Settings) {
		isAsked := func(edit settings.Edit) bool { return strings.HasPrefix(diff.Key+".", edit.Key+".") }
		if slices.ContainsFunc(m.Create.Edits, isAsked) {
			planned.Diff = append(planned.Diff, diff)
		}
	}
	var others []string
	for _, sibling := range siblings {
		if sibling.Place != pool.Place {
			others = append(others, sibling.Name)
		}
	}
	if near := words.Nearest(intent.To, others); near != "" {
		planned.Add(diagnostic.Warning, "", "there is no pool %s, so one is created; there is one called %s", intent.To, near)
	}
	if m.Create.Refused() {
		planned.Refuse("", "%s", m.Create.Refusals())
	}
	return nil
}

// checkExistingTarget refuses a pool that cannot take the pods, or lacks what the operator asked of a new one.
func (p *pipeline) checkExistingTarget(planned *plan.Plan) {
	to := planned.Migration.To
	switch err := checkHealth(to); {
	case to.Place == planned.Pool.Place:
		planned.Refuse("", "%s cannot move to itself; name another pool, or a new one", to.Short())
	case to.State == model.Stopping:
		planned.Refuse("", "%s is being deleted; name another pool, or a new one", to.Short())
	case err != nil:
		planned.Refuse("", "%s cannot take the pods: %v", to.Short(), err)
	}
	edits := planned.Change.Edits
	if len(edits) == 0 || planned.Refused() || p.wasCreatedWith(planned.Pool, to, edits) {
		return
	}
	draft := plan.NewDraft(model.CreateKind, to, planned.Change)
	var differences []string
	for _, diff := range draft.Diffs("") {
		differences = append(differences, fmt.Sprintf("%s is %s, not %s", diff.Key, diff.Old, diff.New))
	}
	switch {
	case draft.Refused():
		planned.Refuse("", "%s", draft.Refusals())
	case len(differences) > 0:
		planned.Refuse("", "%s already exists, and %s; leave the edits out, change it with `pooldeck set`, or choose a new name",
			to.Short(), words.FirstFew(differences, 3))
	}
}

// wasCreatedWith reports whether an earlier run made the target with these edits. It may no longer show them:
// an autoscaler moves the size, and size=+3 would be counted from the wrong pool.
func (p *pipeline) wasCreatedWith(pool, to *model.Pool, edits []settings.Edit) bool {
	creator, _ := p.Journal.OfPool(pool.Key).First(func(entry journal.Entry) bool { // without it the pool is compared
		return isMigration(entry) && entry.Migration.IsTo(to.Name) && hasCreated(entry)
	})
	return creator != nil && slices.Equal(creator.Edits, edits)
}

// checkTargetNodes refuses a target that has no node for any pod. The pods would go to other pools instead.
func checkTargetNodes(planned *plan.Plan, registered []*workload.Node) {
	to := planned.Migration.To
	isOpen := func(node *workload.Node) bool { return !node.Cordoned }
	switch {
	case !to.Autoscaled() && to.Size() == settings.Counted(0):
		planned.Refuse("", "%s has no nodes and no autoscaler, so it can take no pod; give it size=N", to.Name)
	case len(registered) > 0 && !slices.ContainsFunc(registered, isOpen):
		planned.Refuse("", "every node of %s is cordoned; `pooldeck node uncordon --pool %s` lets pods onto them",
			to.Name, to.Short())
	}
}

func hasCreated(migration journal.Entry) bool {
	return slices.ContainsFunc(migration.Pools, func(member journal.Entry) bool {
		return member.Kind == model.CreateKind && member.Changed()
	})
}

// nodesToAwait is how many ready nodes the target must have. Of a pool that was there before and is at rest,
// only the nodes in Kubernetes count: those are also what the prediction rests on.
func nodesToAwait(m *plan.Migration, registered []*workload.Node) int {
	isNew := m.Create != nil || m.Continues != nil && hasCreated(*m.Continues) || m.To.Changing()
	switch size := m.To.Size(); {
	case !isNew && len(registered) > 0:
		return len(registered)
	case size.Known:
		return size.N
	}
	return max(m.To.Settings.Count(settings.KeyMin).N, len(registered))
}

// awaitNewNodes waits until the target is at rest, with as many ready nodes as the plan counted on.
func (r *migrationRun) awaitNewNodes(ctx context.Context) error {
	m := r.planned.Migration
	w := r.newWait(r.steering, r.reporter(plan.JoinItem, m.To.Name))
	ready := 0
	err := w.until(ctx, func(ctx context.Context) (string, error) {
		err := r.readTarget(ctx)
		if err != nil {
			return "", err
		}
		nodes, err := r.Inventory.KubeNodes(ctx, r.target)
		if err != nil {
			return "", err
		}
		if r.target.Changing() || plan.CountReady(nodes) > ready {
			w.moved(time.Now())
		}
		ready = plan.CountReady(nodes)
		wanted := m.NewNodes
		if size := r.target.Size(); size.Known && r.target.Autoscaled() && !r.target.Changing() {
			wanted = min(wanted, size.N) // an autoscaler takes idle nodes away
		}
		switch {
		case ready < wanted:
			return fmt.Sprintf("the nodes of %s: %d of %d are Ready", r.target.Name, ready, wanted), nil
		case r.target.Changing():
			return fmt.Sprintf("%s, which is %s", r.target.Name, r.target.Phase()), nil
		}
		return "", nil
	})
	if err == nil {
		r.finishItem(plan.JoinItem, m.To.Name, words.Plural(ready, "node")+" Ready")
	}
	return err
}

func (r *migrationRun) readTarget(ctx context.Context) (err error) {
	target := r.target
	wasOnlyPlanned := target == r.planned.Migration.To && r.planned.Migration.Create != nil
	if wasOnlyPlanned {
		address, _ := model.ParseAddress(r.entry.Pools[len(r.entry.Pools)-1].TargetByID)
		target, err = r.Inventory.Find(ctx, address)
	}
	if err == nil {
		target, err = r.Inventory.Read(ctx, target)
	}
	switch {
	case isReplaced(err):
		return fatal{err}
	case err != nil:
		return err
	}
	r.target = target
	err = checkHealth(target)
	if err != nil {
		return fatal{fmt.Errorf("%s cannot take the pods: %w", target.Name, err)}
	}
	return nil
}
