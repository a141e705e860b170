package detail

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/model"
	"pooldeck/model/words"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

type nodesTab struct{ nodes *remote[[]model.Node] }

func (*nodesTab) title() string { return "Nodes" }

func (t *nodesTab) update(msg tea.Msg, page page) screen.Reply {
	if !page.pool.Schema.ListsNodes {
		return screen.Reply{}
	}
	return t.nodes.update(msg, page)
}

func (t *nodesTab) lines(page page) []text.Line {
	const statusWidth = 14
	switch {
	case !page.pool.Schema.ListsNodes:
		return text.Wrap(nil, text.Dim, page.pool.Schema.Title+" does not list a pool's nodes.", page.width)
	case t.nodes.err != nil:
		return text.Wrap(text.Of(text.Bad, "✖ "), text.Warn, "The nodes cannot be listed: "+t.nodes.err.Error(), page.width)
	case t.nodes.readAt.IsZero():
		return []text.Line{text.Of(text.Dim, "Reading…")}
	}
	summary := words.Plural(len(t.nodes.value), "node") + ", read " + t.nodes.readAt.Format(time.TimeOnly)
	lines := []text.Line{text.Of(text.Dim, summary)}
	for _, node := range t.nodes.value {
		status := text.Of(text.Good, "● "+node.Status)
		if !node.Ready {
			status = text.Of(text.Warn, "▲ "+node.Status)
		}
		line := status.Fit(statusWidth).Add(text.Plain, node.Name)
		lines = append(lines, line.Spread(text.Of(text.Dim, node.Address), page.width))
		if node.Problem != "" {
			lines = append(lines, text.Wrap(text.Space(2), text.Warn, node.Problem, page.width)...)
		}
	}
	return lines
}
