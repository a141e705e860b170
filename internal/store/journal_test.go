package store_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"pooldeck/internal/store"
	"pooldeck/model/journal"
)

func ids(t *testing.T, j *store.Journal) string {
	t.Helper()
	writes, err := j.Read()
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

func TestANewerFormatIsRefusedNotMisread(t *testing.T) {
	if _, err := journal.Parse(strings.NewReader(`{"formatVersion":2,"id":"a"}`)); err == nil || !strings.Contains(err.Error(), "upgrade pooldeck") {
		t.Errorf("got %v", err)
	}
}

func FuzzJournal(f *testing.F) {
	f.Add(`{"id":"a","kind":"batch"}` + "\n" + `{"id":"b","batch":"a","undoes":"b","steps":[{"changes":[{"old":null,"new":"1"}]}]}` + "\n{")
	f.Fuzz(func(t *testing.T, damage string) {
		const id = "the one that is whole"
		writes, err := journal.Parse(strings.NewReader(damage + "\n" + `{"formatVersion":1,"id":"` + id + `"}` + "\n"))
		if _, found := journal.Find(writes, id); err == nil && !found {
			t.Fatal("damage before a line lost that line")
		}
		for _, write := range writes {
			write.Summary()
			write.Report()
		}
	})
}
