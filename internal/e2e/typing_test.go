package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pooldeck/internal/sandbox"
	"pooldeck/keymap"
)

func TestAuditFiltersByWordsAndQueryTerms(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.dashboard("").presses(keymap.ShowAudit).sees("pool-error", "stranded-pods").presses(keymap.Bottom, keymap.Filter).types("flink").sees(`/ flink .* 1 of \d+ match`, "▸.*unit-slip")
	term.types(enter).presses(keymap.Fix).sees("Edit .*/flink", `kubeReserved.memory +500Mi +was 500m`).presses(keymap.CloseForm).sees("again")
	term.presses(keymap.CloseForm).sees(`/ flink +1 of`).presses(keymap.Back).loses(`\d match`).sees("Audit", "▸.*unit-slip", "cpu-limits-off")

	term.presses(keymap.Filter).types("CRITICAL provider = gke !skew"+enter).sees(` 2 of \d+ match`, "▸.*pool-error +ml-us/gpu-a100")
	term.presses(keymap.Filter).types("thousandths").sees(` 1 of \d+ match`, "▸.*flink")
	term.types(ctrlU+"state=EROR"+enter).sees("did you mean ERROR", "enter keeps")
	term.types(ctrlU+"nowhere"+enter).presses(keymap.Fix).sees(" 0 of ", "Nothing matches", "no finding under the cursor")
	w.nothingSent()
}

func TestHistoryUndoesTheEntryThatTheFilterShows(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	w.must(w.command("set", "prod-eu/web", "size=9", "--yes", "--wait").Run())
	w.must(w.command("set", "aws-west/fixed", "size=5", "--yes", "--wait").Run())
	term := w.dashboard("").presses(keymap.ShowHistory).sees("▸.*aws-west/fixed")
	term.presses(keymap.Filter).types("prod-eu"+enter).sees("1 of 2 match", "▸.*prod-eu/web").loses("aws-west")
	term.presses(keymap.Undo).sees("9 → 6", `\[ Cancel \]`).loses(checkingPods)
}

func TestHelpRolloutsAndSourcesFilter(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	w.StartRollout("prod-eu/web", sandbox.Script{Hold: true})
	w.StartRollout("prod-hz/batch", sandbox.Script{Hold: true})
	term := w.dashboard("").resize(160, 48)
	term.presses(keymap.Help, keymap.Filter).types("qqq").sees(` 0 of \d+ match`).types(ctrlU+"gcloud"+enter).sees(` 1 of \d+ match`, "as a gcloud command")
	term.presses(keymap.ShowRollouts).sees("2 in flight").presses(keymap.Filter).types("provider=ack"+enter).sees("1 of 2 match", "▸.*prod-hz/batch")
	term.presses(keymap.Filter).types("prod-eu" + enter).presses(keymap.Steer).sees("Steer prod-eu/web").types(esc).loses("Steer")
	term.presses(keymap.ShowSources, keymap.Filter).types("vmware"+enter).presses(keymap.Retry).sees("1 of 4 match", "Reading gke-vmware/acme-platform again")
}

func TestTextTypedIntoAComparisonsFilterRunsNothing(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.dashboard("").presses(keymap.Mark, keymap.Down, keymap.Mark, keymap.ComparePool).sees("Compare", "differences")
	term.presses(keymap.Filter).types("qawiH?" + enter).sees("Nothing matches").presses(keymap.ShowAll).sees("Compare +\\d+ settings")
	term.presses(keymap.NextMatch).sees(`n \(next-match\) does nothing here`)
}

func TestTextTypedIntoTheBatchScreensFilterGivesNoOrder(t *testing.T) {
	w, query, _ := twenty(t)
	term := markAndLabel(w, query).sees("soaking").presses(keymap.Filter).types("xpss" + enter).sees("Nothing matches")
	term.presses(keymap.Back).sees("Batch", "running", "soaking")
}

func TestTextTypedAfterARefusalRunsNothing(t *testing.T) {
	for name, test := range map[string]struct {
		actions               []keymap.Action
		typed, screen, reason string
	}{
		"edit":           {[]keymap.Action{keymap.Edit}, "qual=a" + enter + "ia", "POOL", "Read-only"},
		"scale":          {[]keymap.Action{keymap.Scale}, "12" + enter + "w", "POOL", "Read-only"},
		"clone":          {[]keymap.Action{keymap.Clone}, "web-faq", "POOL", "Read-only"},
		"fix":            {[]keymap.Action{keymap.ShowAudit, keymap.Fix}, "wish", "Audit", "finding"},
		"another screen": {[]keymap.Action{keymap.ShowHistory, keymap.Edit}, "qual", "History", "e does nothing here"},
		"plain paste":    {nil, "rm -f quota" + enter + "wait", "POOL", "It works on nodes"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, sandbox.Options{}, "")
			term := w.terminal(160, 48, "--read-only").sees("4/4 sources").presses(test.actions...).types(test.typed)
			term.sees(test.reason, "What you typed next was ignored")
			// The paste is answered only after all the keys before it.
			term.types(esc).loses("ignored").pastes("q").sees("The paste was ignored", test.screen)
		})
	}
}

func TestALongPasteThatIsNotBracketedDoesNotHoldUpQuitting(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.dashboard("").resize(160, 48).presses(keymap.Filter).types(strings.Repeat("prod ", 4000) + "last")
	term.sees("prod last", "4096").presses(keymap.ForceQuit).exits(0)
}

func TestDebugLogsMessagesButNoTextAndNoSecret(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.terminal(80, 24, "--debug", "prod-hz/batch").sees("4/4 sources", " 1 of ")
	term.presses(keymap.YAML).sees(`\[YAML\]`).presses(keymap.Edit, keymap.FindField).types("labels" + enter + "note=typedword")
	term.pastes("pastedword").presses(keymap.Review, keymap.Review).applies("").sees(": done")
	term.presses(keymap.ForceQuit).exits(0)

	logs, err := filepath.Glob(filepath.Join(w.folder, "*", "pooldeck", "pooldeck.log"))
	if err != nil || len(logs) != 1 {
		t.Fatalf("found the logs %q: %v", logs, err)
	}
	log, err := os.ReadFile(logs[0])
	w.must(err)
	var messages strings.Builder
	for line := range strings.Lines(string(log)) {
		if strings.Contains(line, "msg=dashboard") {
			messages.WriteString(line)
		}
	}
	for _, want := range []string{"tea.PasteMsg", "action=edit", "intent=plan.EditIntent", "writes.ProgressMsg", "outcome=done"} {
		if !strings.Contains(messages.String(), want) {
			t.Errorf("the log lacks %s", want)
		}
	}
	for _, unwanted := range []string{"typedword", "pastedword", "nodepool_info", sandbox.UserData(), sandbox.Secret} {
		if strings.Contains(messages.String(), unwanted) {
			t.Errorf("the log holds %s", unwanted)
		}
	}
}
