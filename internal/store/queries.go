package store

import (
	"iter"
	"slices"
	"time"

	"pooldeck/model"
	"pooldeck/model/journal"
)

// Entries are read as they are asked for, each with its UndoneBy and its members. A failure comes last.
type Entries iter.Seq2[journal.Entry, error]

// Collect reads them all.
func (entries Entries) Collect() ([]journal.Entry, error) {
	var all []journal.Entry
	for entry, err := range entries {
		if err != nil {
			return nil, err
		}
		all = append(all, entry)
	}
	return all, nil
}

// First is the first that is wanted, or nil.
func (entries Entries) First(wanted func(journal.Entry) bool) (*journal.Entry, error) {
	for entry, err := range entries {
		if err != nil {
			return nil, err
		}
		if wanted(entry) {
			return &entry, nil
		}
	}
	return nil, nil
}

func (j *Journal) entries(walk func(r *reader, yield func(journal.Entry) bool)) Entries {
	return func(yield func(journal.Entry, error) bool) {
		wantsMore := true
		err := j.read(func(r *reader) {
			walk(r, func(entry journal.Entry) bool {
				if r.err != nil {
					return false // the entry may lack its members or its undo
				}
				wantsMore = yield(entry, nil)
				return wantsMore
			})
		})
		if err != nil && wantsMore {
			yield(journal.Entry{}, err)
		}
	}
}

func (j *Journal) having(terms ...term) Entries {
	return j.entries(func(r *reader, yield func(journal.Entry) bool) {
		for entry := range r.having(terms...) {
			if !yield(r.whole(entry)) {
				return
			}
		}
	})
}

// Find returns the entry with an ID, be it a member or not.
func (j *Journal) Find(id string) (entry journal.Entry, found bool, err error) {
	err = j.read(func(r *reader) {
		var latest located
		latest, found = r.latest(id)
		if found {
			entry = r.whole(latest)
		}
	})
	return entry, found && err == nil, err
}

// Newest lists the entries newest first. Members are only inside their batches.
func (j *Journal) Newest() Entries { return j.entries((*reader).newest) }

// Since lists, oldest first, the entries that began at or after a time, or have a member that did.
// The zero time gives the whole journal. Members are only inside their batches.
func (j *Journal) Since(from time.Time) Entries {
	return j.entries(func(r *reader, yield func(journal.Entry) bool) { r.since(from, yield) })
}

// OfPool lists the writes to a pool, members of batches too, newest first.
// Addresses add the entries that have them as their target, by name or by ID, such as a deleted namesake's.
func (j *Journal) OfPool(key model.Key, addresses ...string) Entries {
	terms := []term{byPool.term(string(key))}
	for _, address := range addresses {
		terms = append(terms, byTarget.term(address))
	}
	return j.having(terms...)
}

// OfNamesakes lists the entries for all pools whose name or ID is the last part of an address, newest first.
func (j *Journal) OfNamesakes(address string) Entries {
	return j.having(byName.term(lastPart(address)))
}

// ForNewNodesOnly lists a pool's writes that were kept off its existing nodes, newest first.
func (j *Journal) ForNewNodesOnly(key model.Key) Entries {
	return j.having(newNodesOnly.term(string(key)))
}

// WithTarget lists the entries for an address, or the batches of a selection, newest first.
func (j *Journal) WithTarget(target string) Entries { return j.having(byTarget.term(target)) }

// Undos lists the attempts to undo an entry, newest first.
func (j *Journal) Undos(id string) Entries { return j.having(byUndoes.term(id)) }

// Unfinished lists the entries of a kind, such as batches, that neither ended well nor were undone, newest first.
func (j *Journal) Unfinished(kind model.WriteKind) Entries {
	return func(yield func(journal.Entry, error) bool) {
		for entry, err := range j.having(unfinished.term(string(kind))) {
			if entry.UndoneBy == "" && !yield(entry, err) {
				return
			}
		}
	}
}

// StartedBy finds the entry, and its step, that started an operation. What cannot be read started none.
func (j *Journal) StartedBy(operationID string) (journal.Entry, journal.StepRecord, bool) {
	started := func(step journal.StepRecord) bool { return step.Operation == operationID }
	// A rollout that is steered keeps its operation, so the oldest entry is the one that started it.
	entries, _ := j.having(byOperation.term(operationID)).Collect()
	for _, entry := range slices.Backward(entries) {
		if i := slices.IndexFunc(entry.Steps, started); i >= 0 {
			return entry, entry.Steps[i], true
		}
	}
	return journal.Entry{}, journal.StepRecord{}, false
}

// CancelOf finds the entry that cancelled an operation, or nil. What cannot be read cancelled none.
func (j *Journal) CancelOf(operation model.Operation) *journal.Entry {
	// A cancel that is still being sent does not name its operation yet.
	candidates := j.having(byOperation.term(operation.ID), unfinished.term(string(model.SteerKind)))
	cancel, _ := candidates.First(func(entry journal.Entry) bool { return entry.Cancels(operation) })
	return cancel
}

// recent is what Recent last returned.
type recent struct {
	catalog *catalog
	limit   int
	entries []journal.Entry
}

// Recent lists the latest entries, oldest first, until it has limit of them, members included.
// While the journal stays as it is, it returns the same slice without reading, so callers must not change it.
func (j *Journal) Recent(limit int) ([]journal.Entry, error) {
	var entries []journal.Entry
	err := j.read(func(r *reader) {
		if last := j.recent.Load(); last != nil && last.catalog == r.catalog && last.limit == limit {
			entries = last.entries
			return
		}
		count := 0
		for entry := range r.newest {
			entries = append(entries, entry)
			count += 1 + len(entry.Pools)
			if count >= limit {
				break
			}
		}
		slices.Reverse(entries)
		if r.err == nil {
			j.recent.Store(&recent{r.catalog, limit, entries})
		}
	})
	return entries, err
}
