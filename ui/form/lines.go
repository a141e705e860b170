package form

import (
	"strings"

	"pooldeck/model/diagnostic"
	"pooldeck/model/settings"
	"pooldeck/ui/text"
)

func label(line *field) string {
	key := strings.TrimPrefix(line.key, settings.KubeletPrefix)
	if line.kind == addField {
		return key + " + add"
	}
	return key
}

func (f *Form) keyCell(line *field) text.Line {
	role := text.Plain
	if line.kind == addField || line.locked != "" {
		role = text.Dim
	}
	return f.marker(line).Join(text.Of(role, label(line)).Fit(f.keyWidth-1), text.Space(1))
}

// marker flags a line's worst finding or, failing that, that it has changed.
func (f *Form) marker(line *field) text.Line {
	isEmptyAddLine := line.kind == addField && line.text == ""
	for _, finding := range f.plan.Findings { // worst first
		switch {
		case finding.Key != line.key || isEmptyAddLine:
		case finding.Severity == diagnostic.Refused:
			return text.Of(text.Bad, "✖ ")
		case finding.Severity == diagnostic.Warning:
			return text.Of(text.Warn, "▲ ")
		}
	}
	if line.changed() {
		return text.Of(text.Accent, "• ")
	}
	return text.Space(2)
}

// inputCell is the focused line's value, and the cursor's place in it.
func (f *Form) inputCell(width int) (cell text.Line, x int) {
	line := f.focused()
	if line.removed || line.text == "" {
		return f.valueCell(line), 0
	}
	cell, x = f.input.View(width)
	return cell.Join(f.remark(line)), x
}

func (f *Form) valueCell(line *field) text.Line {
	switch {
	case line.removed:
		return text.Of(text.Warn, "unset").Join(f.remark(line))
	case line.text != "" && line.changed():
		return text.Of(text.Strong, line.text).Join(f.remark(line))
	case line.text != "":
		return text.Of(text.Plain, line.text).Join(f.remark(line))
	case line.kind == addField && line == f.focused():
		return text.Of(text.Dim, example(line.row))
	case line.kind != valueField:
		return nil
	case line.varies:
		return text.Of(text.Dim, "differs between the pools")
	}
	standard := f.pools[0].Default(line.key, line.row)
	if standard.Set && len(f.pools) == 1 {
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

func (f *Form) editsOnePool() bool { return f.template == nil && len(f.pools) == 1 }

// remark says what a line was, or what the other edits make of it.
func (f *Form) remark(line *field) text.Line {
	switch {
	case line.locked != "":
		return text.Of(text.Dim, "  create-only")
	case line.changed() && line.original.Set:
		return resultOf(line).Add(text.Dim, "  was "+line.original.String())
	case line.changed() || !f.editsOnePool() || line.kind != valueField:
		return nil
	}
	for _, diff := range f.plan.Diff {
		if diff.Key == line.key {
			return text.Of(text.Accent, "  → "+diff.New.String())
		}
	}
	return nil
}

// fieldLines draws the rows in the window.
func (f *Form) fieldLines() text.Block {
	var block text.Block
	for _, row := range f.rows[f.top:min(f.top+f.fieldArea.Height, len(f.rows))] {
		line := row.field
		switch {
		case row.kind == headingRow:
			block.Add(row.heading)
		case row.kind == gridRow:
			block.Add(f.gridLine(row.section.grid, row.index))
		case line != f.focused():
			block.Add(text.Space(1).Join(f.keyCell(line), f.valueCell(line)))
		default:
			start := text.Of(text.Accent, "▸").Join(f.keyCell(line)).Select()
			typed, x := f.inputCell(f.fieldArea.Width - start.Width())
			block.AddWithCursor(start.Join(typed), start.Width()+x)
		}
	}
	return block
}

// resultOf is where +N or -N leads, or nothing for other text.
func resultOf(line *field) text.Line {
	typed := strings.TrimSpace(line.text)
	if !line.row.IsRelative(typed) {
		return nil
	}
	result, err := settings.Absolute(settings.ParseCount(line.original.Text), typed)
	if err != nil {
		return nil // the plan explains
	}
	return text.Of(text.Accent, "  → "+result)
}
