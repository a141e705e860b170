package form

import (
	"slices"
	"strings"

	"pooldeck/keymap"
	"pooldeck/model/diagnostic"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

const sideBySideFrom = 130

// Width makes the quick resize a dialog and the whole form a screen.
func (f *Form) Width(available int) int {
	if f.compact {
		return min(available, 70)
	}
	return 0
}

// Hints name what can be done on this line.
func (f *Form) Hints() []keymap.Action {
	if f.compact {
		return []keymap.Action{keymap.Review, keymap.NextField, keymap.CloseForm}
	}
	hints := []keymap.Action{keymap.Review, keymap.NextField, keymap.FindField, keymap.Unset}
	if len(choices(f.fields[f.current])) > 0 {
		hints = append(hints, keymap.Cycle)
	}
	return append(hints, keymap.CloseForm, keymap.Revert, keymap.NextGroup)
}

// Draw puts the fields beside, or above, what they would do.
func (f *Form) Draw(width, height int) (block text.Block) {
	if f.compact {
		block.Add(text.Of(text.Heading, f.title).Clip(width), nil)
		block.Append(f.drawFields(width, len(f.fields)))
		block.Add(nil)
		block.Add(f.consequences(width)...)
		block.Fill(min(max(len(block.Lines), len(f.fields)+5), height))
		return block
	}
	changes := len(slices.DeleteFunc(slices.Clone(f.fields), func(line *field) bool { return !line.changed() }))
	status := text.Of(text.Accent, words.Plural(changes, "change")+" ")
	if f.closing {
		block.Add(text.Of(text.Alarm, " Press "+f.session.Keys.Key(keymap.CloseForm)+" again to throw away "+words.Plural(changes, "change")+". "))
	} else {
		block.Add(text.Of(text.Heading, " "+f.title).Spread(status, width))
	}
	height--
	if width >= sideBySideFrom {
		left := min(width*3/5, 100)
		room := width - left - 3
		var side text.Block
		for _, line := range slices.Concat(f.help(room), []text.Line{nil, text.Of(text.Heading, "Allocatable per node")}, f.allocatable(room, true), []text.Line{nil}, f.consequences(room)) {
			side.Add(text.Space(1).Join(line))
		}
		block.Append(text.Beside(f.drawFields(left, height), left, text.Dim, side, height))
		return block
	}
	// The panel keeps one height, so that the fields do not jump as findings come and go.
	panelHeight := min(9, height/2)
	fields := f.drawFields(width, height-panelHeight)
	fields.Fill(height - panelHeight)
	block.Append(fields)
	panel := text.Block{Lines: []text.Line{text.Of(text.Dim, strings.Repeat("─", width))}}
	lines := append(f.help(width-2), f.consequences(width-2)...)
	if bars := f.allocatable(width-2, false); len(lines)+2 < panelHeight {
		lines = append(append(lines, make([]text.Line, panelHeight-3-len(lines))...), bars[:2]...)
	}
	for _, line := range lines {
		panel.Add(text.Space(1).Join(line))
	}
	panel.Fill(panelHeight)
	block.Append(panel)
	return block
}

func (f *Form) drawFields(width, height int) (block text.Block) {
	keyWidth := 0
	for _, line := range f.fields {
		keyWidth = max(keyWidth, min(text.Width(label(line))+2, width*3/5, 46))
	}
	// Headings take lines of their own, so the window is over lines, not fields.
	var lines []int
	for i, line := range f.fields {
		if !f.compact && (i == 0 || line.row.Group != f.fields[i-1].row.Group) {
			lines = append(lines, -i-1)
		}
		if i == f.current {
			f.window.Index = len(lines)
		}
		lines = append(lines, i)
	}
	from, to := f.window.Window(len(lines), height)
	for _, i := range lines[from:to] {
		if i < 0 {
			block.Add(text.Of(text.Heading, " "+f.fields[-i-1].row.Group))
			continue
		}
		line := f.fields[i]
		key := text.Of(text.Plain, label(line))
		if line.role == adder || line.locked != "" {
			key = key.As(text.Dim)
		}
		start := f.marker(i).Join(key.Fit(keyWidth-1), text.Space(1))
		if i != f.current {
			block.Add(start.Join(f.value(line)).Clip(width))
			continue
		}
		typed, x := f.input.Draw(width - start.Width())
		if line.removed || line.text == "" {
			typed, x = f.value(line), 0
		} else {
			typed = typed.Join(f.remark(line))
		}
		block.AddAt(start.Select().Join(typed).Clip(width), start.Width()+x)
	}
	return block
}

func label(line *field) string {
	key := strings.TrimPrefix(line.key, settings.KubeletPrefix)
	if line.role == adder {
		return key + " + add"
	}
	return key
}

func (f *Form) marker(i int) text.Line {
	line := f.fields[i]
	pointer := text.Space(1)
	if i == f.current {
		pointer = text.Of(text.Accent, "▸")
	}
	found := slices.IndexFunc(f.plan.Findings, func(finding diagnostic.Finding) bool {
		return finding.Key == line.key && finding.Severity <= diagnostic.Warning && (line.role != adder || line.text != "")
	})
	switch {
	case found >= 0 && f.plan.Findings[found].Severity == diagnostic.Refused:
		return pointer.Add(text.Bad, "✖ ")
	case found >= 0:
		return pointer.Add(text.Warn, "▲ ")
	case line.changed():
		return pointer.Add(text.Accent, "• ")
	}
	return pointer.Join(text.Space(2))
}

func (f *Form) value(line *field) text.Line {
	switch {
	case line.removed:
		return text.Of(text.Warn, "unset").Join(f.remark(line))
	case line.text != "" && line.changed():
		return text.Of(text.Strong, line.text).Join(f.remark(line))
	case line.text != "":
		return text.Of(text.Plain, line.text).Join(f.remark(line))
	case line.role == adder && f.fields[f.current] == line:
		return text.Of(text.Dim, example(line.row))
	case line.role != single:
		return nil
	case line.varies:
		return text.Of(text.Dim, "differs between the pools")
	}
	if standard := f.pools[0].Default(line.key, line.row); standard.Set && len(f.pools) == 1 {
		return text.Of(text.Dim, standard.Text+" (default)").Join(f.remark(line))
	}
	return f.remark(line)
}

func example(row *settings.Setting) string {
	switch row.Kind {
	case settings.ReservedMemory:
		return "NODE:memory=1Gi"
	case settings.List:
		return "an item"
	case settings.Taint:
		return "KEY=VALUE:NoSchedule"
	}
	return "KEY=VALUE"
}

// remark says what a line was, or what the other edits make of it.
func (f *Form) remark(line *field) text.Line {
	switch {
	case line.locked != "":
		return text.Of(text.Dim, "  create-only")
	case line.changed() && line.original.Set:
		return text.Of(text.Dim, "  was "+line.original.String())
	case line.changed() || f.like != nil || len(f.pools) > 1 || line.role != single:
		return nil
	}
	if i := slices.IndexFunc(f.plan.Diff, func(diff settings.Diff) bool { return diff.Key == line.key }); i >= 0 {
		return text.Of(text.Accent, "  → "+f.plan.Diff[i].New.String())
	}
	return nil
}

func (f *Form) help(width int) []text.Line {
	line := f.fields[f.current]
	row := line.row
	facts := []string{row.Kind.String()}
	if options := choices(line); len(options) > 0 {
		facts = []string{words.Either(options)}
	}
	if row.Range != nil {
		facts = []string{row.Range.String()}
	}
	if row.Unit != "" {
		facts[0] += " " + row.Unit
	}
	if standard := f.pools[0].Default(line.key, row); standard.Set {
		facts = append(facts, "default "+standard.Text)
	}
	if line.locked != "" {
		facts = append(facts, line.locked)
	} else if f.like == nil && len(f.pools) == 1 && row.Effect > settings.NoEffect {
		facts = append(facts, "nodes: "+row.Effect.String())
	}
	return append(text.Wrap(nil, text.Plain, row.Help, width), text.Wrap(nil, text.Dim, strings.Join(facts, " · "), width)...)
}

func (f *Form) allocatable(width int, figures bool) []text.Line {
	allocation := f.plan.Pool.Allocation()
	if len(f.plan.Steps) > 0 {
		allocation = f.plan.After
	}
	return widget.Allocatable(allocation, width, figures)
}

// consequences are the findings, the current line's first, then the effect on nodes.
func (f *Form) consequences(width int) (lines []text.Line) {
	findings, key := slices.Clone(f.plan.Findings), f.fields[f.current].key
	rank := func(finding diagnostic.Finding) int {
		if finding.Key == key {
			return 2 * int(finding.Severity)
		}
		return 2*int(finding.Severity) + 1
	}
	slices.SortStableFunc(findings, func(a, b diagnostic.Finding) int { return rank(a) - rank(b) })
	for _, finding := range findings {
		if finding.Severity < diagnostic.Note {
			lines = append(lines, widget.Finding(finding, width)...)
		}
	}
	for _, impact := range f.plan.Impacts() {
		lines = append(lines, text.Wrap(nil, text.Strong, impact, width)...)
	}
	if len(f.plan.Steps) > 0 && f.like == nil {
		for _, line := range f.plan.AllocatableLines() {
			lines = append(lines, text.Wrap(nil, text.Plain, line, width)...)
		}
	}
	if f.tally != "" {
		lines = append(lines, text.Wrap(nil, text.Dim, f.tally, width)...)
	}
	return lines
}
