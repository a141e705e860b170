package detail

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/settings"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

type kubeletTab struct {
	// running is nil until the operator asks for it: reading it takes a permission that few should have.
	running *remote[runningKubelet]
}

func (*kubeletTab) title() string { return "Kubelet" }

func (t *kubeletTab) update(msg tea.Msg, page page) screen.Reply {
	if t.running == nil {
		return screen.Reply{}
	}
	return t.running.update(msg, page)
}

func (t *kubeletTab) lines(page page) []text.Line {
	if t.running != nil {
		return runningLines(t.running, page)
	}
	pool, width := page.pool, page.width
	lines := []text.Line{text.Of(text.Strong, "set").Add(text.Dim, "   * provider default   ~ estimate")}
	if note := pool.Schema.KubeletNote; note != "" {
		lines = append(lines, text.Wrap(nil, text.Warn, note+".", width)...)
	}
	for _, finding := range pool.Node().Check() {
		if finding.Severity != diagnostic.Unchecked {
			lines = append(lines, widget.Warning(finding.Message, width)...)
		}
	}
	for _, table := range tables {
		lines = append(lines, table.lines(pool, width)...)
	}
	lines = append(lines, heading("Allocatable per node")...)
	lines = append(lines, widget.Allocatable(pool.Allocation(), width, true)...)
	return append(lines, otherKubeletLines(pool, width)...)
}

// otherKubeletLines lists the settings that are in none of the tables, by group.
func otherKubeletLines(pool *model.Pool, width int) []text.Line {
	nameWidth := min(width*2/3, 36)
	var lines []text.Line
	group := ""
	for i := range pool.Schema.Settings {
		row := &pool.Schema.Settings[i]
		name, isKubelet := strings.CutPrefix(row.Key, settings.KubeletPrefix)
		if !isKubelet || inTable(name) {
			continue
		}
		if row.Group != group {
			group = row.Group
			lines = append(lines, heading(group)...)
		}
		keys := []string{row.Key}
		if entries := row.Entries(pool.Settings); len(entries) > 0 {
			keys = settings.Keys(entries)
		}
		for _, key := range keys {
			value := effective(pool, key, row)
			name := strings.TrimPrefix(key, settings.KubeletPrefix)
			lines = append(lines, fact(name, nameWidth, value.role, value.text, width)...)
		}
	}
	return lines
}

// shownValue tells what is set from a default by weight and by a star.
type shownValue struct {
	text  string
	role  text.Role
	known bool
}

func effective(pool *model.Pool, key string, row *settings.Setting) shownValue {
	value, isDefault := pool.Effective(key, row)
	switch {
	case isDefault:
		return shownValue{text: value.Text + "*", role: text.Dim, known: true}
	case value.Set:
		return shownValue{text: pool.Schema.Show(key, value), role: text.Strong, known: true}
	}
	return shownValue{text: "-", role: text.Dim}
}

// table is kubelet maps side by side, with a line for each of their keys.
type table struct {
	title   string
	columns []column
	// usualKeys are listed whether or not the pool sets them.
	usualKeys []string
}

type column struct{ mapName, heading string }

var tables = []table{
	{
		title: settings.GroupEviction,
		columns: []column{
			{"evictionHard", "hard"},
			{"evictionSoft", "soft"},
			{"evictionSoftGracePeriod", "grace"},
			{"evictionMinimumReclaim", "reclaim"},
		},
		usualKeys: []string{
			"memory.available", "nodefs.available", "nodefs.inodesFree",
			"imagefs.available", "imagefs.inodesFree", "pid.available",
		},
	},
	{
		title:     settings.GroupReserved,
		columns:   []column{{"kubeReserved", "kube"}, {"systemReserved", "system"}},
		usualKeys: []string{"cpu", "memory", "ephemeral-storage", "pid"},
	},
}

func (c column) prefix() string { return settings.KubeletPrefix + c.mapName + "." }

func inTable(name string) bool {
	mapName, _, _ := strings.Cut(name, ".")
	return slices.ContainsFunc(tables, func(t table) bool {
		return slices.ContainsFunc(t.columns, func(c column) bool { return c.mapName == mapName })
	})
}

// keys are the usual ones, then any others that the pool sets.
func (t table) keys(pool *model.Pool) []string {
	keys := slices.Clone(t.usualKeys)
	for _, column := range t.columns {
		for _, entry := range pool.Settings.Under(column.prefix()) {
			key := strings.TrimPrefix(entry.Key, column.prefix())
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func (t table) lines(pool *model.Pool, width int) []text.Line {
	const nameWidth, narrowestCell, widestCell = 20, 7, 12
	cellWidth := min(max((width-nameWidth)/len(t.columns), narrowestCell), widestCell)
	title := text.Of(text.Heading, t.title).Fit(nameWidth)
	for _, column := range t.columns {
		title = title.Join(text.Of(text.Dim, column.heading).Fit(cellWidth))
	}
	lines := []text.Line{nil, title.Cut(0, width)}
	anyKnown := false
	for _, key := range t.keys(pool) {
		line := text.Of(text.Dim, key).Fit(nameWidth)
		for _, column := range t.columns {
			value := effective(pool, column.prefix()+key, nil)
			anyKnown = anyKnown || value.known
			line = line.Join(text.Of(value.role, value.text).Fit(cellWidth))
		}
		lines = append(lines, line.Cut(0, width))
	}
	if !anyKnown {
		return append(heading(t.title), text.Of(text.Dim, "unknown: the provider does not publish them"))
	}
	return lines
}
