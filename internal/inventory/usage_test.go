package inventory_test

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"testing"

	"pooldeck/internal/inventory"
	"pooldeck/internal/sandbox"
	"pooldeck/internal/testkit"
	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/providers/kube"
)

const web = "gke/acme-platform/europe-west4/prod-eu/web"

// watched is a cluster that is read again and again, as the dashboard does.
type watched struct {
	*testkit.Rig
	t         *testing.T
	inventory *inventory.Inventory
	// pools has web first.
	pools []*model.Pool
	usage *model.ClusterUsage
}

func watch(t *testing.T) *watched {
	rig := testkit.New(t, sandbox.Options{OperationTime: -1})
	reader := &inventory.Inventory{Hub: rig.Hub(), Kubernetes: inventory.Kubernetes{Log: slog.New(slog.DiscardHandler)}}
	fleet := rig.Fleet().Pools
	i := slices.IndexFunc(fleet, func(pool *model.Pool) bool { return pool.String() == web })
	pools, err := reader.PoolsAround(t.Context(), fleet[i])
	if err != nil {
		t.Fatal(err)
	}
	w := &watched{Rig: rig, t: t, inventory: reader, pools: pools}
	w.serve("")
	w.isReadAnew("the first time")
	return w
}

// serve gives listings in small pages, so that a change can follow pages that are the same.
func (w *watched) serve(forbidden string) {
	w.InterceptKube(func(reply http.ResponseWriter, r *http.Request) bool {
		query := r.URL.Query()
		query.Set("limit", "5")
		r.URL.RawQuery = query.Encode()
		isForbidden := forbidden != "" && strings.HasSuffix(r.URL.Path, "/"+forbidden)
		if isForbidden {
			reply.WriteHeader(http.StatusForbidden)
		}
		return isForbidden
	})
}

func (w *watched) change(write func(*kube.Connection) error) {
	w.t.Helper()
	if err := w.inventory.WithKube(w.t.Context(), w.pools[0], write); err != nil {
		w.t.Fatal(err)
	}
}

// shown is all that a screen can show of a reading.
func (w *watched) shown(usage *model.ClusterUsage) string {
	text, err := json.Marshal(usage.Pools)
	if err != nil {
		w.t.Fatal(err)
	}
	return string(text) + usage.BudgetsUnread
}

// isReadAnew holds the next reading to one made from nothing, and the one after it to be recognised.
func (w *watched) isReadAnew(when string) {
	w.t.Helper()
	ctx := w.t.Context()
	next := w.inventory.Usage(ctx, w.pools, w.usage)
	fresh := w.inventory.Usage(ctx, w.pools, nil)
	switch {
	case next.Problem != "":
		w.t.Fatalf("%s: %s", when, next.Problem)
	case next == w.usage:
		w.t.Fatalf("%s: the earlier reading was kept", when)
	case w.shown(next) != w.shown(fresh):
		w.t.Fatalf("%s: the reading differs from a fresh one", when)
	case w.inventory.Usage(ctx, w.pools, next) != next:
		w.t.Fatalf("%s: an unchanged cluster was decoded again", when)
	}
	w.usage = next
}

func TestAClusterIsDecodedAgainExactlyWhenItChanges(t *testing.T) {
	w := watch(t)
	ctx := t.Context()
	nodes := w.usage.Pools["web"].Nodes
	node := nodes[len(nodes)-1].Name

	w.change(func(c *kube.Connection) error { return c.SetCordon(ctx, node, true) })
	w.isReadAnew("after a cordon")

	w.change(func(c *kube.Connection) error {
		pods, err := c.PodsOn(ctx, node)
		for _, pod := range pods {
			if !pod.BoundToNode && c.Evict(ctx, pod) == nil {
				break
			}
		}
		return err
	})
	w.isReadAnew("after an eviction")

	w.serve("poddisruptionbudgets")
	w.isReadAnew("once budgets are forbidden")
	w.serve("")
	w.isReadAnew("once budgets are allowed again")

	edited := *w.pools[0]
	edited.Settings = edited.Settings.With("labels.new", settings.Is("1"))
	w.pools[0] = &edited
	w.isReadAnew("after an edit of a pool")
}

func TestAClusterThatCanNoLongerBeReadDoesNotPassForUnchanged(t *testing.T) {
	w := watch(t)
	w.serve("pods")
	usage := w.inventory.Usage(t.Context(), w.pools, w.usage)
	if !strings.Contains(usage.Problem, "listing pods is forbidden") || usage.Pools != nil {
		t.Errorf("got %+v", usage)
	}
}
