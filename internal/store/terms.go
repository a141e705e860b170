package store

import (
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"pooldeck/model/journal"
)

// field is something that entries are looked up by. Raise indexVersion when these, or termsOf, change.
type field uint64

const (
	byID field = iota
	byBatch
	byUndoes
	byPool
	byTarget
	// byName holds the last parts of the targets, by which people mostly name a pool.
	byName
	byOperation
	// newNodesOnly holds the pools that had a change for new nodes only, and unfinished the kinds of
	// the entries that did not end well. Both are rare, and so are looked up without reading the rest.
	newNodesOnly
	unfinished
)

// term is the hash of a field and its value. The index only says where to look: queries test what they find.
type term uint64

func (f field) term(value string) term {
	if f == byTarget {
		value = withPlainSpacing(value)
	}
	hash := term(xxhash.Sum64String(value) + uint64(f))
	// A walk through the whole journal looks up only IDs, so they keep to one half of the index.
	const otherHalf = 1 << 63
	if f == byID || f == byBatch || f == byUndoes {
		return hash &^ otherHalf
	}
	return hash | otherHalf
}

// withPlainSpacing makes one target of queries that differ only in their spacing.
func withPlainSpacing(target string) string {
	if !strings.ContainsFunc(target, unicode.IsSpace) {
		return target
	}
	return strings.Join(strings.Fields(target), " ")
}

func lastPart(address string) string { return address[strings.LastIndexByte(address, '/')+1:] }

// termsOf reports every field and value that finds an entry, apart from its ID.
func termsOf(entry *journal.Entry, add func(field, string)) {
	add(byBatch, entry.Batch)
	add(byUndoes, entry.Undoes)
	add(byPool, string(entry.Key))
	add(byTarget, entry.Target)
	add(byName, lastPart(entry.Target))
	if entry.TargetByID != entry.Target {
		add(byTarget, entry.TargetByID)
		add(byName, lastPart(entry.TargetByID))
	}
	for _, step := range entry.Steps {
		add(byOperation, step.Operation)
	}
	if entry.NewNodesOnly {
		add(newNodesOnly, string(entry.Key))
	}
	if !entry.Result.OK() {
		add(unfinished, string(entry.Kind))
	}
}

func hasTerm(entry *journal.Entry, wanted term) bool {
	found := false
	termsOf(entry, func(f field, value string) { found = found || value != "" && f.term(value) == wanted })
	return found
}
