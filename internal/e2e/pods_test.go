package e2e_test

import (
	"os"
	"testing"

	"pooldeck/internal/sandbox"
	"pooldeck/keymap"
)

func TestTheDemosBrokenPoolsAreMendedFromTheAudit(t *testing.T) {
	for pool, change := range map[string]struct{ key, name string }{
		"shop-sg/promo":  {"network.vswitches", ""},
		"ml-us/gpu-a100": {"zones", "ml-us/gpu-a100"},
	} {
		t.Run(pool, func(t *testing.T) {
			w := newWorld(t, sandbox.Options{}, "")
			term := w.dashboard(pool).presses(keymap.ShowAudit).sees("▸ ✖ critical +pool-error", "fix: "+change.key)
			term.presses(keymap.Fix).sees("Edit ", change.key).presses(keymap.Review).sees(`\[ Cancel \]`).loses(checkingPods)
			term.applies(change.name).sees(pool + ": done").loses("pool-error")
		})
	}
}

func TestNodesNowOnAnAutoscaledPool(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.dashboard("prod-eu/workers").presses(keymap.Scale).sees("Need nodes now").presses(keymap.PrevField).types("15")
	term.presses(keymap.Review).applies("", "Adds 3 nodes").sees(": done")
	if nodes := w.Nodes("prod-eu/workers"); nodes != 15 {
		t.Errorf("the pool has %d nodes", nodes)
	}
}

func TestTheDashboardShowsPods(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.dashboard("prod-eu/web").presses(keymap.Delete).sees("shop/checkout +3 stranded").presses(keymap.Dismiss)
	term.presses(keymap.Open).sees("Requested by pods", `CPU +█+░+ 64%`).presses(keymap.RunningKubelet).sees("As gke-prod-eu-web-", "maxPods +110 +110")
	term.presses(keymap.NextTab, keymap.NextTab, keymap.NextTab).sees(`shop/cart +Deployment +4 .* allows 1`)
	w.StartRollout("data-us/ledger", sandbox.Script{Stall: true})
	term.presses(keymap.ShowRollouts).sees("budget ledger/postgres holds pod")
	w.nothingSent()
}

func TestACKIssuesACredentialWhenTheOperatorAsks(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	none := w.folder + "/none.yaml"
	w.must(os.WriteFile(none, nil, 0o600))
	term := w.terminal(80, 24, "--config", none).sees("50 pools").presses(keymap.Filter).types("prod-hz/batch" + enter).sees("▸ +batch")
	term.presses(keymap.Open).sees("T asks ACK for a temporary credential").presses(keymap.IssueCredential).sees(`CPU +█+░+ 68%`)
}
