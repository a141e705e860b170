package store_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pooldeck/internal/store"
	"pooldeck/model"
	"pooldeck/model/journal"
)

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// randomJournal has batches, undos, torn lines, and entries whose last line comes long after their first.
func randomJournal(seed uint64, from, to int) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	var text bytes.Buffer
	var running []journal.Entry
	write := func(entry journal.Entry) { _ = json.NewEncoder(&text).Encode(entry) }
	for n := from; n < to; n++ {
		entry := journal.Entry{
			FormatVersion: 1, ID: fmt.Sprint("e", n), Time: epoch.Add(time.Duration(n) * time.Minute), Kind: model.EditKind,
			Key: model.Key(fmt.Sprint("pool", random.IntN(to/10))), Result: journal.Sending, User: strings.Repeat("u", 300),
		}
		switch {
		case n%100 == 0:
			entry.Kind = model.BatchKind
		case random.IntN(5) == 0:
			entry.Batch = fmt.Sprint("e", random.IntN(n/100+1)*100)
		case random.IntN(5) == 0:
			entry.Undoes = fmt.Sprint("e", random.IntN(n))
		case random.IntN(50) == 0:
			text.WriteString(`{"id":"e0","outco` + "\n")
		}
		write(entry)
		running = append(running, entry)
		if len(running) > 200 {
			i := random.IntN(len(running))
			running[i].Result = journal.Done
			running[i].Steps = []journal.StepRecord{{Operation: "op-" + running[i].ID}}
			write(running[i])
			running = slices.Delete(running, i, i+1)
		}
	}
	return text.Bytes()
}

// readPlainly is what the documented format means, with no index. It returns every entry, members too.
func readPlainly(t *testing.T, path string) []journal.Entry {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	var all []journal.Entry
	position := map[string]int{}
	for line := range bytes.Lines(text) {
		var entry journal.Entry
		if json.Unmarshal(line, &entry) != nil {
			continue
		}
		if _, isKnown := position[entry.ID]; !isKnown {
			position[entry.ID] = len(all)
			all = append(all, entry)
		}
		all[position[entry.ID]] = entry
	}
	for i := range slices.Backward(all) {
		target, found := position[all[i].Undoes]
		if found && target < i && all[i].Result.OK() && all[i].UndoneBy == "" {
			all[target].UndoneBy = all[i].ID
		}
	}
	for _, entry := range all {
		if parent, found := position[entry.Batch]; found {
			all[parent].Pools = append(all[parent].Pools, entry)
		}
	}
	return all
}

func checkQueries(t *testing.T, j *store.Journal) {
	t.Helper()
	all := readPlainly(t, j.Path())
	compare := func(name string, entries store.Entries, isNewestFirst bool, wanted func(journal.Entry) bool) {
		t.Helper()
		got, err := entries.Collect()
		check(t, err)
		if isNewestFirst {
			slices.Reverse(got)
		}
		want := slices.DeleteFunc(slices.Clone(all), func(e journal.Entry) bool { return !wanted(e) })
		if len(want) == 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %d entries that differ from the %d wanted", name, len(got), len(want))
		}
	}
	isTop := func(e journal.Entry) bool { return e.Batch == "" }
	compare("all", j.Since(time.Time{}), false, isTop)
	compare("newest", j.Newest(), true, isTop)
	key := all[5].Key
	compare("pool", j.OfPool(key), true, func(e journal.Entry) bool { return e.Key == key })
	compare("unfinished", j.Unfinished(model.EditKind), true, func(e journal.Entry) bool {
		return e.Kind == model.EditKind && !e.Result.OK() && e.UndoneBy == ""
	})
	from := all[len(all)*3/4].Time
	isRecent := func(e journal.Entry) bool { return !e.Time.Before(from) }
	compare("since", j.Since(from), false, func(e journal.Entry) bool {
		return isTop(e) && (isRecent(e) || slices.ContainsFunc(e.Pools, isRecent))
	})
	for _, want := range all[:30] {
		got, _, _ := j.Find(want.ID)
		started, _, _ := j.StartedBy("op-" + want.ID)
		if !reflect.DeepEqual(got, want) || want.Result.OK() && started.ID != want.ID {
			t.Errorf("%s: found %+v, and its operation under %q", want.ID, got, started.ID)
		}
	}
}

func TestAnswersAreRightWhateverBecomesOfTheFiles(t *testing.T) {
	const count = 1000
	change := func(name string, edit func([]byte) []byte) func(*testing.T, string) {
		return func(t *testing.T, folder string) {
			content, err := os.ReadFile(filepath.Join(folder, name))
			check(t, err)
			check(t, os.WriteFile(filepath.Join(folder, name), edit(content), 0o600))
		}
	}
	appendUpTo := func(end int) func([]byte) []byte {
		return func(text []byte) []byte { return append(text, randomJournal(2, count, end)...) }
	}
	half := func(text []byte) []byte { return text[:len(text)/2] }
	for name, disturb := range map[string]func(*testing.T, string){
		"index deleted":   func(t *testing.T, folder string) { check(t, os.Remove(filepath.Join(folder, "journal.index"))) },
		"index truncated": change("journal.index", half),
		"index overwritten": change("journal.index", func(index []byte) []byte {
			clear(index[len(index)-5000 : len(index)-4000])
			return index
		}),
		"seal truncated":    change("journal.seal", half),
		"a little appended": change("journal.jsonl", appendUpTo(count+50)),
		"much appended":     change("journal.jsonl", appendUpTo(2*count)),
		"journal truncated": change("journal.jsonl", func(text []byte) []byte { return text[:len(text)*4/5] }),
		"journal replaced":  change("journal.jsonl", func([]byte) []byte { return randomJournal(3, 0, count+100) }),
		"journal edited in place": change("journal.jsonl", func(text []byte) []byte {
			return bytes.ReplaceAll(text, []byte(`e11"`), []byte(`x11"`))
		}),
	} {
		t.Run(name, func(t *testing.T) {
			j := written(t, string(randomJournal(1, 0, count)))
			check(t, os.Chtimes(j.Path(), epoch, epoch))
			_, _, err := j.Find("e1")
			check(t, err)
			folder := filepath.Dir(j.Path())
			disturb(t, folder)
			add(t, j, journal.Entry{ID: "last", Time: epoch.AddDate(1, 0, 0)})
			checkQueries(t, j)
		})
	}
}

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestACommandCostsTheSameInALongJournal(t *testing.T) {
	cost := func(count int) uint64 {
		folder := filepath.Dir(written(t, string(randomJournal(1, 0, count))).Path())
		command := func() {
			j := store.At(folder)
			add(t, j, journal.Entry{ID: store.NewID(), Key: "pool1", Result: journal.Done})
			_, found, _ := j.Find("e1")
			latest, _ := j.Newest().First(func(journal.Entry) bool { return true })
			writes, _ := j.OfPool("pool1").Collect()
			_, _, isOurs := j.StartedBy("someone else's")
			if !found || latest == nil || len(writes) == 0 || isOurs {
				t.Errorf("got %v, %v, %d writes, %v", found, latest, len(writes), isOurs)
			}
		}
		command()
		return allocated(command)
	}
	const aFewBlocks = 1 << 20 // the longer journal has some 18 MB
	if short, long := cost(1000), cost(20_000); long > short+aFewBlocks {
		t.Errorf("a command allocates %d bytes with 1,000 entries, and %d with 20,000", short, long)
	}
}

func TestAnUnchangedJournalIsNotReadAgainForTheScreen(t *testing.T) {
	j := written(t, string(randomJournal(1, 0, 1000)))
	first, _ := j.Recent(500)
	if cost := allocated(func() { _, _ = j.Recent(500) }); len(first) < 300 || cost > 10_000 {
		t.Errorf("got %d entries, and then allocated %d bytes", len(first), cost)
	}
	add(t, j, journal.Entry{ID: "new"})
	if after, _ := j.Recent(500); after[len(after)-1].ID != "new" {
		t.Error("the new entry is missing")
	}
}
