package e2e_test

import (
	"encoding/base64"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"pooldeck/internal/sandbox"
	"pooldeck/keymap"
)

var onePerProvider = []struct{ pool, size string }{{"prod-hz/batch", "15"}, {"prod-eu/web", "9"}, {"aws-west/fixed", "5"}, {"plant-02/line", "4"}}

func TestFilterOpenEditConfirmAndWatchItReconcile(t *testing.T) {
	for _, test := range onePerProvider {
		t.Run(test.pool, func(t *testing.T) {
			w := newWorld(t, sandbox.Options{}, "")
			w.Next(test.pool, sandbox.Script{Hold: true})
			term := w.dashboard(test.pool).presses(keymap.Open).sees(`\[Overview\]`, "● RUNNING")
			term.presses(keymap.Edit).sees("Edit ", "Target number of nodes").types(test.size).presses(keymap.Review).applies("", "→ "+test.size, "Adds ")
			term.sees(`\[Overview\]`, "◐ RECONCILING").receives("\x1b]2;pooldeck: " + test.pool)
			w.Release(test.pool)
			term.sees("● RUNNING", "ready of "+test.size, "✔ "+test.pool+": done").receives("\a\x1b]9;pooldeck: " + test.pool + ": done")
			if writes := w.Writes(); len(writes) != 1 || !strings.HasSuffix(writes[0].Pool, test.pool) {
				t.Errorf("sent %+v", writes)
			}
		})
	}
}

func TestCancellingSendsNothingAndKeepsTheForm(t *testing.T) {
	for _, test := range onePerProvider {
		t.Run(test.pool, func(t *testing.T) {
			w := newWorld(t, sandbox.Options{}, "")
			term := w.dashboard(test.pool).presses(keymap.Scale).types(test.size).presses(keymap.Review).sees(`\[ Cancel \]`).presses(keymap.Choose).sees("Scale ", "size +"+test.size)
			term.presses(keymap.Review).sees(`\[ Cancel \]`).presses(keymap.NextButton).sees(`\[ Apply \]`).presses(keymap.Dismiss).sees("Scale ").presses(keymap.CloseForm).loses("Scale ").presses(keymap.Quit).exits(0)
			w.nothingSent()
		})
	}
}

func TestKeysTypedOrPastedAheadConfirmNothing(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.dashboard("prod-eu/web").presses(keymap.Scale).types("9").presses(keymap.Review, keymap.NextButton, keymap.Choose, keymap.NextButton, keymap.Choose).sees(`\[ Cancel \]`)
	term.pastes(tab+enter).presses(keymap.Requests).sees(`:setSize`, `"nodeCount": 3`, `\[ Cancel \]`)
	term.presses(keymap.Choose).sees("Scale ").presses(keymap.CloseForm).loses("Scale ").presses(keymap.Delete).types("prod-eu/web").presses(keymap.NextButton, keymap.Choose).sees(`Type prod-eu/web to confirm`, `\[ Cancel \]`)
	term.types("web").presses(keymap.NextButton, keymap.Choose).sees("Type prod-eu/web exactly")

	line := w.terminal(80, 24, "set", "prod-eu/web", "size=9").types("y" + enter).sees(`Apply\? \[y/N\]`)
	line.types(enter).sees("cancelled").exits(2)
	w.nothingSent()
	w.terminal(80, 24, "delete", "prod-eu/web").sees("Type prod-eu/web to confirm").types("prod-eu/web" + enter).exits(0)
}

func TestTheFormChecksAsYouTypeAndEditsMapsListsAndRecords(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	const pool = "prod-hz/batch"
	term := w.dashboard(pool).presses(keymap.Edit).types(backspace + backspace).sees("size: needs a value").types("12")
	goTo := func(key string) *terminal {
		return term.presses(keymap.FindField).types(key + enter).sees("▸.. ?" + key)
	}
	goTo("kubeAPIQPS").types("51").sees("use 0-50").types(backspace + backspace + "9")
	goTo("kubeReserved.memory").types("2Gi").sees("~27.5Gi → ~26.5Gi")
	goTo("containerLogMaxFiles").presses(keymap.Unset).sees("unset +was 5")
	goTo("clusterDNS").types("10.0.0.10").presses(keymap.Review).types("10.0.0.11").presses(keymap.Review).sees("clusterDNS +10.0.0.10", "clusterDNS +10.0.0.11")
	goTo("featureGates").types("RotateKubeletServerCertificate=true").presses(keymap.Review)
	goTo("tracing.endpoint").types("localhost:4317")
	goTo("memoryManagerPolicy").types(" ").sees("Static", "reservedMemory")
	goTo("reservedMemory").types("0:memory=1Gi").presses(keymap.Review).sees("3372Mi").presses(keymap.PrevField).types("0:memory=3372Mi")
	term.presses(keymap.CloseForm).sees("again to throw away").presses(keymap.Review)
	term.sees("policy in place", "1 at a time").presses(keymap.MoreAtOnce, keymap.MoreAtOnce).applies("prod-hz/batch", "3 at a time").sees(": done")

	const want = `{"kubelet_config":{"kubeReserved":{"cpu":"200m","memory":"2Gi","pid":"1000"},"systemReserved":{"cpu":"200m","memory":"1Gi"},"serializeImagePulls":false,` +
		`"clusterDNS":["10.0.0.10","10.0.0.11"],` +
		`"evictionHard":{"imagefs.available":"15%","memory.available":"300Mi","nodefs.available":"10%","nodefs.inodesFree":"5%"},` +
		`"featureGates":{"RotateKubeletServerCertificate":true},"kubeAPIQPS":9,"memoryManagerPolicy":"Static",` +
		`"reservedMemory":[{"numaNode":0,"limits":{"memory":"3372Mi"}}],"tracing":{"endpoint":"localhost:4317"}},"rolling_policy":{"max_parallelism":3}}`
	if got := w.Writes()[0].Body; got != want {
		t.Errorf("sent %s\nwant %s", got, want)
	}
}

func TestARivalBetweenFormAndConfirmationLosesNothing(t *testing.T) {
	for pool, labels := range map[string]string{"prod-hz/batch": "kubernetes_config.labels", "prod-eu/web": "config.labels"} {
		t.Run(pool, func(t *testing.T) {
			w := newWorld(t, sandbox.Options{}, "")
			rival := func(key string) {
				w.Mutate(pool, func(raw string) string {
					if gjson.Get(raw, labels).IsArray() {
						raw, _ = sjson.SetRaw(raw, labels+".-1", `{"key":"`+key+`","value":"theirs"}`)
					} else {
						raw, _ = sjson.Set(raw, labels+"."+key, "theirs")
					}
					return raw
				})
			}
			term := w.dashboard(pool).presses(keymap.Edit, keymap.FindField).types("labels" + enter + "mine=ours").presses(keymap.Review).sees("labels.mine +ours")
			rival("first")
			term.presses(keymap.Review).sees(`\[ Cancel \]`).loses(checkingPods)
			rival("mine")
			term.applies("").sees("conflict", "theirs is theirs,[ │\n]+ours[ │\n]+is[ │\n]+ours")
			w.nothingSent()
			term.presses(keymap.Dismiss).sees("labels.mine +ours").presses(keymap.Review).sees("someone else changed labels.mine")
			rival("second")
			term.applies("").sees(": done")
			if got := gjson.Get(w.Raw(pool), labels).Raw; strings.Count(got, "theirs") != 2 || !strings.Contains(got, "ours") {
				t.Errorf("the labels are %s", got)
			}
		})
	}
}

func TestEditingAsYAMLReopensAMistake(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	// The first visit adds a good line and a bad one; the second must find both, and the complaint.
	editor := filepath.Join(w.folder, "my editor")
	w.must(os.WriteFile(editor, []byte(`#!/bin/sh
PATH=/usr/bin:/bin
if grep -q '^# ! .*use 9 or 12' "$2"; then sed 's/^size: 10/size: 9/' "$2" >"$2.new"
else { sed 's/^size: 6/size: 10/; /^labels.tier/d' "$2"; echo 'labels.team: "007"'; } >"$2.new"; fi
mv "$2.new" "$2"
`), 0o700))
	w.env = append(w.env, "EDITOR=false", "VISUAL='"+editor+"' --wait")
	w.dashboard("prod-eu/web").presses(keymap.EditYAML).applies("", "6 → 9", "unset → 007", "web → unset", "Step 2").sees(": done")
	if got := gjson.Get(w.Raw("prod-eu/web"), "config.labels").Raw; got != `{"env":"prod","team":"007"}` || w.Nodes("prod-eu/web") != 9 {
		t.Errorf("the labels are %s", got)
	}
}

func TestUpgradeCloneDeleteAndUndo(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.dashboard("prod-eu/web").presses(keymap.Upgrade).sees("▸ 1.35.6-gke.1310000 +the control plane's", "current").types(enter)
	term.applies("prod-eu/web", "Replaces 6 nodes").sees(": done", "● RUNNING")
	term.presses(keymap.Clone).types("web-2").presses(keymap.Review).applies("", "Create gke/", "Adds 6 nodes").sees("web-2: done", "web-2 +prod-eu")
	term.presses(keymap.Down, keymap.Scale).types("3").presses(keymap.Review).applies("", "prod-eu/web-2", "Removes 3 nodes").sees("web-2: done", "web-2 +prod-eu +gke +● RUNNING +3")
	term.presses(keymap.ShowHistory).sees("▸.*size 6 → 3").presses(keymap.Undo).applies("", "3 → 6", "reverses entry").sees("done, undone").presses(keymap.Back).loses("History")
	term.presses(keymap.Delete).applies("prod-eu/web-2", "Removes 6 nodes", "nodes that will go").sees("web-2: done").loses("web-2 +prod-eu")

	file := filepath.Join(w.folder, "pool.yaml")
	w.must(os.WriteFile(file, []byte("settings: {size: 3, machine.type: e2-standard-2}"), 0o600))
	term.presses(keymap.Palette).types("create"+enter+file+enter).sees("New pool in prod-eu", "Name of the new pool").types("web-3").presses(keymap.Review).applies("", "e2-standard-2").sees("web-3: done")
}

func TestABusyClusterOffersToWait(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	id := w.OccupyCluster("prod-eu/web")
	term := w.dashboard("prod-eu/web").presses(keymap.Scale).types("9").presses(keymap.Review).sees(id[:30], "Wait for it").presses(keymap.NextButton, keymap.Choose).sees("waiting for")
	w.nothingSent()
	w.Release("prod-eu/web")
	term.applies("").sees(": done")
}

func TestCopyingGoesThroughTheTerminal(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.dashboard("prod-eu/web").presses(keymap.Scale).types("9").presses(keymap.Review).sees(`\[ Cancel \]`)
	for action, command := range map[keymap.Action]string{
		keymap.CopySet:    "pooldeck set gke/acme-platform/europe-west4/prod-eu/web size=9",
		keymap.CopyVendor: "gcloud container clusters resize prod-eu --node-pool=web --num-nodes=3 --location=europe-west4 --project=acme-platform",
	} {
		term.presses(action).receives("\x1b]52;c;" + base64.StdEncoding.EncodeToString([]byte(command)))
	}
}

func TestReadOnlyExplainsItself(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	w.terminal(80, 24, "--read-only", "prod-eu/web").sees("READ-ONLY", " 1 of 50").presses(keymap.Scale).sees("Read-only: pooldeck was started with --read-only")
	w.dashboard("apps-auto/pool-1").presses(keymap.Edit).sees("Autopilot manages this pool")
}

func TestAProcessKilledWhileSendingIsReportedByTheNext(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	for _, next := range []func(){
		func() {
			w.terminal(120, 24, "list", "prod-eu/web").sees("outcome is\\s+unknown", "size=6\\s+\\(sent:\\s+9\\)").exits(0)
		},
		func() { w.dashboard("").sees("outcome\\s+is\\s+unknown", "size=6\\s+\\(sent:\\s+9\\)") },
	} {
		arrived := make(chan struct{})
		w.Inject(sandbox.Fault{Kind: sandbox.Hang, Method: http.MethodPost, Times: 1})
		w.Intercept(func(method, _ string) {
			if method == http.MethodPost {
				close(arrived)
			}
		})
		victim := w.command("set", "prod-eu/web", "size=9", "--yes")
		w.must(victim.Start())
		<-arrived
		w.must(victim.Process.Kill())
		_ = victim.Wait()
		next()
	}
	if out, err := w.command("list", "prod-eu/web").CombinedOutput(); err != nil || strings.Contains(string(out), "unknown") {
		t.Errorf("it is reported twice (%v):\n%s", err, out)
	}
}

func TestSparingExistingNodesGivesOneConsistentPlan(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.dashboard("prod-hz/batch").presses(keymap.Edit, keymap.FindField).types("taints"+enter).presses(keymap.AddItem).types("x=y:NoExecute").presses(keymap.Review, keymap.Review)
	term.sees("evicts pods", "Type prod-hz/batch").presses(keymap.NewOnly).sees("existing nodes stay").loses("(?i)evict|Type prod-hz")
	term.applies("").sees(": done")
	if sent := w.Writes()[0].Body; gjson.Get(sent, "update_nodes").Raw != "false" {
		t.Errorf("sent %s", sent)
	}
}

func TestTheHeaderTellsOfHiddenPoolsAndMisspeltPolicies(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "policies: [{match: cluster=prod-ue, deletion: PREVENT}, {match: name=gpu, deletion: ABANDON}]")
	w.must(w.command("delete", "prod-eu/gpu", "--yes").Run())
	w.dashboard("").sees(`49 pools \+1 hidden`, `policy for "cluster=prod-ue" matches no pool`)
}
