package compare

import (
	"cmp"
	"fmt"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/compare"
	"pooldeck/model/like"
	"pooldeck/model/safetext"
	"pooldeck/model/words"
	"pooldeck/ui/layout"
	"pooldeck/ui/text"
)

// A row is a box to pick, the key, the target's value, an arrow and the source's value.
const boxWidth, arrowWidth = 2, 2

// View draws the settings, and below them what picking the one under the cursor would do.
func (p *Pair) View() layout.Box { return p.list.View() }

func (p *Pair) layout(area layout.Area) {
	const narrowestKey, widestCell = 20, 44
	p.keyWidth = min(narrowestKey, area.Width)
	for _, row := range p.rows {
		p.keyWidth = max(p.keyWidth, min(text.Width(row.Key)+2, area.Width*2/5))
	}
	p.cellWidth = min(max((area.Width-cursorWidth-boxWidth-p.keyWidth-arrowWidth)/2, 1), widestCell)
	p.list.Layout(area, p.heading(), p.details(area))
}

func (p *Pair) heading() []text.Line {
	of := p.subject
	target, source := of.nameOf(of.target), of.nameOf(of.source)
	count := len(p.rows)
	var present []*model.Pool
	for _, each := range p.pairs {
		present = append(present, compare.Present([]*model.Pool{each.target, each.source})...)
		if of.isClusters && each.isWhole() {
			count-- // its heading; that of a pool without a namesake is a difference
		}
	}
	title := text.Of(text.Heading, " Compare").Add(text.Plain, "  "+countOf(count, p.showAll))
	if len(p.picks) > 0 {
		title = title.Add(text.Marked, fmt.Sprintf("  ◆ %d picked", len(p.picks)))
	}
	lines := []text.Line{title.Add(text.Dim, "  picks change ").Add(text.Warn, target)}
	if caveat := compare.Caveat(present); caveat != "" {
		lines = append(lines, text.Of(text.Warn, " "+caveat))
	}
	lines = append(lines, text.Space(cursorWidth+boxWidth).Join(
		text.Of(text.Heading, "SETTING").Fit(p.keyWidth),
		text.Of(text.Heading, target).Fit(p.cellWidth),
		text.Of(text.Dim, "←").Fit(arrowWidth),
		text.Of(text.Heading, source)))
	switch {
	case !of.isClusters && !p.pairs[0].isWhole():
		lines = append(lines, nil, text.Of(text.Warn, "  One of the pools is gone."))
	case len(p.rows) == 0:
		lines = append(lines, nil, text.Of(text.Good, "  ✔ They do not differ."))
	}
	return lines
}

func (p *Pair) details(area layout.Area) layout.Box {
	const height = 4
	selected, ok := p.list.Selected()
	if !ok {
		return layout.Box{}
	}
	role, advice := p.adviceOn(selected)
	lines := text.Wrap(text.Space(1), role, advice, area.Width-1)
	if len(p.picks) > 0 {
		next := p.nextToApply(selected)
		picked := len(p.pickedOf(next))
		review := fmt.Sprintf(" reviews %s for %s", words.Plural(picked, "change"), next.target.Short())
		if later := len(p.picks) - picked; later > 0 {
			review += fmt.Sprintf("; %d more for other pools stay picked", later)
		}
		key := text.Space(1).Add(text.Badge, " "+p.shared.Key(keymap.Open)+" ")
		lines = append([]text.Line{key.Add(text.Accent, review)}, lines...)
	}
	return area.Panel(area.Lines(lines...)).Fit(min(height, area.Height/3))
}

func (p *Pair) adviceOn(row pairRow) (text.Role, string) {
	switch {
	case row.isHeading && row.target == nil:
		address := p.subject.target.Cluster + "/" + row.source.Name
		return text.Dim, "To add it: " + safetext.ShellCommand("pooldeck", "create", address, "--like", row.source.Short())
	case row.isHeading && row.source == nil:
		return text.Dim, p.subject.source.Cluster + " has no pool of this name."
	case row.isHeading:
		return text.Dim, p.shared.Key(keymap.PickDifference) + " picks all that can be copied to " + row.target.Short() + "."
	case row.obstacle() != "":
		return text.Dim, "Not copied: " + row.obstacle() + "."
	}
	setting := row.target.Schema.Row(row.Key)
	advice := "Effect on nodes: " + setting.Effect.String() + ". "
	if row.difference.Reach == like.WhenNamed {
		advice += "It is " + row.difference.Reason + ", so it is only picked by itself. "
	}
	return text.Plain, advice + setting.Help
}

// pairRows describes settings to the list.
type pairRows struct{ *Pair }

func (pairRows) Same(a, b pairRow) bool { return a.id() == b.id() }

// Searchable keeps a heading for as long as any of its settings matches.
func (pairRows) Searchable(row pairRow) (string, *model.Pool) {
	all := cmp.Or(row.target, row.source).Name + " " + searchable(row.Row)
	for _, setting := range row.settings {
		all += " " + searchable(setting.Row)
	}
	return all, nil
}

func (r pairRows) Row(row pairRow, _ layout.Area) []text.Line {
	if row.isHeading {
		return []text.Line{r.headingOf(row)}
	}
	box, arrow := text.Of(text.Accent, "○"), text.Line(nil)
	ours := wrapped(valueRole(row.Row, row.Cells[0]), row.Cells[0].String(), r.cellWidth)
	theirs := wrapped(valueRole(row.Row, row.Cells[1]), row.Cells[1].String(), r.cellWidth)
	switch {
	case r.isPicked(row):
		box, arrow = text.Of(text.Marked, "◆"), text.Of(text.Marked, "←")
		ours = wrapped(text.Warn, row.Cells[0].String(), r.cellWidth)
		theirs = wrapped(text.Good, row.Cells[1].String(), r.cellWidth)
	case row.obstacle() != "":
		box = text.Of(text.Dim, "·")
	}
	return underCursor(beside(
		column{boxWidth, []text.Line{box}}, keyColumn(row.Row, r.keyWidth),
		ours, column{arrowWidth, []text.Line{arrow}}, theirs))
}

func (r pairRows) headingOf(row pairRow) text.Line {
	present := cmp.Or(row.target, row.source)
	name := text.Of(text.Heading, present.Name)
	switch {
	case !row.isWhole():
		return name.Add(text.Warn, "  only in "+present.Cluster)
	case len(row.settings) == 0:
		return name.Add(text.Good, "  ✔ no differences")
	}
	return name.Add(text.Dim, "  "+countOf(len(row.settings), r.showAll))
}
