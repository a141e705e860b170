package settings

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model/rawjson"
)

// Bookkeeping says which parts of a provider's JSON are not settings. Whatever it does not name is one,
// so that a field which the provider adds tomorrow is copied and compared.
type Bookkeeping struct {
	// Paths are those of identities, times, status, and what the table's computed rows stand for.
	Paths []string
	// DropDerived, if set, removes from a pool's unlisted JSON what follows from its other settings.
	DropDerived func(unlisted, pool string) string
	// Repeats are paths that restate a row of the table. They are copied, but not shown a second time.
	Repeats []string
	// Identities are keys of the table that hold the pool's own name or ID.
	Identities []string
}

func pathTree(paths ...string) *pathNode {
	tree := &pathNode{}
	for _, path := range paths {
		tree.add(strings.Split(path, "."), &Setting{})
	}
	return tree
}

// IsIdentity reports whether a key holds the pool's own name or ID, in which any two pools differ.
func (t *Table) IsIdentity(key string) bool {
	return slices.Contains(t.Bookkeeping.Identities, key)
}

// WithoutBookkeeping is a pool's JSON without its identity, its status, and what the table's computed rows stand for.
func (t *Table) WithoutBookkeeping(raw string) string {
	var paths []string
	var walk func(path string, node *pathNode)
	walk = func(path string, node *pathNode) {
		if node.endsPath() && gjson.Get(raw, path).Exists() {
			paths = append(paths, path)
		}
		for name, child := range node.children {
			walk(joinPath(path, name), child)
		}
	}
	walk("", t.ignored)
	for _, path := range paths {
		raw = rawjson.Prune(raw, path)
	}
	return raw
}
