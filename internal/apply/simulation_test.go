package apply_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"pooldeck/internal/apply"
	"pooldeck/internal/sandbox"
	"pooldeck/internal/testkit"
	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
)

// target is a pool, and where the sandbox keeps what the simulation edits. The paths come from the
// API references, so that the judging shares nothing with the tables.
type target struct {
	address, labels, kubelet string
	unit                     int
}

var targets = []target{
	{"ack/default/cn-hangzhou/prod-hz/batch", "kubernetes_config.labels", "node_config.kubelet_configuration", 1},
	{"gke/acme-platform/europe-west4/prod-eu/web", "config.labels", "config.kubeletConfig", 3},
	{"gke-aws/acme-platform/us-west1/aws-west/fixed", "config.labels", "", 1},
	{"gke-vmware/acme-platform/us-east1/plant-02/line", "config.labels", "", 1},
}

func (t target) label(key string) string {
	if strings.HasPrefix(t.address, "ack/") {
		return t.labels + `.#(key=="` + key + `").value`
	}
	return t.labels + "." + key
}

func (t target) setLabel(key, value string) func(string) string {
	return func(raw string) string {
		if strings.HasPrefix(t.address, "ack/") && !gjson.Get(raw, t.label(key)).Exists() {
			raw, _ = sjson.SetRaw(raw, t.labels+".-1", `{"key":"`+key+`","value":""}`)
		}
		raw, _ = sjson.Set(raw, t.label(key), value)
		return raw
	}
}

// rest is the pool's JSON without its bookkeeping and without what an edit of a key may change.
func (t target) rest(raw, key string) any {
	for _, path := range []string{"etag", "updateTime", "nodepool_info.updated", "status", "state", "reconciling", "errors", "conditions", "statusMessage"} {
		raw, _ = sjson.Delete(raw, path)
	}
	switch name, isLabel := strings.CutPrefix(key, "labels."); {
	case isLabel:
		raw = t.setLabel(name, "edited")(raw)
	case key == settings.KeySize:
		raw = rawjson.Drop(raw, "scaling_group.desired_size", "initialNodeCount", "autoscaling", "config.replicas")
	default:
		raw = rawjson.Drop(raw, t.kubelet+".podPidsLimit")
	}
	return gjson.Parse(raw).Value()
}

func TestAThousandEditsAmongFaultsAndARival(t *testing.T) {
	const worlds, editsEach = 20, 50
	var mu sync.Mutex
	results := map[journal.Result]int{}
	t.Cleanup(func() {
		for _, result := range []journal.Result{journal.Done, journal.Conflict, journal.Uncertain, journal.Failed, journal.Different, journal.NotSent} {
			if results[result] == 0 {
				t.Errorf("no edit ended as %q, so that path went untested: %v", result, results)
			}
		}
	})
	var all sync.WaitGroup
	for seed := range uint64(worlds) {
		all.Go(func() {
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
				r, random := testkit.New(t, sandbox.Options{Quiet: true, Record: true, OperationTime: -1}), rand.New(rand.NewPCG(seed, 0))
				for n := range editsEach {
					result := simulate(t, r, random, n)
					mu.Lock()
					results[result]++
					mu.Unlock()
				}
			})
		})
	}
	all.Wait()
}

func simulate(t *testing.T, r *testkit.Rig, random *rand.Rand, n int) journal.Result {
	pool, service := targets[random.IntN(len(targets))], r.Service()
	edit := settings.Edit{Key: "labels.ours", Value: settings.Number(n)}
	switch choice := random.IntN(4); {
	case choice == 0:
		edit = settings.Edit{Key: settings.KeySize, Value: settings.Number((3 + random.IntN(9)) * pool.unit)}
	case choice == 1 && pool.kubelet != "":
		edit = settings.Edit{Key: "kubelet.podPidsLimit", Value: settings.Number(5000 + n)}
	}
	r.Heal()
	r.Intercept(nil)
	address, _ := model.ParseAddress(pool.address)
	shown, err := service.Inventory.Find(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	r.ResetLog()
	intent := plan.EditIntent{Pool: shown, Change: plan.Change{Edits: []settings.Edit{edit}}}
	review, err := service.Review(t.Context(), intent, plan.Options{})
	if err != nil || review.Status == plan.ReviewRefused {
		t.Fatalf("edit %d, %s %v: %v %+v", n, pool.address, edit, err, review)
	}
	if len(r.Writes()) > 0 {
		t.Fatalf("edit %d: planning wrote: %+v", n, r.Writes())
	}
	if review.Status == plan.ReviewUnchanged || random.IntN(10) == 0 {
		return journal.NoChange // the operator cancels
	}

	consent, err := review.Confirm(review.Confirmation)
	if err != nil {
		t.Fatalf("edit %d, %s %v: %v", n, pool.address, edit, err)
	}
	rival, recreated := upset(r, random, pool, n)
	write := service.Run(t.Context(), consent, apply.RunOptions{Wait: true})
	r.Heal()
	r.Intercept(nil)
	story := fmt.Sprintf("edit %d, %s %v ended as %s (%s)", n, pool.address, edit, write.Result, write.Message)

	sent := r.Writes()
	if len(sent) > 1 || len(sent) > 0 && recreated {
		t.Fatalf("%s after %d writes", story, len(sent))
	}
	applied := slices.ContainsFunc(sent, func(request sandbox.Request) bool { return request.Status == http.StatusOK })
	if applied && (sent[0].Pool != pool.address || fmt.Sprint(pool.rest(sent[0].Before, edit.Key)) != fmt.Sprint(pool.rest(sent[0].After, edit.Key))) && !rival.inWindow {
		t.Fatalf("%s and changed more than the plan said:\n%s\n%s", story, sent[0].Before, sent[0].After)
	}
	now := r.Raw(pool.address)
	holds := map[string]string{settings.KeySize: fmt.Sprint(r.Nodes(pool.address)), "labels.ours": gjson.Get(now, pool.label("ours")).String(),
		"kubelet.podPidsLimit": gjson.Get(now, pool.kubelet+".podPidsLimit").String()}[edit.Key] == edit.Value.Text
	if write.Result == journal.Done && !holds || write.Result.Untouched() && applied {
		t.Fatalf("%s, which is false", story)
	}
	if rival.acted() && !rival.inWindow && gjson.Get(now, pool.label(rival.key)).String() != "theirs"+fmt.Sprint(n) {
		t.Fatalf("%s and lost the rival's %s", story, rival.key)
	}
	return write.Result
}

type rival struct {
	key   string
	acted func() bool
	// inWindow is set when it acts between our last read and our request, on an API that has no etag.
	inWindow bool
}

// upset arranges what goes wrong between the confirmation and the end of a write.
func upset(r *testkit.Rig, random *rand.Rand, pool target, n int) (other rival, recreated bool) {
	other = rival{key: []string{"ours", "theirs"}[random.IntN(2)], acted: func() bool { return false }}
	act := func() { r.Mutate(pool.address, pool.setLabel(other.key, "theirs"+fmt.Sprint(n))) }
	switch random.IntN(10) {
	case 0, 1:
		act()
		other.acted = func() bool { return true }
	case 2:
		done := make(chan struct{})
		once := sync.OnceFunc(func() { act(); close(done) })
		r.Intercept(func(method, _ string) {
			if method != http.MethodGet {
				once()
			}
		})
		other.inWindow, other.acted = strings.HasPrefix(pool.address, "ack/"), func() bool {
			select {
			case <-done:
				return true
			default:
				return false
			}
		}
	case 3:
		r.Recreate(pool.address)
		return other, true
	case 4:
		r.Next(pool.address, []sandbox.Script{{Fail: true}, {IgnoreWrite: true}}[random.IntN(2)])
	}
	if random.IntN(3) == 0 {
		kinds := []sandbox.FaultKind{sandbox.ServerError, sandbox.Reset, sandbox.CutOff, sandbox.NotJSON, sandbox.WrongTypes, sandbox.LostReply, sandbox.ExpiredToken, sandbox.Throttle}
		r.Inject(sandbox.Fault{Kind: kinds[random.IntN(len(kinds))], Method: []string{"", http.MethodPut, http.MethodPatch, http.MethodPost}[random.IntN(4)], Times: 1 + random.IntN(2)})
	}
	return other, false
}
