package fleet

import (
	"fmt"
	"strings"

	"pooldeck/keymap"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

const (
	sideBySideFrom = 130
	// gutter is the room for the cursor and the mark.
	gutter      = 3
	titleHeight = 1
)

func (s *Screen) layout(area layout.Area) screen.Reply {
	s.area = area
	s.sideBySide = area.Width >= sideBySideFrom && !s.hidePane && len(s.shared.Fleet().Pools) > 0
	s.layOutList()
	s.pane.Show(s.Selected(), s.inPane)
	switch {
	case s.sideBySide:
		return s.pane.Update(screen.LayoutMsg{Area: area.WithWidth(s.paneWidth())})
	case s.inPane:
		return s.pane.Update(screen.LayoutMsg{Area: area})
	}
	return screen.Reply{}
}

// paneWidth grows for an open pool. The list then keeps only what tells its rows apart.
func (s *Screen) paneWidth() int {
	const narrowest, widestPassing, widestOpen = 54, 80, 120
	passing := min(max(s.area.Width/3, narrowest), widestPassing)
	if !s.inPane {
		return passing
	}
	list := gutter
	for _, key := range []string{nameKey, clusterKey, stateKey, nodesKey} {
		list += s.widest[key] + densities[0].gap
	}
	list = min(list, s.area.Width*2/5)
	return min(max(s.area.Width-list-1, passing), widestOpen)
}

func (s *Screen) listWidth() int {
	if s.sideBySide {
		return s.area.Width - s.paneWidth() - 1
	}
	return s.area.Width
}

func (s *Screen) layOutList() {
	// The rows on screen may widen the columns, and the columns decide the status line, whose height decides
	// the rows. So the bottom is first made from the columns as they were.
	s.fitColumnsAndBottom()
	s.cursor.Layout(len(s.rows), s.area.Height-titleHeight-len(s.bottom.Lines))
	s.makeCells()
	s.fitColumnsAndBottom()
}

func (s *Screen) fitColumnsAndBottom() {
	width := s.listWidth()
	s.fitColumns(width - gutter)
	s.bottom = text.Block{}
	if s.filter != nil {
		s.bottom = s.filter.view(width)
	} else if status := s.status(width); status != nil {
		s.bottom.Add(status)
	}
}

// makeCells works out the cells of the rows on screen, and widens the columns for them.
func (s *Screen) makeCells() {
	from, to := s.cursor.Window()
	s.cells = make([][]text.Line, len(s.view.Columns))
	for c, field := range s.view.Columns {
		s.cells[c] = make([]text.Line, to-from)
		for i, row := range s.rows[from:to] {
			if row.pool != nil {
				s.cells[c][i] = s.cell(field, row.pool)
			}
		}
		s.widest.widen(field, s.cells[c])
	}
}

// status says what narrows the list, or nil when nothing does.
func (s *Screen) status(width int) text.Line {
	var line text.Line
	hasQuery := !s.view.Query.Empty()
	if s.problemsOnly {
		line = line.Add(text.Warn, " problems only ")
	}
	if s.problemsOnly || hasQuery {
		line = line.Add(text.Dim, fmt.Sprintf(" %d of %d ", len(s.shown), len(s.ordered)))
	}
	if s.undecided > 0 {
		line = line.Add(text.Warn, fmt.Sprintf(" %d unknown ", s.undecided))
	}
	if s.view.Sort != nil {
		line = line.Add(text.Dim, " sorted by "+s.view.Sort.Key+" ")
	}
	for _, key := range s.crowdedOut() {
		line = line.Add(text.Warn, " no room for "+key+" ")
	}
	if marks := s.shared.MarkCount(); marks > 0 {
		line = line.Add(text.Marked, fmt.Sprintf(" ◆ %d marked", marks))
	}
	if !hasQuery {
		return line
	}
	typed := text.Of(text.Heading, " / ").Add(text.Strong, s.view.Query.Text+" ")
	return typed.Clip(max(width-line.Width(), width/3)).Join(line)
}

// whyEmpty says why the list has no rows.
func (s *Screen) whyEmpty() string {
	fleet := s.shared.Fleet()
	switch {
	case fleet.Advice != "":
		return fleet.Advice
	case s.filter != nil && !s.view.Query.NamesNodes() && s.catalog.AsNodeName(s.view.Query, s.ordered).NamesNodes():
		return "No pool matches. Press enter to look for a node of that name."
	case s.undecided > 0 && s.view.Query.NeedsUsage():
		return "No pool is known to match. Some clusters are still being read, or cannot be."
	case len(fleet.Pools) > 0:
		return "No pool matches. Press " + s.shared.Key(keymap.Back) + " to see them all."
	case fleet.Loading():
		return "Reading the fleet…"
	case !fleet.Complete():
		return "Nothing could be read. Press " + s.shared.Key(keymap.ShowSources) + " to see why."
	}
	return "These sources hold no node pools. Press " + s.shared.Key(keymap.ShowSources) + " to see what was read."
}

func (s *Screen) emptyLines(width int) []text.Line {
	const margin = 2
	lines := []text.Line{nil}
	for line := range strings.SplitSeq(s.whyEmpty(), "\n") {
		indent := len(line) - len(strings.TrimLeft(line, " "))
		lines = append(lines, text.Wrap(text.Space(margin+indent), text.Plain, strings.TrimSpace(line), width-margin)...)
	}
	return lines
}
