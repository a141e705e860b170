package detail

import (
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/words"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// nodesTab lists a pool's nodes under a cursor, or shows the one that was opened.
type nodesTab struct {
	instances *remote[[]model.Instance]

	// count is of all the pool's nodes, and nodes are those that pass the filter.
	count  int
	nodes  []model.Node
	cursor widget.Cursor
	// hasMoved is set once the operator has chosen a node. Until then the cursor stays on top, where problems are.
	hasMoved bool
	// isSought may be nil. It names the node that the cursor goes to once that has been listed.
	isSought func(name string) bool
	// opened is the name of the node on screen, or "" for the list.
	opened string
	// marked are by name. They are dropped once the confirmation with the ID inReview has sent its write.
	marked   []string
	inReview screen.ID

	list []text.Line
	// starts is the line of the list at which each node begins.
	starts []int
}

func (*nodesTab) title() string { return "Nodes" }

func (t *nodesTab) isList() bool { return t.opened == "" }

func (t *nodesTab) update(msg tea.Msg, page page) screen.Reply {
	var reply screen.Reply
	if page.pool.Schema.ListsNodes {
		reply = t.instances.update(msg, page)
	}
	switch msg := msg.(type) {
	case screen.LayoutMsg:
		t.join(page)
		t.layout(page)
	case screen.SentMsg:
		if msg.From == t.inReview {
			t.marked = nil
		}
	}
	return reply
}

// join brings the nodes up to date, and keeps the cursor on its node.
func (t *nodesTab) join(page page) {
	chosen := ""
	if t.hasMoved && len(t.nodes) > 0 {
		chosen = t.nodes[t.cursor.Index].Name
	}
	t.nodes = page.pool.WithInstances(&model.InstanceList{Instances: t.instances.value}).JoinNodes()
	t.count = len(t.nodes)
	t.marked = slices.DeleteFunc(t.marked, func(name string) bool { return t.indexOf(name) < 0 })
	t.nodes = slices.DeleteFunc(t.nodes, func(node model.Node) bool {
		return node.Name != t.opened && !page.shows(searchableWords(node)...)
	})
	slices.SortFunc(t.nodes, model.CompareNodes)
	t.cursor.Keep(t.indexOf(chosen), len(t.nodes))
}

// seek reports whether it has just brought the cursor to the node that is sought.
func (t *nodesTab) seek() bool {
	if t.isSought == nil || t.hasMoved {
		return false
	}
	i := slices.IndexFunc(t.nodes, func(node model.Node) bool { return t.isSought(node.Name) })
	if i < 0 {
		return false
	}
	t.cursor.Index = i
	t.hasMoved = true
	return true
}

func searchableWords(node model.Node) []string {
	words := []string{node.Name, describe.NodeState(node), describe.NodeZone(node), describe.NodeVersion(node), nodeAddress(node)}
	return append(words, describe.NodeProblems(node)...)
}

func (t *nodesTab) indexOf(name string) int {
	return slices.IndexFunc(t.nodes, func(node model.Node) bool { return node.Name == name })
}

func (t *nodesTab) layout(page page) {
	t.list = t.sourceLines(page)
	t.starts = nil
	if len(t.nodes) == 0 {
		return
	}
	table := newNodeTable(t.nodes, t.marked, page)
	t.list = append(t.list, table.heading())
	for i, node := range t.nodes {
		t.starts = append(t.starts, len(t.list))
		row := text.Space(cursorWidth).Join(table.row(node))
		if !page.brief {
			row = t.cursor.Row(i, table.row(node), page.width)
		}
		t.list = append(t.list, row)
		t.list = append(t.list, problemLines(node, 2*cursorWidth, page.width)...)
	}
}

// sourceLines count the nodes, and say which of the cloud and Kubernetes has not answered.
func (t *nodesTab) sourceLines(page page) []text.Line {
	usage, _ := page.pool.Usage()
	isListed := !t.instances.readAt.IsZero() && t.instances.err == nil
	count := words.Plural(t.count, "node")
	var lines []text.Line
	switch {
	case isListed:
		lines = append(lines, text.Of(text.Dim, count+", read "+t.instances.readAt.Format(time.TimeOnly)))
	case usage != nil:
		lines = append(lines, text.Of(text.Dim, count+" in Kubernetes"))
	case !page.pool.Schema.ListsNodes:
		lines = text.Wrap(nil, text.Dim, page.pool.Schema.Title+" does not list a pool's nodes; Kubernetes does.", page.width)
	case t.instances.err == nil:
		return []text.Line{text.Of(text.Dim, "Reading…")}
	}
	if len(t.marked) > 0 {
		lines = append(lines, text.Of(text.Marked, fmt.Sprintf("◆ %d marked", len(t.marked))))
	}
	if t.instances.err != nil {
		message := "The machines cannot be listed: " + t.instances.err.Error()
		lines = append(lines, text.Wrap(text.Of(text.Bad, "✖ "), text.Warn, message, page.width)...)
	}
	if usage == nil {
		lines = append(lines, unknownUsageLines(page)...)
	}
	return lines
}

func (t *nodesTab) lines(page page) []text.Line {
	if t.opened == "" {
		return t.list
	}
	i := t.indexOf(t.opened)
	if i < 0 {
		return text.Wrap(nil, text.Warn, t.opened+" is gone.", page.width)
	}
	return nodeLines(t.nodes[i], page)
}

func (t *nodesTab) act(action keymap.Action, height int) bool {
	switch {
	case t.opened != "" && action == keymap.Back:
		t.opened = ""
		return true
	case action == keymap.Back && len(t.marked) > 0:
		t.marked = nil
		return true
	case t.opened != "" || len(t.nodes) == 0:
		// These must not reach the list behind, where they would mark pools.
		return action == keymap.Mark || action == keymap.MarkAll
	case action == keymap.Mark:
		t.toggleMark()
		return true
	case action == keymap.MarkAll:
		t.toggleAllMarks()
		return true
	case action == keymap.Open:
		t.opened = t.nodes[t.cursor.Index].Name
		t.hasMoved = true
		return true
	}
	t.cursor.Layout(len(t.nodes), height)
	moved := t.cursor.Move(action, len(t.nodes))
	t.hasMoved = t.hasMoved || moved
	return moved
}

func (t *nodesTab) cursorLines() (first, last int) {
	if t.opened != "" || len(t.starts) == 0 {
		return 0, 0
	}
	i := t.cursor.Index
	last = len(t.list) - 1
	if i+1 < len(t.starts) {
		last = t.starts[i+1] - 1
	}
	if i == 0 {
		return 0, last // with the headings
	}
	return t.starts[i], last
}

func (t *nodesTab) chooseLine(line int) {
	if t.opened != "" {
		return
	}
	next, _ := slices.BinarySearch(t.starts, line+1)
	t.cursor.Index = max(next-1, 0)
	t.hasMoved = true
}
