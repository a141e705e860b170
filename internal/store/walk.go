package store

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"pooldeck/model/journal"
	"pooldeck/providers/parallel"
)

// blocks lists where each block starts, with its latest time as the term.
func (r *reader) blocks() []posting {
	indexed := r.section(timesSection)
	return slices.Concat(indexed, r.catalog.tailTimes)
}

// beginningIn lists the IDs of the entries whose first line is in the nth of the blocks.
func (r *reader) beginningIn(blocks []posting, n int) []string {
	end := r.catalog.stamp.Size
	if n+1 < len(blocks) {
		end = blocks[n+1].offset
	}
	r.moveWindow(blocks[n].offset, end-blocks[n].offset+usualEntry) // the last entry may go on into the next block
	var ids []string
	for offset := blocks[n].offset; offset < end && r.err == nil; {
		line := r.line(offset)
		id := journal.IDOf(line)
		continuesLast := len(ids) > 0 && ids[len(ids)-1] == id
		if !continuesLast && r.isFirstLine(id, offset) {
			ids = append(ids, strings.Clone(id))
		}
		offset += int64(len(line)) + 1
	}
	return ids
}

func (r *reader) isFirstLine(id string, offset int64) bool {
	lines := r.lookup(byID.term(id))
	return len(lines) > 0 && lines[0].offset == offset
}

// unlessMember reads an entry whole. It does not find a member, which is listed only inside its batch.
func (r *reader) unlessMember(id string) (journal.Entry, bool) {
	entry, found := r.latest(id)
	_, isMember := r.parentOf(&entry)
	if !found || isMember {
		return journal.Entry{}, false
	}
	return r.whole(entry), true
}

func (r *reader) newest(yield func(journal.Entry) bool) {
	blocks := r.blocks()
	for n := range slices.Backward(blocks) {
		for _, id := range slices.Backward(r.beginningIn(blocks, n)) {
			entry, found := r.unlessMember(id)
			if found && !yield(entry) {
				return
			}
		}
	}
}

func (r *reader) since(from time.Time, yield func(journal.Entry) bool) {
	blocks := r.blocks()
	start := slices.IndexFunc(blocks, func(b posting) bool { return from.IsZero() || int64(b.term) >= from.Unix() })
	if start < 0 {
		return
	}
	blocks = blocks[start:]
	isRecent := func(entry journal.Entry) bool { return from.IsZero() || !entry.Time.Before(from) }
	yieldIfRecent := func(entry journal.Entry) bool {
		isWanted := isRecent(entry) || slices.ContainsFunc(entry.Pools, isRecent)
		return !isWanted || yield(entry)
	}
	for _, parent := range r.parentsBefore(blocks) {
		if !yieldIfRecent(r.whole(parent)) {
			return
		}
	}
	r.readSideBySide(blocks, yieldIfRecent)
}

// entriesIn lists the entries that begin in the nth of the blocks, and are no members of others.
func (r *reader) entriesIn(blocks []posting, n int) []journal.Entry {
	ids := r.beginningIn(blocks, n)
	entries := make([]journal.Entry, 0, len(ids))
	for _, id := range ids {
		entry, found := r.unlessMember(id)
		if found {
			entries = append(entries, entry)
		}
	}
	return entries
}

// readSideBySide yields the entries of some blocks in order, while other processors take turns at reading them.
func (r *reader) readSideBySide(blocks []posting, yield func(journal.Entry) bool) {
	const mostReaders, readAhead = 4, 16
	type result struct {
		entries []journal.Entry
		err     error
	}
	results := make([]chan result, min(runtime.GOMAXPROCS(0), mostReaders))
	unwanted := make(chan struct{})
	var readers parallel.Group
	defer readers.Wait()
	defer close(unwanted)
	for turn := range results {
		results[turn] = make(chan result, readAhead)
		own := newReader(r.journal, r.file)
		own.catalog = r.catalog
		readers.Go(func() {
			for n := turn; n < len(blocks); n += len(results) {
				entries := own.entriesIn(blocks, n)
				select {
				case results[turn] <- result{entries, own.err}:
				case <-unwanted:
					return
				}
			}
		})
	}
	for n := range blocks {
		next := <-results[n%len(results)]
		r.err = cmp.Or(r.err, next.err)
		for _, entry := range next.entries {
			if !yield(entry) {
				return
			}
		}
	}
}

// parentsBefore lists the batches that began before some blocks and have members in them, oldest first.
func (r *reader) parentsBefore(blocks []posting) []located {
	if blocks[0].offset == 0 {
		return nil
	}
	parents := map[string]located{}
	for n := range blocks {
		for _, id := range r.beginningIn(blocks, n) {
			entry, _ := r.latest(id)
			parent, isMember := r.parentOf(&entry)
			if isMember && parent.first < blocks[0].offset {
				parents[parent.ID] = parent
			}
		}
	}
	return slices.SortedFunc(maps.Values(parents), func(a, b located) int { return cmp.Compare(a.first, b.first) })
}
