package detail

import (
	"slices"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

var nodeActions = map[keymap.Action]model.WriteKind{
	keymap.Cordon:     model.CordonKind,
	keymap.Uncordon:   model.UncordonKind,
	keymap.Drain:      model.DrainKind,
	keymap.RepairNode: model.RepairKind,
	keymap.RemoveNode: model.RemoveKind,
}

func (t *nodesTab) hints() []keymap.Action {
	hints := []keymap.Action{
		keymap.Drain, keymap.Cordon, keymap.Uncordon, keymap.Help, keymap.KubeTool, keymap.RemoveNode, keymap.RepairNode,
		keymap.NextTab, keymap.Back,
	}
	if t.opened != "" {
		return hints
	}
	return append([]keymap.Action{keymap.Open, keymap.Mark}, hints...)
}

// selected is the node that is open or under the cursor, or "".
func (t *nodesTab) selected() string {
	if t.opened != "" || len(t.nodes) == 0 {
		return t.opened
	}
	return t.nodes[t.cursor.Index].Name
}

// targets are the open node, else the marked ones, else the one under the cursor.
func (t *nodesTab) targets() []string {
	if t.opened == "" && len(t.marked) > 0 {
		return slices.Clone(t.marked)
	}
	if t.selected() == "" {
		return nil
	}
	return []string{t.selected()}
}

// toggleMark moves on, so that a run of nodes is marked with one key.
func (t *nodesTab) toggleMark() {
	name := t.selected()
	if i := slices.Index(t.marked, name); i >= 0 {
		t.marked = slices.Delete(t.marked, i, i+1)
	} else {
		t.marked = append(t.marked, name)
	}
	t.cursor.Move(keymap.Down, len(t.nodes))
	t.hasMoved = true
}

// toggleAllMarks marks every node shown, or none.
func (t *nodesTab) toggleAllMarks() {
	if len(t.marked) > 0 {
		t.marked = nil
		return
	}
	t.marked = plan.NamesOf(t.nodes)
}

// nodesInFocus is the Nodes tab if the keys go to it, or nil.
func (p *Pane) nodesInFocus() *nodesTab {
	tab, isNodes := p.tabs[p.current].(*nodesTab)
	if !isNodes || !p.focused || p.pool == nil {
		return nil
	}
	return tab
}

// SelectedNode is the one that is open or under the cursor, or "".
func (p *Pane) SelectedNode() string {
	if tab := p.nodesInFocus(); tab != nil {
		return tab.selected()
	}
	return ""
}

func (p *Pane) cannotActOnNodes(kind model.WriteKind) string {
	tab := p.nodesInFocus()
	switch {
	case tab == nil:
		return "It works on nodes: open a pool, and go to its Nodes tab."
	case len(tab.targets()) == 0:
		return "There is no node under the cursor."
	case p.reader.Locked(p.pool) != "":
		return "Read-only: " + p.reader.Locked(p.pool) + "."
	case !kind.IsOnlyKubernetes() && !p.pool.Schema.ActsOnMachines:
		return p.pool.Schema.Title + " has no call to " + string(kind) + " one node."
	}
	return ""
}

func (p *Pane) actOnNodes(kind model.WriteKind) screen.Reply {
	if reason := p.cannotActOnNodes(kind); reason != "" {
		return screen.Say(text.Warn, reason)
	}
	tab := p.nodesInFocus()
	tab.hasMoved = true // the cursor follows the node to its new place in the list
	tab.inReview = screen.NewID()
	target := plan.NodeTarget{Pool: p.pool, Names: tab.targets()}
	title := (&plan.Plan{Kind: kind, Pool: p.pool, NodeNames: target.Names}).Title()
	intent := plan.NodeIntent{Kind: kind, Targets: []plan.NodeTarget{target}}
	return screen.Ask(screen.ConfirmMsg{Title: title, Intent: intent, From: tab.inReview})
}
