// Package compare is the screen that sets pools side by side.
package compare

import (
	"fmt"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/compare"
	"pooldeck/model/words"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Most is how many pools can be compared at once.
const Most = 50

// Screen is the comparison.
type Screen struct {
	session *screen.Session
	pools   []*model.Pool
	rows    []compare.Row
	all     bool
	// first is the leftmost pool on screen.
	first  int
	scroll widget.Scroll
}

// Open compares pools.
func Open(session *screen.Session, pools []*model.Pool) {
	s := &Screen{session: session, pools: pools}
	s.FleetChanged()
	session.Push(s)
}

// FleetChanged compares the latest readings.
func (s *Screen) FleetChanged() {
	for i, pool := range s.pools {
		if latest := s.session.Fleet.Find(pool.Key); latest != nil {
			s.pools[i] = latest
		}
	}
	s.rows = compare.Pools(s.pools, s.all)
}

// Scopes borrow the tab keys, to move sideways.
func (*Screen) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Global, keymap.Move, keymap.Compare, keymap.Detail}
}

// Hints name what is most useful here.
func (*Screen) Hints() []keymap.Action {
	return []keymap.Action{keymap.ShowAll, keymap.Back, keymap.Help}
}

// Act scrolls, and shows or hides equal settings.
func (s *Screen) Act(action keymap.Action) bool {
	switch action {
	case keymap.ShowAll:
		s.all = !s.all
		s.FleetChanged()
	case keymap.NextTab:
		s.first = min(s.first+1, len(s.pools)-1)
	case keymap.PrevTab:
		s.first = max(s.first-1, 0)
	default:
		return s.scroll.Move(action)
	}
	return true
}

// Draw draws as many pools as fit. Long values wrap, so that a difference is never cut off.
func (s *Screen) Draw(width, height int) (block text.Block) {
	const narrowest = 18
	keyWidth := 8
	for _, row := range s.rows {
		keyWidth = max(keyWidth, min(text.Width(row.Key)+3, width*2/5))
	}
	last := min(s.first+max((width-keyWidth)/narrowest, 1), len(s.pools))
	cellWidth := min((width-keyWidth)/(last-s.first), 44)
	title := text.Of(text.Heading, " Compare").Add(text.Plain, "  "+words.Plural(len(s.rows), map[bool]string{true: "setting", false: "difference"}[s.all]))
	if last-s.first < len(s.pools) {
		title = title.Add(text.Accent, fmt.Sprintf("  pools %d-%d of %d; %s and %s move", s.first+1, last, len(s.pools),
			s.session.Keys.Key(keymap.PrevTab), s.session.Keys.Key(keymap.NextTab)))
	}
	names, clusters := text.Space(keyWidth), text.Space(keyWidth)
	for _, pool := range s.pools[s.first:last] {
		names, clusters = names.Join(text.Of(text.Heading, pool.Name).Fit(cellWidth)), clusters.Join(text.Of(text.Dim, pool.Cluster).Fit(cellWidth))
	}
	block.Add(title)
	if caveat := compare.Caveat(s.pools); caveat != "" {
		block.Add(text.Of(text.Warn, " "+caveat).Fit(width))
	}
	block.Add(clusters, names)
	var lines []text.Line
	for _, row := range s.rows {
		keyRole := map[bool]text.Role{true: text.Plain, false: text.Dim}[row.Differs]
		columns, tallest := [][]text.Line{text.Wrap(text.Space(1), keyRole, row.Key, keyWidth-1)}, 0
		for _, cell := range row.Cells[s.first:last] {
			role := text.Strong
			if cell.Default || !cell.Value.Set || !row.Differs {
				role = text.Dim
			}
			columns = append(columns, text.Wrap(nil, role, cell.String(), cellWidth-1))
		}
		for _, column := range columns {
			tallest = max(tallest, len(column))
		}
		for y := range tallest {
			var line text.Line
			for x, column := range columns {
				column = append(column, make([]text.Line, tallest)...)
				line = line.Join(column[y]).Fit(keyWidth + x*cellWidth)
			}
			lines = append(lines, line)
		}
	}
	block.Add(s.scroll.Window(lines, height-len(block.Lines))...)
	return block
}
