package journal_test

import (
	"slices"
	"strings"
	"testing"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/settings"
)

func parse(t *testing.T, lines ...string) []journal.Entry {
	t.Helper()
	entries, err := journal.Parse(strings.NewReader(strings.Join(lines, "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

func standings(entries []journal.Entry) string {
	var parts []string
	for _, entry := range entries {
		parts = append(parts, entry.ID+" "+entry.Standing())
	}
	return strings.Join(parts, "; ")
}

func TestTheLastLineOfAnEntryCountsAndATornOneLosesOnlyItself(t *testing.T) {
	entries := parse(t, `{"id":"a","outcome":"sending"}`, `{"id":"b","outc`,
		`{"id":"c","outcome":"failed"}`, `{"id":"a","outcome":"done"}`)
	if got := standings(entries); got != "a done; c failed" {
		t.Errorf("got %q", got)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	_, err := journal.Parse(strings.NewReader(`{"formatVersion":2,"id":"a"}`))
	if err == nil || !strings.Contains(err.Error(), "upgrade pooldeck") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyAnUndoThatHoldsCounts(t *testing.T) {
	const edit, undo = `{"id":"a","outcome":"done"}`, `{"id":"b","undoes":"a","outcome":"done"}`
	for want, lines := range map[string][]string{
		"a done, undone; b done":         {edit, undo},
		"a done; b failed":               {edit, `{"id":"b","undoes":"a","outcome":"failed"}`},
		"a done; b done, undone; c done": {edit, undo, `{"id":"c","undoes":"b","outcome":"done"}`},
	} {
		if got := standings(parse(t, lines...)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestABatchHoldsItsPoolsEntries(t *testing.T) {
	entries := parse(t,
		`{"id":"all","kind":"batch","outcome":"sending","canary":"k","canaryReady":3}`,
		`{"id":"one","kind":"edit","batch":"all","outcome":"done","steps":[{"result":"done","operation":"op-1"}]}`)
	if len(entries) != 1 || standings(journal.Flatten(entries)) != "all running; one done" || !entries[0].Changed() {
		t.Fatalf("got %+v", entries)
	}
	if entry, _, _ := journal.StartedBy(entries, "op-1"); entry.ID != "one" {
		t.Errorf("op-1 was started by %q", entry.ID)
	}
	if entry, _ := journal.Find(entries, "one"); entry.Batch != "all" {
		t.Errorf("found %+v", entry)
	}
	if got := entries[0].AllCanaries(); !slices.Equal(got, []journal.CanaryRecord{{Key: "k", Ready: 3}}) {
		t.Errorf("the canaries are %+v", got)
	}
}

func TestARerunIsTheSameChangeToTheSameSelection(t *testing.T) {
	a := settings.Edit{Key: "labels.a", Value: settings.Is("1")}
	b := settings.Edit{Key: "labels.b"}
	batch := journal.Entry{Kind: model.BatchKind, Target: "name=web prod", Edits: []settings.Edit{a, b}}
	if !batch.Repeats(" name=web  prod", []settings.Edit{b, a}, false) {
		t.Error("spacing and order made it another batch")
	}
	if batch.Repeats("name=web", batch.Edits, false) ||
		batch.Repeats(batch.Target, batch.Edits[:1], false) || batch.Repeats(batch.Target, batch.Edits, true) {
		t.Error("another batch passed for a rerun")
	}
}

func TestAReportSaysWhichStepsWereApplied(t *testing.T) {
	entry := journal.Entry{Target: "c/web", Result: journal.Partial, Message: "quota", Steps: []journal.StepRecord{
		{Title: "labels", Result: journal.Done},
		{Title: "size", Result: journal.Rejected},
		{Title: "version", Result: journal.NotSent},
	}}
	want := []string{
		"c/web: partly applied: quota", "  step 1, labels: applied",
		"  step 2, size: refused", "  step 3, version: not applied",
	}
	if got := entry.Report(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
