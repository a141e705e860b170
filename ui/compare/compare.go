// Package compare holds the screens that set pools or clusters side by side.
package compare

import (
	"fmt"
	"slices"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/compare"
	"pooldeck/model/like"
	"pooldeck/model/words"
	"pooldeck/ui/picker"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// Most is how many pools can be compared at once.
const Most = 50

// scopes borrow the tab keys, which change the direction of a copy or move sideways.
var scopes = []keymap.Scope{keymap.Global, keymap.Move, keymap.Compare, keymap.Detail}

// Marked compares the marked pools. Of two, the one under the cursor is the one that picks would change.
func Marked(shared screen.Shared, previewer like.Previewer, pools []*model.Pool, underCursor *model.Pool) screen.Screen {
	if len(pools) > 2 {
		return newMany(shared, pools)
	}
	if underCursor != nil && underCursor.Key == pools[1].Key {
		return newPair(shared, previewer, subject{target: pools[1], source: pools[0]})
	}
	return newPair(shared, previewer, subject{target: pools[0], source: pools[1]})
}

// Choose offers what a pool can be compared with: its namesakes, other clusters, and the rest of its own.
func Choose(shared screen.Shared, previewer like.Previewer, pool *model.Pool) *picker.Picker {
	item := func(name, note string, with subject) picker.Item {
		request := screen.OpenMsg{Screen: newPair(shared, previewer, with)}
		return picker.Item{Name: name, Note: note + " · " + with.source.Provider + " " + with.source.Location, Request: request}
	}
	var namesakes, related, unrelated, siblings []picker.Item
	for _, cluster := range ownCloudFirst(model.ByCluster(shared.Fleet().Pools), pool) {
		if cluster[0].SameCluster(pool) {
			for _, sibling := range cluster {
				if sibling.Key != pool.Key {
					siblings = append(siblings, item(sibling.Short(), "pool", subject{target: pool, source: sibling}))
				}
			}
			continue
		}
		whole := subject{target: pool, source: cluster[0], isClusters: true}
		clusterItem := item(cluster[0].Cluster, "the whole cluster", whole)
		i := slices.IndexFunc(cluster, func(other *model.Pool) bool { return other.Name == pool.Name })
		if i < 0 {
			unrelated = append(unrelated, clusterItem)
			continue
		}
		namesakes = append(namesakes, item(cluster[i].Short(), "pool", subject{target: pool, source: cluster[i]}))
		related = append(related, clusterItem)
	}
	choices := picker.New("Compare "+pool.Short()+" with", nil)
	advice := fmt.Sprintf("Mark two or more pools with %s to compare those.", shared.Key(keymap.Mark))
	choices.Set(slices.Concat(namesakes, related, siblings, unrelated), advice)
	return choices
}

func ownCloudFirst(clusters [][]*model.Pool, pool *model.Pool) [][]*model.Pool {
	var own, others [][]*model.Pool
	for _, cluster := range clusters {
		if cluster[0].Provider == pool.Provider {
			own = append(own, cluster)
		} else {
			others = append(others, cluster)
		}
	}
	return append(own, others...)
}

func countOf(rows int, showAll bool) string {
	if showAll {
		return words.Plural(rows, "setting")
	}
	return words.Plural(rows, "difference")
}

// valueRole dims what nobody chose, and what all pools share.
func valueRole(row compare.Row, cell compare.Cell) text.Role {
	if cell.Default || !cell.Value.Set || !row.Differs {
		return text.Dim
	}
	return text.Strong
}

// column is some lines of a width.
type column struct {
	width int
	lines []text.Line
}

// wrapped keeps a long value whole, so that a difference is never cut off.
func wrapped(role text.Role, value string, width int) column {
	return column{width, text.Wrap(nil, role, value, width-1)}
}

// beside puts columns side by side. It is as high as the highest.
func beside(columns ...column) []text.Line {
	height := 1
	for _, each := range columns {
		height = max(height, len(each.lines))
	}
	lines := make([]text.Line, height)
	for _, each := range columns {
		padded := append(slices.Clone(each.lines), make([]text.Line, height-len(each.lines))...)
		for y := range lines {
			lines[y] = lines[y].Join(padded[y].Fit(each.width))
		}
	}
	return lines
}

// keyColumn breaks a long key after a dot.
func keyColumn(row compare.Row, width int) column {
	role := text.Dim
	if row.Differs {
		role = text.Plain
	}
	key := row.Key
	for cut := min(width-1, len(key)) - 1; len(key) >= width && cut > 0; cut-- {
		if key[cut] == '.' {
			rest := text.Wrap(text.Space(1), role, key[cut+1:], width-1)
			return column{width, append([]text.Line{text.Of(role, key[:cut+1])}, rest...)}
		}
	}
	return wrapped(role, key, width)
}
