package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"pooldeck/model/journal"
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

func (r *reader) newest(yield func(journal.Entry) bool) {
	blocks := r.blocks()
	for n := range slices.Backward(blocks) {
		for _, id := range slices.Backward(r.beginningIn(blocks, n)) {
			entry, found := r.latest(id)
			_, isMember := r.parentOf(&entry)
			if found && !isMember && !yield(r.whole(entry)) {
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
	yieldIfRecent := func(entry located) bool {
		whole := r.whole(entry)
		isWanted := isRecent(whole) || slices.ContainsFunc(whole.Pools, isRecent)
		return !isWanted || yield(whole)
	}
	for _, parent := range r.parentsBefore(blocks) {
		if !yieldIfRecent(parent) {
			return
		}
	}
	for n := range blocks {
		for _, id := range r.beginningIn(blocks, n) {
			entry, found := r.latest(id)
			_, isMember := r.parentOf(&entry)
			if found && !isMember && !yieldIfRecent(entry) {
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
