package store

import (
	"slices"

	"pooldeck/model/journal"
)

// whole adds what other entries say of this one: its members, and the undo that reverses it.
func (r *reader) whole(entry located) journal.Entry {
	entry.UndoneBy = r.undoneBy(&entry)
	if entry.Batch != "" || len(r.lookup(byBatch.term(entry.ID))) == 0 {
		return entry.Entry
	}
	for member := range r.having(byBatch.term(entry.ID)) {
		member.UndoneBy = r.undoneBy(&member)
		entry.Pools = append(entry.Pools, member.Entry)
	}
	slices.Reverse(entry.Pools)
	return entry.Entry
}

// undoneBy is the ID of the first later undo that went well and was not itself undone.
func (r *reader) undoneBy(entry *located) string {
	if len(r.lookup(byUndoes.term(entry.ID))) == 0 {
		return ""
	}
	holder, isKnown := r.holders[entry.ID]
	if isKnown {
		return holder
	}
	first := entry.first
	for undo := range r.having(byUndoes.term(entry.ID)) {
		stillHolds := undo.first > first && undo.Result.OK() && r.undoneBy(&undo) == ""
		if stillHolds {
			holder = undo.ID
		}
	}
	r.holders[entry.ID] = holder
	return holder
}

// parentOf is the batch or migration that holds an entry. An entry whose parent is missing stands alone.
func (r *reader) parentOf(entry *located) (located, bool) {
	if entry.Batch == "" {
		return located{}, false
	}
	if r.lastParent.ID != entry.Batch {
		r.lastParent, _ = r.latest(entry.Batch)
	}
	return r.lastParent, r.lastParent.ID != "" && r.lastParent.Batch == ""
}
