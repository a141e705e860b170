package e2e_test

import (
	"testing"

	"pooldeck/internal/sandbox"
)

const ctrlU = "\x15"

func TestAuditFiltersByWordsAndQueryTerms(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.dashboard("").types("a").sees("pool-error").types("G/flink").sees(`/ flink .* 1 of \d+ match`, "▸.*unit-slip")
	term.types(enter+"f").sees("Edit .*/flink", `kubeReserved.memory +500Mi +was 500m`).types(esc).sees("again")
	term.types(esc).sees(`/ flink +1 of`).types(esc).loses(`\d match`).sees("Audit", "▸.*unit-slip", "cpu-limits-off")

	term.types("/CRITICAL provider = gke !skew"+enter).sees(` 1 of \d+ match`, "▸.*pool-error +ml-us/gpu-a100")
	term.types("/thousandths").sees(` 1 of \d+ match`, "▸.*flink")
	term.types(ctrlU+"state=EROR"+enter).sees("did you mean ERROR", "enter keeps")
	term.types(ctrlU+"nowhere"+enter+"f").sees(" 0 of ", "Nothing matches", "no finding under the cursor")
	w.nothingSent()
}

func TestHistoryUndoesTheEntryThatTheFilterShows(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	w.must(w.command("set", "prod-eu/web", "size=9", "--yes", "--wait").Run())
	w.must(w.command("set", "aws-west/fixed", "size=5", "--yes", "--wait").Run())
	term := w.dashboard("").types("H").sees("▸.*aws-west/fixed")
	term.types("/prod-eu"+enter).sees("1 of 2 match", "▸.*prod-eu/web").loses("aws-west")
	term.types("u").sees("9 → 6", `\[ Cancel \]`)
}

func TestHelpRolloutsAndSourcesFilter(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	w.StartRollout("prod-eu/web", sandbox.Script{Hold: true})
	w.StartRollout("prod-hz/batch", sandbox.Script{Hold: true})
	term := w.dashboard("").resize(160, 48)
	term.types("?/qqq").sees(` 0 of \d+ match`).types(ctrlU+"gcloud"+enter).sees(` 1 of \d+ match`, "as a gcloud command")
	term.types("w").sees("2 in flight").types("/provider=ack"+enter).sees("1 of 2 match", "▸.*prod-hz/batch")
	term.types("/prod-eu" + enter + "x").sees("Steer prod-eu/web").types(esc).loses("Steer")
	term.types("i/vmware"+enter+"r").sees("1 of 4 match", "Reading gke-vmware/acme-platform again")
}

func TestTextTypedWhereThereIsNoFilterRunsNothing(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.dashboard("").types(" j =").sees("Compare", "differences")
	term.types("/").sees("no filter").types("qawiH?" + enter + "A").sees("Compare +\\d+ settings")
	term.types("n").sees(`n \(next-match\) does nothing here`)
}

func TestTheBatchScreenHasNoFilter(t *testing.T) {
	w, query, _ := twenty(t)
	term := markAndLabel(w, query).sees("soaking").types("/aqqq").sees("Batch", "no filter")
	term.types(enter).loses("no filter").sees("Batch")
}

func TestTextTypedAfterARefusalRunsNothing(t *testing.T) {
	for name, test := range map[string]struct{ keys, screen, reason string }{
		"edit":           {"equal=a" + enter + "ia", "POOL", "Read-only"},
		"scale":          {"s12" + enter + "w", "POOL", "Read-only"},
		"clone":          {"Cweb-faq", "POOL", "Read-only"},
		"fix":            {"afwish", "Audit", "finding"},
		"another screen": {"Hequal", "History", "e does nothing here"},
		"plain paste":    {"rm -f quota" + enter + "wait", "POOL", "r does nothing here"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, sandbox.Options{}, "")
			term := w.terminal(160, 48, "--read-only").sees("4/4 sources").types(test.keys)
			term.sees(test.reason, "What you typed next was ignored")
			// The paste is answered only after all the keys before it.
			term.types(esc).loses("ignored").types("\x1b[200~q\x1b[201~").sees("The paste was ignored", test.screen)
		})
	}
}
