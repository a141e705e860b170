package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// DefaultColumns are those of the fleet list, and WideColumns those of `-o wide`.
var (
	DefaultColumns = []string{"name", "cluster", "provider", "state", "nodes", "range", "version", "machine", "location"}
	WideColumns    = append(slices.Clone(DefaultColumns), "scope", "allocatable.cpu", "allocatable.memory", "id")
	// Groupings are what a list can be grouped by.
	Groupings = []string{"cluster", "provider", "version"}
)

// ViewSpec is a view as people write it.
type ViewSpec struct {
	Query   string
	Columns []string
	// Sort is a field, with "-" before it for descending order.
	Sort  string
	Group string
}

// View says which pools to show, and how.
type View struct {
	Query   Query
	Columns []Field
	// Sort is nil for address order.
	Sort       *Field
	Descending bool
	Group      string
}

// View resolves a view's names.
func (c *Catalog) View(spec ViewSpec) (view View, err error) {
	view.Query, err = c.Parse(spec.Query)
	if err != nil {
		return view, err
	}
	view.Columns, err = c.Fields(spec.Columns...)
	if err != nil {
		return view, err
	}
	if len(view.Columns) == 0 {
		view.Columns, _ = c.Fields(DefaultColumns...)
	}
	if name, descending := strings.CutPrefix(spec.Sort, "-"); name != "" {
		field, err := c.Field(name)
		if err != nil {
			return view, err
		}
		view.Sort = &field
		view.Descending = descending
	}
	view.Group = strings.ToLower(spec.Group)
	if view.Group != "" && !slices.Contains(Groupings, view.Group) {
		return view, fmt.Errorf("cannot group by %q; use %s", spec.Group, words.Either(Groupings))
	}
	return view, nil
}

// Order sorts pools that are in address order, in place. Those without a value come last either way.
func (v View) Order(pools []*model.Pool) {
	if v.Sort == nil {
		return
	}
	type row struct {
		missing bool
		index   int32
		number  float64
		text    string
	}
	rows := make([]row, len(pools))
	for i, pool := range pools {
		cell := v.Sort.Of(pool)
		rows[i] = row{missing: !cell.Set, index: int32(i), number: cell.Number}
		if !cell.Numeric {
			rows[i].text = cell.Text
		}
	}
	direction := 1
	if v.Descending {
		direction = -1
	}
	slices.SortFunc(rows, func(a, b row) int {
		switch {
		case a.missing != b.missing && a.missing:
			return 1
		case a.missing != b.missing:
			return -1
		case a.number != b.number:
			return direction * cmp.Compare(a.number, b.number)
		}
		return cmp.Or(direction*strings.Compare(a.text, b.text), int(a.index-b.index))
	})
	unsorted := slices.Clone(pools)
	for i, row := range rows {
		pools[i] = unsorted[row.index]
	}
}

// Total is a sum that knows how many pools it leaves out.
type Total struct {
	Sum     int64
	Missing int
}

func (t *Total) add(amount int64, known bool) {
	if known {
		t.Sum += amount
	} else {
		t.Missing++
	}
}

// addNodes adds the capacity of a pool's nodes. A perNode of zero is unknown, which matters only if there are nodes.
func (t *Total) addNodes(size settings.Count, perNode int64) {
	t.add(int64(size.N)*perNode, size.Known && (size.N == 0 || perNode > 0))
}

// Show writes the total, with a "+" when it is incomplete.
func (t Total) Show(format func(int64) string) string {
	if t.Missing > 0 {
		return format(t.Sum) + "+"
	}
	return format(t.Sum)
}

// Group is pools with their target nodes and the nominal capacity of those.
type Group struct {
	// Name is for people, and Key for programs: a cluster's is its address.
	Name, Key                string
	Pools                    []*model.Pool
	Nodes, CPUMillis, Memory Total
}

// Totals says in a line what the group holds.
func (g Group) Totals() string {
	text := fmt.Sprintf("%s, %s nodes, %s CPU, %s memory", words.Plural(len(g.Pools), "pool"),
		g.Nodes.Show(func(n int64) string { return fmt.Sprint(n) }),
		g.CPUMillis.Show(words.Millis), g.Memory.Show(words.Bytes))
	if missing := max(g.CPUMillis.Missing, g.Memory.Missing); missing > 0 {
		text += fmt.Sprintf(" (incomplete: %d unknown)", missing)
	}
	return text
}

func (v View) groupKey(pool *model.Pool) string {
	switch v.Group {
	case "cluster":
		return pool.Source().String() + "/" + pool.Location + "/" + pool.Cluster
	case "version":
		return pool.Version()
	}
	return pool.Provider
}

// Groups splits ordered pools by the view's grouping, keeping their order within each.
func (v View) Groups(pools []*model.Pool) []Group {
	var groups []Group
	index := map[string]int{}
	for _, pool := range pools {
		name := pool.Provider
		switch v.Group {
		case "cluster":
			name = pool.Cluster + "  " + pool.Provider + "/" + pool.Scope + "/" + pool.Location
		case "version":
			name = cmp.Or(pool.Version(), "unknown version")
		}
		i, ok := index[name]
		if !ok {
			i = len(groups)
			index[name] = i
			groups = append(groups, Group{Name: name, Key: v.groupKey(pool)})
		}
		group := &groups[i]
		size := pool.Size()
		group.Pools = append(group.Pools, pool)
		group.Nodes.add(int64(size.N), size.Known)
		group.CPUMillis.addNodes(size, pool.Machine.CPUMillis)
		group.Memory.addNodes(size, pool.Machine.MemoryBytes)
	}
	slices.SortFunc(groups, func(a, b Group) int {
		if v.Group == "version" {
			return cmp.Or(model.CompareVersions(b.Name, a.Name), strings.Compare(a.Name, b.Name))
		}
		return strings.Compare(a.Name, b.Name)
	})
	return groups
}
