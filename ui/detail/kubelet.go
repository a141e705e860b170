package detail

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/settings"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// table is kubelet maps side by side, with a line for each of their keys.
type table struct {
	title   string
	columns [][2]string // the map's name, and its heading
	keys    []string
}

var tables = []table{
	{settings.GroupEviction, [][2]string{{"evictionHard", "hard"}, {"evictionSoft", "soft"}, {"evictionSoftGracePeriod", "grace"}, {"evictionMinimumReclaim", "reclaim"}},
		[]string{"memory.available", "nodefs.available", "nodefs.inodesFree", "imagefs.available", "imagefs.inodesFree", "pid.available"}},
	{settings.GroupReserved, [][2]string{{"kubeReserved", "kube"}, {"systemReserved", "system"}}, []string{"cpu", "memory", "ephemeral-storage", "pid"}},
}

// value tells what is set from a default by weight and by a star.
func value(pool *model.Pool, key string, row *settings.Setting) text.Line {
	switch effective, isDefault := pool.Effective(key, row); {
	case isDefault:
		return text.Of(text.Dim, effective.Text+"*")
	case effective.Set:
		return text.Of(text.Strong, pool.Schema.Show(key, effective))
	}
	return text.Of(text.Dim, "-")
}

func kubeletLines(pool *model.Pool, width int) []text.Line {
	lines := []text.Line{text.Of(text.Strong, "set").Add(text.Dim, "   * provider default   ~ estimate")}
	if note := pool.Schema.KubeletNote; note != "" {
		lines = append(lines, text.Wrap(nil, text.Warn, note+".", width)...)
	}
	for _, finding := range pool.Node().Check() {
		if finding.Severity != diagnostic.Unchecked {
			lines = append(lines, widget.Finding(diagnostic.Finding{Severity: diagnostic.Warning, Message: finding.Message}, width)...)
		}
	}
	for _, table := range tables {
		lines = append(lines, table.lines(pool, width)...)
	}
	lines = append(lines, heading("Allocatable per node")...)
	lines = append(lines, widget.Allocatable(pool.Allocation(), width, true)...)

	group, nameWidth := "", min(width*2/3, 36)
	for i := range pool.Schema.Settings {
		row := &pool.Schema.Settings[i]
		name, isKubelet := strings.CutPrefix(row.Key, settings.KubeletPrefix)
		if !isKubelet || inTable(name) {
			continue
		}
		if row.Group != group {
			group, lines = row.Group, append(lines, heading(row.Group)...)
		}
		keys := []string{row.Key}
		if entries := row.Entries(pool.Settings); len(entries) > 0 {
			keys = settings.Keys(entries)
		}
		for _, key := range keys {
			shown := value(pool, key, row)
			lines = append(lines, fact(strings.TrimPrefix(key, settings.KubeletPrefix), nameWidth, shown[0].Role, shown.String(), width)...)
		}
	}
	return lines
}

func inTable(name string) bool {
	name, _, _ = strings.Cut(name, ".")
	return slices.ContainsFunc(tables, func(t table) bool {
		return slices.ContainsFunc(t.columns, func(column [2]string) bool { return column[0] == name })
	})
}

func (t table) lines(pool *model.Pool, width int) []text.Line {
	const nameWidth = 20
	cellWidth := min(max((width-nameWidth)/len(t.columns), 7), 12)
	title, keys := text.Of(text.Heading, t.title).Fit(nameWidth), slices.Clone(t.keys)
	for _, column := range t.columns {
		title = title.Join(text.Of(text.Dim, column[1]).Fit(cellWidth))
		prefix := settings.KubeletPrefix + column[0] + "."
		for _, entry := range pool.Settings.Under(prefix) {
			if key := strings.TrimPrefix(entry.Key, prefix); !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	lines, anything := []text.Line{nil, title.Cut(0, width)}, false
	for _, key := range keys {
		line := text.Of(text.Dim, key).Fit(nameWidth)
		for _, column := range t.columns {
			cell := value(pool, settings.KubeletPrefix+column[0]+"."+key, nil)
			line, anything = line.Join(cell.Fit(cellWidth)), anything || cell.String() != "-"
		}
		lines = append(lines, line.Cut(0, width))
	}
	if !anything {
		return append(heading(t.title), text.Of(text.Dim, "unknown: the provider does not publish them"))
	}
	return lines
}
