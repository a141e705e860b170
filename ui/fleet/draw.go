package fleet

import (
	"fmt"
	"slices"
	"strings"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/model/words"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

const (
	sideBySideFrom = 130
	gutter         = 3
	gap            = 2
	widestColumn   = 30
)

// expendable are the default columns in the order that they give way on a narrow screen.
var expendable = []string{"location", "machine", "version", "range", "provider"}

func essential(field query.Field) bool {
	return field.Key == "name" || field.Key == "state" || field.Key == "nodes"
}

// stays reports whether a column is kept however narrow the screen.
func (s *Screen) stays(field query.Field) bool {
	return essential(field) || s.view.Sort != nil && s.view.Sort.Key == field.Key
}

// Draw draws the list, the pane, or both.
func (s *Screen) Draw(width, height int) text.Block {
	switch {
	case s.sideBySide && len(s.session.Fleet.Pools) > 0:
		paneWidth, rule := min(max(width/3, 54), 80), text.Dim
		if s.inPane {
			rule = text.Accent
		}
		listWidth := width - paneWidth - 1
		return text.Beside(s.drawList(listWidth, height), listWidth, rule, s.pane.Draw(paneWidth, height), height)
	case s.inPane:
		return s.pane.Draw(width, height)
	}
	return s.drawList(width, height)
}

func (s *Screen) drawList(width, height int) (block text.Block) {
	var bottom text.Block
	if s.filter != nil {
		bottom = s.filter.draw(width)
	} else if status := s.status(width); status != nil {
		bottom.Add(status)
	}
	room := height - len(bottom.Lines)
	from, to := s.cursor.Window(len(s.rows), room-1)
	for _, row := range s.rows[from:to] {
		if row.pool != nil {
			s.measure([]*model.Pool{row.pool})
		}
	}
	columns, widths := s.fit(width - gutter)
	if len(s.rows) == 0 {
		block.Add(s.emptiness(width)...)
	} else {
		block.Add(s.titles(columns, widths))
	}
	for i := from; i < to; i++ {
		block.Add(s.drawRow(i, columns, widths, width))
	}
	block.Fill(room)
	block.Append(bottom)
	return block
}

func (s *Screen) emptiness(width int) []text.Line {
	fleet := s.session.Fleet
	message := "These sources hold no node pools. Press " + s.session.Keys.Key(keymap.ShowSources) + " to see what was read."
	switch {
	case fleet.Advice != "":
		message = fleet.Advice
	case len(fleet.Pools) > 0:
		message = "No pool matches. Press " + s.session.Keys.Key(keymap.Back) + " to see them all."
	case fleet.Loading():
		message = "Reading the fleet…"
	case !fleet.Complete():
		message = "Nothing could be read. Press " + s.session.Keys.Key(keymap.ShowSources) + " to see why."
	}
	lines := []text.Line{nil}
	for line := range strings.SplitSeq(message, "\n") {
		lines = append(lines, text.Wrap(text.Space(2+len(line)-len(strings.TrimLeft(line, " "))), text.Plain, strings.TrimSpace(line), width-2)...)
	}
	return lines
}

// status says what narrows the list, or nil when nothing does.
func (s *Screen) status(width int) (line text.Line) {
	if s.problems {
		line = line.Add(text.Warn, " problems only ")
	}
	if line != nil || !s.view.Query.Empty() {
		line = line.Add(text.Dim, fmt.Sprintf(" %d of %d ", len(s.shown), len(s.ordered)))
	}
	if s.undecided > 0 {
		line = line.Add(text.Warn, fmt.Sprintf(" %d unknown ", s.undecided))
	}
	if sort := s.view.Sort; sort != nil {
		line = line.Add(text.Dim, " sorted by "+sort.Key+" ")
	}
	fitting, _ := s.fit(width - gutter)
	for _, column := range s.view.Columns {
		chosen := column.Key != "cluster" && !slices.Contains(expendable, column.Key)
		if chosen && !slices.ContainsFunc(fitting, func(f query.Field) bool { return f.Key == column.Key }) {
			line = line.Add(text.Warn, " no room for "+column.Key+" ")
		}
	}
	if marks := len(s.session.Marks); marks > 0 {
		line = line.Add(text.Marked, fmt.Sprintf(" ◆ %d marked", marks))
	}
	if !s.view.Query.Empty() {
		line = text.Of(text.Heading, " / ").Add(text.Strong, s.view.Query.Text+" ").Clip(max(width-line.Width(), width/3)).Join(line)
	}
	return line
}

// measure widens the columns for some pools, or a sample of many. They never narrow, so the layout stays still.
func (s *Screen) measure(pools []*model.Pool) {
	const sample = 200
	for _, column := range s.view.Columns {
		widest := max(s.widths[column.Key], text.Width(column.Title)+1)
		for i := 0; i < len(pools); i += len(pools)/sample + 1 {
			widest = max(widest, min(s.cell(column, pools[i]).Width(), widestColumn))
		}
		s.widths[column.Key] = widest
	}
}

// fit drops columns until the rest fit, and then squeezes the names.
func (s *Screen) fit(room int) (columns []query.Field, widths []int) {
	columns = slices.Clone(s.view.Columns)
	excess := func() int {
		total := -gap
		for _, column := range columns {
			total += s.widths[column.Key] + gap
		}
		return total - room
	}
	for _, key := range expendable {
		if excess() > 0 && (s.view.Sort == nil || s.view.Sort.Key != key) {
			columns = slices.DeleteFunc(columns, func(f query.Field) bool { return f.Key == key })
		}
	}
	const narrowestName, squeezable = 10, 20
	for i := len(columns) - 1; i >= 0 && excess() > squeezable; i-- {
		if !s.stays(columns[i]) {
			columns = slices.Delete(columns, i, i+1)
		}
	}
	for _, column := range columns {
		widths = append(widths, s.widths[column.Key])
	}
	for over := excess(); over > 0; over-- {
		widest := -1
		for i, column := range columns {
			if column.Key != "state" && widths[i] > narrowestName && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest >= 0 {
			widths[widest]--
		} else if i := slices.IndexFunc(columns, func(f query.Field) bool { return !s.stays(f) }); i >= 0 {
			over -= widths[i] + gap - 1
			columns, widths = slices.Delete(columns, i, i+1), slices.Delete(widths, i, i+1)
		} else if i := slices.Index(widths, slices.Max(append(widths, 1))); i >= 0 {
			widths[i] = max(widths[i]-1, 1)
		}
	}
	return columns, widths
}

func (s *Screen) titles(columns []query.Field, widths []int) text.Line {
	line := text.Space(gutter)
	for i, column := range columns {
		title := text.Of(text.Heading, column.Title)
		if sort := s.view.Sort; sort != nil && sort.Key == column.Key {
			title = title.Add(text.Warn, map[bool]string{false: "↑", true: "↓"}[s.view.Descending])
		}
		// A long key's end says more than its start.
		if over := title.Width() - widths[i]; over > 0 {
			title = text.Of(text.Heading, "…").Join(title.Cut(over+1, title.Width()))
		}
		line = line.Join(title.Fit(widths[i] + gap))
	}
	return line.Cut(0, line.Width()-gap)
}

func (s *Screen) drawRow(i int, columns []query.Field, widths []int, width int) text.Line {
	pool := s.rows[i].pool
	if pool == nil {
		group := s.rows[i].heading
		totals := text.Of(text.Dim, "  "+group.Totals())
		return text.Of(text.Strong, " "+group.Name).Clip(max(width-totals.Width(), width/5)).Join(totals).Clip(width)
	}
	line := make(text.Line, 0, 3*len(columns)+2)
	pointer, mark := text.Space(1), text.Space(gutter-1)
	if i == s.cursor.Index {
		pointer = text.Of(text.Accent, "▸")
	}
	if s.session.Marks[pool.Key] {
		mark = text.Of(text.Marked, "◆ ")
	}
	line = append(append(line, pointer...), mark...)
	for c, column := range columns {
		cell := s.cell(column, pool).Clip(widths[c])
		if line = append(line, cell...); c < len(columns)-1 {
			line = append(line, text.Space(widths[c]+gap-cell.Width())...)
		}
	}
	if i == s.cursor.Index && !s.inPane {
		return line.Fit(width).Select()
	}
	return line
}

func (s *Screen) cell(column query.Field, pool *model.Pool) text.Line {
	if column.Key == "state" {
		return s.state(pool)
	}
	cell, role := column.Of(pool), text.Plain
	_, stale := s.session.Fleet.Stale[pool.Key]
	switch {
	case column.Key == "name" && s.session.Marks[pool.Key]:
		role = text.Marked
	case stale || cell.Default:
		role = text.Dim
	case column.Key == "nodes" && pool.Nodes.Known && pool.Nodes.N < pool.Size().N:
		role = text.Warn
	}
	return text.Of(role, cell.String())
}

func (s *Screen) state(pool *model.Pool) text.Line {
	line := widget.State(pool)
	if stale, ok := s.session.Fleet.Stale[pool.Key]; ok {
		return line.As(text.Dim).Add(text.Warn, " stale "+words.Age(s.session.Now.Sub(stale.Read)))
	}
	switch operation, active := s.session.Fleet.Active[pool.Key]; {
	case operation.Status == model.Paused:
		return line.Add(text.Warn, " paused")
	case !active && pool.Unfinished != nil:
		return line.Add(text.Warn, " unfinished")
	case active && operation.Stalled(s.session.Now):
		return line.Add(text.Warn, " stalled")
	case operation.Total > 0:
		return line.Add(text.Dim, fmt.Sprintf(" %d%%", min(operation.Done*100/operation.Total, 100)))
	case pool.State == model.Unknown:
		return line.Add(text.Dim, " "+pool.ProviderState)
	}
	return line
}
