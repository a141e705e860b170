package store_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pooldeck/internal/store"
	"pooldeck/model"
	"pooldeck/model/journal"
)

func ids(t *testing.T, j *store.Journal) string {
	t.Helper()
	writes, err := j.Since(time.Time{}).Collect()
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, write := range writes {
		all = append(all, write.ID+":"+string(write.Result))
	}
	return strings.Join(all, " ")
}

func add(t *testing.T, j *store.Journal, write journal.Entry) {
	t.Helper()
	if err := j.Append(write); err != nil {
		t.Error(err)
	}
}

func TestATornLineLosesOnlyItself(t *testing.T) {
	j := store.At(t.TempDir())
	add(t, j, journal.Entry{ID: "a", Result: journal.Sending})
	add(t, j, journal.Entry{ID: "a", Result: journal.Done})
	add(t, j, journal.Entry{ID: "b", Result: journal.Sending})
	info, _ := os.Stat(j.Path())
	if err := os.Truncate(j.Path(), info.Size()-9); err != nil {
		t.Fatal(err)
	}
	add(t, j, journal.Entry{ID: "c", Result: journal.Done})
	if got := ids(t, j); got != "a:done c:done" {
		t.Errorf("got %s", got)
	}
}

func TestTwoCopiesDoNotCorruptIt(t *testing.T) {
	const copies, each = 4, 25
	folder := t.TempDir()
	var writers sync.WaitGroup
	for n := range copies {
		writers.Go(func() {
			for i := range each {
				add(t, store.At(folder), journal.Entry{ID: fmt.Sprint(n, "-", i), Message: strings.Repeat("x", 70_000)})
			}
		})
	}
	writers.Wait()
	if got := len(strings.Fields(ids(t, store.At(folder)))); got != copies*each {
		t.Errorf("%d entries can be read, want %d", got, copies*each)
	}
}

func TestAWriteUnderWayIsNoOrphan(t *testing.T) {
	j := store.At(t.TempDir())
	release, err := j.Hold("a")
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	add(t, j, journal.Entry{ID: "a", Result: journal.Sending})
	if err := j.Orphans(func(write journal.Entry) bool { t.Errorf("%s was taken for an orphan", write.ID); return false }); err != nil {
		t.Error(err)
	}
	if _, err := j.Hold("a"); err == nil {
		t.Error("a second run of one entry was allowed")
	}
}

func TestAKillBeforeTheFirstLineLeavesNoLastingMark(t *testing.T) {
	folder := t.TempDir()
	mark := filepath.Join(folder, "running", "a")
	check(t, os.Mkdir(filepath.Dir(mark), 0o700))
	check(t, os.WriteFile(mark, nil, 0o600))
	check(t, store.At(folder).Orphans(func(journal.Entry) bool { t.Error("there is no entry to settle"); return false }))
	if _, err := os.Stat(mark); err == nil {
		t.Error("the mark is still there")
	}
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func written(tb testing.TB, lines ...string) *store.Journal {
	tb.Helper()
	j := store.At(tb.TempDir())
	check(tb, os.WriteFile(j.Path(), []byte(strings.Join(lines, "\n")), 0o600))
	return j
}

func standings(t *testing.T, entries store.Entries) string {
	t.Helper()
	all, err := entries.Collect()
	check(t, err)
	var parts []string
	for _, entry := range journal.Flatten(all) {
		parts = append(parts, entry.ID+" "+entry.Standing())
	}
	return strings.Join(parts, "; ")
}

func TestTheLastLineOfAnEntryCounts(t *testing.T) {
	j := written(t, `{"id":"a","outcome":"sending"}`, `{"id":"b","outc`,
		`{"id":"c","outcome":"failed"}`, `{"id":"a","outcome":"done"}`, `{"id":"c","outcome":"do`)
	if got := standings(t, j.Since(time.Time{})); got != "a done; c failed" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyAnUndoThatHoldsCounts(t *testing.T) {
	const edit, undo = `{"id":"a","outcome":"done"}`, `{"id":"b","undoes":"a","outcome":"done"}`
	for want, lines := range map[string][]string{
		"a done, undone; b done":         {edit, undo},
		"a done; b failed":               {edit, `{"id":"b","undoes":"a","outcome":"failed"}`},
		"a done; b done, undone; c done": {edit, undo, `{"id":"c","undoes":"b","outcome":"done"}`},
	} {
		if got := standings(t, written(t, lines...).Since(time.Time{})); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnEntryOfAnyKindHoldsItsMembers(t *testing.T) {
	for _, kind := range []model.WriteKind{model.BatchKind, "another"} {
		j := written(t,
			`{"id":"all","kind":"`+string(kind)+`","outcome":"failed","canary":"k","canaryReady":3}`,
			`{"id":"one","kind":"edit","batch":"all","outcome":"done","steps":[{"result":"done","operation":"op-1"}]}`)
		entries, _ := j.Newest().Collect()
		if len(entries) != 1 || standings(t, j.Unfinished(kind)) != "all failed; one done" || !entries[0].Changed() {
			t.Fatalf("got %+v", entries)
		}
		if entry, _, _ := j.StartedBy("op-1"); entry.ID != "one" {
			t.Errorf("op-1 was started by %q", entry.ID)
		}
		if entry, _, _ := j.Find("one"); entry.Batch != "all" {
			t.Errorf("found %+v", entry)
		}
		if got := entries[0].AllCanaries(); !slices.Equal(got, []journal.CanaryRecord{{Key: "k", Ready: 3}}) {
			t.Errorf("the canaries are %+v", got)
		}
	}
}

func TestANewerFormatIsRefusedNotMisread(t *testing.T) {
	_, err := written(t, `{"formatVersion":2,"id":"a"}`).Newest().Collect()
	if err == nil || !strings.Contains(err.Error(), "upgrade pooldeck") {
		t.Errorf("got %v", err)
	}
}

func FuzzJournal(f *testing.F) {
	f.Add(`{"id":"a","kind":"batch"}` + "\n" + `{"id":"b","batch":"a","undoes":"b","steps":[{"changes":[{"old":null,"new":"1"}]}]}` + "\n{")
	f.Fuzz(func(t *testing.T, damage string) {
		const id = "the one that is whole"
		j := written(t, damage, `{"formatVersion":1,"id":"`+id+`"}`, "")
		if _, found, err := j.Find(id); err == nil && !found {
			t.Fatal("damage before a line lost that line")
		}
		writes, _ := j.Newest().Collect() // none, if the damage is a newer format
		for _, write := range writes {
			write.Summary()
			write.Report()
		}
	})
}
