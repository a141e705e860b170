package widget

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/ui/text"
)

// Grid is kubelet maps side by side, with a row for each of their keys. The detail pane and the form both draw it.
type Grid struct {
	Group   string
	Columns []GridColumn
	// usualNames are listed whether or not a pool sets them.
	usualNames []string
}

// GridColumn is one of the maps.
type GridColumn struct{ mapName, Heading string }

// Grids are those of eviction and of reservations.
var Grids = []Grid{
	{
		Group: settings.GroupEviction,
		Columns: []GridColumn{
			{"evictionHard", "hard"},
			{"evictionSoft", "soft"},
			{"evictionSoftGracePeriod", "grace"},
			{"evictionMinimumReclaim", "reclaim"},
		},
		usualNames: []string{
			"memory.available", "nodefs.available", "nodefs.inodesFree",
			"imagefs.available", "imagefs.inodesFree", "pid.available",
		},
	},
	{
		Group:      settings.GroupReserved,
		Columns:    []GridColumn{{"kubeReserved", "kube"}, {"systemReserved", "system"}},
		usualNames: []string{"cpu", "memory", "ephemeral-storage", "pid"},
	},
}

// Key is the setting in the column's row of a name.
func (c GridColumn) Key(name string) string { return settings.KubeletPrefix + c.mapName + "." + name }

// Holds reports whether a setting, or a whole map, is in the grid.
func (g Grid) Holds(key string) bool {
	return slices.ContainsFunc(g.Columns, func(c GridColumn) bool { return strings.HasPrefix(key+".", c.Key("")) })
}

// Names are the rows: the usual ones, then any others that some settings need.
func (g Grid) Names(keys []string) []string {
	names := slices.Clone(g.usualNames)
	for _, column := range g.Columns {
		for _, key := range keys {
			name, isInColumn := strings.CutPrefix(key, column.Key(""))
			if isInColumn && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Effective is a setting's value in force. A default has a star and less weight.
func Effective(pool *model.Pool, key string, row *settings.Setting) (value string, role text.Role, known bool) {
	effective, isDefault := pool.Effective(key, row)
	switch {
	case isDefault:
		return effective.Text + "*", text.Dim, true
	case effective.Set:
		return pool.Schema.Show(key, effective), text.Strong, true
	}
	return "-", text.Dim, false
}
