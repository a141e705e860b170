// Package settings holds a cloud's settings table and its values: parsing, reading and patching JSON, and redaction.
package settings

import (
	"slices"
	"strings"
	"sync"

	"pooldeck/model/words"
)

// Table lists a provider's settings, and says where they lie in a pool's JSON.
type Table struct {
	Settings []Setting
	// Secrets are the paths to redact. "*" stands for any key or index.
	Secrets     []string
	Bookkeeping Bookkeeping

	names map[string]name
	// paths holds those of the settings, and ignored those of the bookkeeping.
	paths, ignored *pathNode
	packer         *packer
	readers        *sync.Pool
}

// name is what one spelling of a key stands for: a row, or the parent of several.
type name struct {
	row     *Setting
	convert func(string) (string, error)
	parent  string
}

// NewTable indexes a table.
func NewTable(t Table) *Table {
	t.names = map[string]name{}
	t.paths = &pathNode{}
	t.ignored = pathTree(t.Bookkeeping.Paths...)
	t.packer = &packer{}
	t.readers = &sync.Pool{New: func() any { return &reader{known: map[*Setting]*rowReadings{}} }}
	var keys []string
	for i := range t.Settings {
		keys = append(keys, t.Settings[i].Key)
	}
	slices.Sort(keys)
	for i := range t.Settings {
		row := &t.Settings[i]
		if row.Access == Detail {
			continue
		}
		t.names[words.Fold(row.Key)] = name{row: row}
		for _, alias := range row.Aliases {
			t.names[words.Fold(alias.Key)] = name{row: row, convert: alias.Convert}
		}
		if parts := strings.SplitN(row.Key, ".", 3); len(parts) == 3 {
			parent := parts[0] + "." + parts[1]
			t.names[words.Fold(parent)] = name{parent: parent}
		}
		if row.Path != "" {
			node := t.paths.add(strings.Split(row.Path, "."), row)
			node.rank, _ = slices.BinarySearch(keys, row.Key)
		}
	}
	return &t
}

// Ref is a key as someone typed it, resolved against a table.
type Ref struct {
	// Key is the canonical spelling.
	Key string
	// Row is nil when the key is the parent of several rows, such as kubelet.tracing.
	Row     *Setting
	convert func(string) (string, error)
}

// Whole reports whether the key names a whole map or record rather than one value.
func (r Ref) Whole() bool { return r.Row == nil || r.Row.IsMap() && r.Key == r.Row.Key }

// Convert turns a value typed for the key into the form of the row that it stands for.
func (r Ref) Convert(text string) (string, error) {
	if r.convert == nil {
		return text, nil
	}
	return r.convert(text)
}

// Lookup resolves a key in any accepted spelling.
func (t *Table) Lookup(key string) (Ref, bool) {
	// The shortest prefix goes first, because a map's own keys may hold dots.
	for i, r := range key {
		if r != '.' || i == len(key)-1 {
			continue
		}
		if row := t.names[words.Fold(key[:i])].row; row != nil && row.IsMap() {
			sub := key[i+1:]
			known := slices.IndexFunc(row.Keys, func(k string) bool { return words.Fold(k) == words.Fold(sub) })
			if known >= 0 {
				sub = row.Keys[known]
			}
			return Ref{Key: row.Key + "." + sub, Row: row}, true
		}
	}
	found, ok := t.names[words.Fold(key)]
	switch {
	case !ok || strings.HasSuffix(key, "."):
		return Ref{}, false
	case found.row == nil:
		return Ref{Key: found.parent}, true
	}
	return Ref{Key: found.row.Key, Row: found.row, convert: found.convert}, true
}

// Row returns the row that owns a canonical key, or nil.
func (t *Table) Row(key string) *Setting {
	ref, _ := t.Lookup(key)
	return ref.Row
}

// Keys lists the keys to offer for completion. A map's open-ended key ends in a dot.
func (t *Table) Keys() []string {
	var keys []string
	for i := range t.Settings {
		switch row := &t.Settings[i]; {
		case row.Access == Detail:
		case !row.IsMap():
			keys = append(keys, row.Key)
		case len(row.Keys) == 0:
			keys = append(keys, row.Key+".")
		default:
			for _, sub := range row.Keys {
				keys = append(keys, row.Key+"."+sub)
			}
		}
	}
	return keys
}

// Same reports whether two values of a key mean the same, as 1Gi and 1024Mi do.
func (t *Table) Same(key string, a, b Value) bool {
	if a == b {
		return true
	}
	row := t.Row(key)
	switch {
	case row == nil:
		return false
	case a.Set != b.Set:
		return row.ZeroIsUnset && a.Text+b.Text == "0"
	case row.Unordered:
		return slices.Equal(sortedItems(a.Text), sortedItems(b.Text))
	}
	return row.Kind.Same(a.Text, b.Text)
}

func sortedItems(list string) []string { return slices.Sorted(slices.Values(SplitList(list))) }

// Holds reports whether a value read back from the provider is the one that was sent.
// Providers drop values that equal their default, and fill in some that were left out.
func (t *Table) Holds(key string, sent, read Value) bool {
	if t.Same(key, sent, read) {
		return true
	}
	row := t.Row(key)
	switch {
	case row != nil && row.ServerAddsFields && sent.Set && read.Set:
		return containsJSON(read.Text, sent.Text)
	case row == nil || sent.Set && read.Set:
		return false
	case !sent.Set && row.ServerFills:
		return true
	case row.Default == "" && !strings.HasPrefix(key, KubeletPrefix) && (row.Kind == Bool || row.Kind == Int):
		return slices.Contains([]string{"false", "0"}, sent.Text+read.Text)
	}
	return row.Default != "" && row.Kind.Same(row.Default, sent.Text+read.Text)
}

// Diff lists the keys whose values differ.
func (t *Table) Diff(before, after Values) []Diff {
	var diffs []Diff
	// Both are sorted, so one pass takes the lesser key from the front of each.
	for len(before) > 0 || len(after) > 0 {
		var diff Diff
		isBefore := len(after) == 0 || len(before) > 0 && before[0].Key <= after[0].Key
		isAfter := len(before) == 0 || len(after) > 0 && after[0].Key <= before[0].Key
		if isBefore {
			diff.Key = before[0].Key
			diff.Old = Is(before[0].Text)
			before = before[1:]
		}
		if isAfter {
			diff.Key = after[0].Key
			diff.New = Is(after[0].Text)
			after = after[1:]
		}
		if !t.Same(diff.Key, diff.Old, diff.New) {
			diffs = append(diffs, diff)
		}
	}
	return diffs
}
