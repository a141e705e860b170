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
	return linesOf(t.sections(page))
}

func (*kubeletTab) sections(page page) []section {
	pool, width := page.pool, page.width
	all := []section{{lines: kubeletWarnings(pool, width)}}
	groups, rows := kubeletRowsByGroup(pool.Schema)
	for _, grid := range widget.Grids {
		lines := append(gridLines(grid, pool, width), kubeletFacts(pool, rows[grid.Group], width)...)
		all = append(all, section{group: grid.Group, lines: lines})
		delete(rows, grid.Group)
	}
	allocatable := append(heading("Allocatable per node"), widget.Allocatable(pool.Allocation(), width, true)...)
	all = append(all, section{group: settings.GroupReserved, lines: allocatable})
	for _, group := range groups {
		if facts := kubeletFacts(pool, rows[group], width); len(facts) > 0 {
			all = append(all, section{group: group, lines: append(heading(group), facts...)})
		}
	}
	return all
}

func kubeletWarnings(pool *model.Pool, width int) []text.Line {
	lines := []text.Line{text.Of(text.Strong, "set").Add(text.Dim, "   * provider default   ~ estimate")}
	if note := pool.Schema.KubeletNote; note != "" {
		lines = append(lines, text.Wrap(nil, text.Warn, note+".", width)...)
	}
	for _, finding := range pool.Node().Check() {
		if finding.Severity != diagnostic.Unchecked {
			lines = append(lines, widget.Warning(finding.Message, width)...)
		}
	}
	return lines
}

// kubeletRowsByGroup gathers the kubelet settings that are in no grid. The groups are in the table's order.
func kubeletRowsByGroup(schema *model.Schema) (groups []string, rows map[string][]*settings.Setting) {
	rows = map[string][]*settings.Setting{}
	for i := range schema.Settings {
		row := &schema.Settings[i]
		if !strings.HasPrefix(row.Key, settings.KubeletPrefix) {
			continue
		}
		if slices.ContainsFunc(widget.Grids, func(grid widget.Grid) bool { return grid.Holds(row.Key) }) {
			continue
		}
		if rows[row.Group] == nil {
			groups = append(groups, row.Group)
		}
		rows[row.Group] = append(rows[row.Group], row)
	}
	return groups, rows
}

func kubeletFacts(pool *model.Pool, rows []*settings.Setting, width int) []text.Line {
	nameWidth := min(width*2/3, 36)
	var lines []text.Line
	for _, row := range rows {
		keys := []string{row.Key}
		if entries := row.Entries(pool.Settings); len(entries) > 0 {
			keys = settings.Keys(entries)
		}
		for _, key := range keys {
			value, role, _ := widget.Effective(pool, key, row)
			lines = append(lines, fact(strings.TrimPrefix(key, settings.KubeletPrefix), nameWidth, role, value, width)...)
		}
	}
	return lines
}

// gridLines gives each column the width of its longest value, and more if there is room.
func gridLines(grid widget.Grid, pool *model.Pool, width int) []text.Line {
	const narrowestName, roomyCell = 20, 12
	names := grid.Names(settings.Keys(pool.Settings.Under(settings.KubeletPrefix)))
	lines := []text.Line{text.Of(text.Heading, grid.Group)}
	for _, name := range names {
		lines = append(lines, text.Of(text.Dim, name))
	}
	left := max(widest(lines)+1, narrowestName)
	share := min((width-left)/len(grid.Columns), roomyCell)
	anyKnown := false
	for _, column := range grid.Columns {
		cells := []text.Line{text.Of(text.Dim, column.Heading)}
		for _, name := range names {
			value, role, known := widget.Effective(pool, column.Key(name), nil)
			anyKnown = anyKnown || known
			cells = append(cells, text.Of(role, value))
		}
		for i := range lines {
			lines[i] = lines[i].Fit(left).Join(cells[i])
		}
		left += max(widest(cells)+1, share)
	}
	if !anyKnown {
		return append(heading(grid.Group), text.Of(text.Dim, "unknown: the provider does not publish them"))
	}
	return append([]text.Line{nil}, lines...)
}

func widest(lines []text.Line) int {
	width := 0
	for _, line := range lines {
		width = max(width, line.Width())
	}
	return width
}
