package detail

import (
	"cmp"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

const cursorWidth, columnGap = 2, 2

type nodeColumn struct {
	title string
	cell  func(model.Node) text.Line
	width int
	// hasValue is false when every cell is unknown.
	hasValue bool
}

// nodeTable has the columns that fit.
type nodeTable []nodeColumn

func newNodeTable(nodes []model.Node, marked []string, page page) nodeTable {
	state := measured("STATE", nodeState, nodes)
	name := measured("NODE", nameCell(marked), nodes)
	room := page.width - cursorWidth - state.width - columnGap
	name.width = min(name.width, room)
	room -= name.width
	table := nodeTable{state, name}
	for _, column := range optionalColumns(nodes, page) {
		if columnGap+column.width <= room {
			table = append(table, column)
			room -= columnGap + column.width
		}
	}
	return table
}

// optionalColumns are those that say something of some node, the most useful first.
func optionalColumns(nodes []model.Node, page page) []nodeColumn {
	dim := func(title string, of func(model.Node) string) nodeColumn {
		return measured(title, func(node model.Node) text.Line { return text.Of(text.Dim, of(node)) }, nodes)
	}
	all := []nodeColumn{
		measured("CPU", requestCell(describe.CPU), nodes),
		measured("MEMORY", requestCell(describe.Memory), nodes),
		dim("AGE", func(node model.Node) string { return describe.NodeAge(node, page.shared.Now()) }),
		dim("ZONE", describe.NodeZone),
		dim("VERSION", describe.NodeVersion),
		dim("ADDRESS", nodeAddress),
	}
	return slices.DeleteFunc(all, func(column nodeColumn) bool { return !column.hasValue })
}

func measured(title string, cell func(model.Node) text.Line, nodes []model.Node) nodeColumn {
	column := nodeColumn{title: title, cell: cell, width: text.Width(title)}
	for _, node := range nodes {
		shown := cell(node)
		column.width = max(column.width, shown.Width())
		column.hasValue = column.hasValue || shown.String() != "?"
	}
	return column
}

func (t nodeTable) heading() text.Line {
	return text.Space(cursorWidth).Join(t.line(func(column nodeColumn) text.Line { return text.Of(text.Dim, column.title) }))
}

func (t nodeTable) row(node model.Node) text.Line {
	return t.line(func(column nodeColumn) text.Line { return column.cell(node) })
}

func (t nodeTable) line(cell func(nodeColumn) text.Line) text.Line {
	var line text.Line
	for i, column := range t {
		if i > 0 {
			line = line.Join(text.Space(columnGap))
		}
		line = line.Join(cell(column).Fit(column.width))
	}
	return line
}

func nameCell(marked []string) func(model.Node) text.Line {
	isMarked := map[string]bool{}
	for _, name := range marked {
		isMarked[name] = true
	}
	return func(node model.Node) text.Line {
		if isMarked[node.Name] {
			return text.Of(text.Marked, "◆ "+node.Name)
		}
		return text.Of(text.Plain, node.Name)
	}
}

func nodeState(node model.Node) text.Line {
	state := describe.NodeState(node)
	switch {
	case node.Troubled():
		return text.Of(text.Warn, "▲ "+state)
	case node.Kube != nil && node.Kube.Cordoned:
		return text.Of(text.Busy, "◐ "+state)
	}
	return text.Of(text.Good, "● "+state)
}

func nodeAddress(node model.Node) string {
	if node.Instance == nil {
		return "?"
	}
	return cmp.Or(node.Instance.Address, "?")
}

func requestCell(resource describe.Resource) func(model.Node) text.Line {
	return func(node model.Node) text.Line {
		request, known := describe.NodeRequest(node, resource)
		if !known {
			return text.Of(text.Dim, "?")
		}
		return widget.SmallRequest(request)
	}
}

func problemLines(node model.Node, indent, width int) []text.Line {
	problems := describe.NodeProblems(node)
	if len(problems) == 0 {
		return nil
	}
	return text.Wrap(text.Space(indent), text.Warn, strings.Join(problems, "; "), width)
}
