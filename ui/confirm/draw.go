package confirm

import (
	"slices"
	"strings"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// Width is that of the dialog.
func (*Dialog) Width(available int) int { return min(available, 110) }

// Hints name what can be done with this plan.
func (d *Dialog) Hints() []keymap.Action {
	if d.stage != reviewing || !d.sendable() {
		return []keymap.Action{keymap.Dismiss}
	}
	hints := []keymap.Action{keymap.NextButton, keymap.Choose, keymap.Requests, keymap.CopySet}
	if len(d.review.Pools) > 0 && d.review.Pools[0].VendorCommand() != "" {
		hints = append(hints, keymap.CopyVendor)
	}
	if d.review.MostParallel > 0 {
		hints = append(hints, keymap.MoreAtOnce, keymap.LessAtOnce)
	}
	if d.review.CanSpareNodes {
		hints = append(hints, keymap.NewOnly)
	}
	return append(hints, keymap.Dismiss)
}

// Typing reports whether letters go to the name, so that the footer names the keys that still work.
func (d *Dialog) Typing() bool { return d.stage == reviewing && d.focus == onName }

// Draw keeps the title and the buttons in view, and scrolls what is between.
func (d *Dialog) Draw(width, height int) (block text.Block) {
	title, body := d.Title, text.Wrap(nil, text.Dim, d.status, width)
	var bottom text.Block
	switch d.stage {
	case planning:
		body = []text.Line{text.Of(text.Dim, "Reading the pool and working out what would happen…")}
	case stopped:
		body = nil
		for line := range strings.SplitSeq(d.status, "\n") {
			body = append(body, text.Wrap(nil, text.Bad, line, width)...)
		}
	case reviewing:
		title, body, bottom = d.review.Title+"?", d.body(width), d.buttons(width)
	}
	block.Add(text.Wrap(nil, text.Heading, title, width)...)
	block.Add(nil)
	block.Add(d.scroll.Window(body, height-len(block.Lines)-len(bottom.Lines))...)
	block.Append(bottom)
	return block
}

func (d *Dialog) body(width int) (lines []text.Line) {
	review := d.review
	for _, blocker := range review.Blockers {
		if !review.IsBatch || review.Resumes {
			lines = append(lines, widget.Finding(diagnostic.Finding{Severity: diagnostic.Warning, Message: blocker.Reason}, width)...)
		}
	}
	if !review.IsBatch {
		return append(lines, d.planLines(review.Pools[0], width)...)
	}
	for _, total := range review.Totals {
		lines = append(lines, text.Wrap(nil, text.Strong, total, width)...)
	}
	lines = append(lines, dangerLines(review.Dangers, width)...)
	for _, sentence := range review.Procedure {
		lines = append(lines, text.Wrap(nil, text.Plain, sentence, width)...)
	}
	for _, skip := range review.Skipped {
		role := text.Warn
		if skip.Kind == plan.SkipSettled && len(skip.Warnings()) == 0 {
			role = text.Dim
		}
		reason := strings.Join(append([]string{skip.Reason}, skip.Warnings()...), "; ")
		lines = append(lines, text.Wrap(text.Of(role, "skipped "), role, skip.Pool.Short()+": "+reason, width)...)
	}
	for _, pool := range review.Pools {
		name := text.Of(text.Strong, pool.Pool.String())
		if pool.IsCanary {
			name = name.Add(text.Accent, "  canary")
		}
		lines = append(lines, nil, name)
		lines = append(lines, slices.DeleteFunc(d.planLines(pool, width), func(line text.Line) bool { return line == nil })...)
		lines = append(lines, dangerLines(pool.Dangers, width)...)
	}
	return lines
}

func dangerLines(dangers []plan.Danger, width int) (lines []text.Line) {
	for _, danger := range dangers {
		lines = append(lines, text.Wrap(text.Of(text.Warn, "▲ "), text.Warn, "Careful: "+danger.Message+".", width)...)
	}
	return lines
}

// planLines puts what could hurt before the notes, and a long diff after both.
func (d *Dialog) planLines(planned plan.PoolReview, width int) (lines []text.Line) {
	const shortDiff = 8
	if d.showRequests {
		for _, request := range planned.Requests() {
			for line := range strings.SplitSeq(request, "\n") {
				body := strings.TrimLeft(line, " ")
				lines = append(lines, text.Wrap(text.Space(len(line)-len(body)), text.Plain, body, width)...)
			}
		}
		return lines
	}
	if d.review.Status == plan.ReviewUnchanged {
		lines = append(lines, text.Of(text.Good, "No change: the pool is already so, and nothing will be sent."))
	}
	for _, impact := range planned.Effects {
		lines = append(lines, text.Wrap(nil, text.Strong, impact, width)...)
	}
	for _, line := range planned.Allocatable {
		lines = append(lines, text.Wrap(nil, text.Plain, line, width)...)
	}
	for _, finding := range planned.Findings {
		lines = append(lines, widget.Finding(finding, width)...)
	}
	diff := diffLines(planned, width)
	switch {
	case len(diff) == 0:
		return lines
	case len(diff) > shortDiff:
		return slices.Concat(lines, []text.Line{nil}, diff)
	}
	return slices.Concat(diff, []text.Line{nil}, lines)
}

func diffLines(planned plan.PoolReview, width int) (lines []text.Line) {
	rows := planned.Diff
	keyWidth, oldWidth := 0, 0
	for _, row := range rows {
		keyWidth, oldWidth = max(keyWidth, min(text.Width(row.Key), width*3/5)), max(oldWidth, min(text.Width(row.Old), width/4))
	}
	for _, row := range rows {
		key := text.Of(text.Plain, "  "+row.Key).Join(text.Space(max(keyWidth-text.Width(row.Key), 0) + 2))
		var change text.Line
		if planned.Kind != model.CreateKind {
			change = text.Space(oldWidth-text.Width(row.Old)).Add(text.Dim, row.Old).Add(text.Accent, " → ")
		}
		change = change.Add(text.Strong, row.New)
		note := text.Of(text.Dim, row.Note)
		switch {
		case key.Width()+change.Width()+note.Width()+2 <= width:
			lines = append(lines, key.Join(change, text.Space(2), note))
		case key.Width()+change.Width() <= width && row.Note != "":
			lines = append(lines, key.Join(change).Add(text.Dim, " *").Clip(width))
		case key.Width()+change.Width() <= width:
			lines = append(lines, key.Join(change))
		default:
			// A value is wrapped rather than clipped, up to the length at which Wrap gives up.
			lines = append(lines, text.Wrap(text.Space(2), text.Plain, row.Key, width)...)
			lines = append(lines, text.Wrap(text.Space(6), text.Strong, strings.TrimSpace(change.String()), width)...)
		}
	}
	var notes []string
	for _, row := range rows {
		if row.Note != "" && !slices.Contains(notes, row.Note) && !slices.ContainsFunc(lines, func(line text.Line) bool { return strings.Contains(line.String(), row.Note) }) {
			notes = append(notes, row.Note)
		}
	}
	if len(notes) > 0 {
		lines = append(lines, text.Wrap(text.Of(text.Dim, "  * "), text.Dim, strings.Join(notes, "; "), width)...)
	}
	return lines
}

func (d *Dialog) buttons(width int) (block text.Block) {
	block.Add(nil)
	if expected := d.expected(); expected != "" {
		if !d.review.IsBatch {
			block.Add(dangerLines(d.review.Dangers, width)...)
		}
		block.Add(text.Wrap(nil, text.Warn, d.review.Prompt+".", width)...)
		typed, x := d.name.Draw(width - 4)
		if line := text.Of(text.Accent, "> ").Join(typed); d.focus == onName {
			block.AddAt(line, x+2)
		} else {
			block.Add(line)
		}
	}
	button := func(label string, focused, enabled bool) text.Line {
		switch {
		case focused:
			return text.Of(text.Badge, "[ "+label+" ]")
		case enabled:
			return text.Of(text.Plain, "  "+label+"  ")
		}
		return text.Of(text.Dim, "  "+label+"  ")
	}
	if !d.sendable() {
		block.Add(button("Back", true, true))
		return block
	}
	label, ready := "Apply", d.expected() == "" || d.typed()
	if d.busy() {
		label = "Wait for it, then review again"
	}
	back := "Cancel"
	if !d.review.IsBatch && d.review.Pools[0].Verb == model.Cancel {
		back = "Leave it running"
	}
	block.Add(button(back, d.focus == onCancel || d.focus == onName && d.name.Value() == "", true).
		Join(text.Space(2), button(label, d.focus == onApply || d.focus == onName && ready, ready)))
	return block
}
