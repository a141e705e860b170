package confirm

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/ui/text"
)

// diffLines aligns the changes. A note that does not fit beside its row becomes a footnote.
func diffLines(planned plan.PoolReview, width int) []text.Line {
	const gap = 2
	keyWidth, oldWidth := 0, 0
	for _, row := range planned.Diff {
		keyWidth = max(keyWidth, min(text.Width(row.Key), width*3/5))
		oldWidth = max(oldWidth, min(text.Width(row.Old), width/4))
	}
	var lines []text.Line
	var footnotes []string
	for _, row := range planned.Diff {
		key := text.Of(text.Plain, "  "+row.Key).Join(text.Space(max(keyWidth-text.Width(row.Key), 0) + gap))
		var change text.Line
		if planned.Kind != model.CreateKind {
			change = text.Space(oldWidth-text.Width(row.Old)).Add(text.Dim, row.Old).Add(text.Accent, " → ")
		}
		change = change.Add(text.Strong, row.New)

		withNote := key.Join(change, text.Space(gap)).Add(text.Dim, row.Note)
		if withNote.Width() <= width {
			lines = append(lines, withNote)
			continue
		}
		if row.Note != "" {
			change = change.Add(text.Dim, " *")
			if !slices.Contains(footnotes, row.Note) {
				footnotes = append(footnotes, row.Note)
			}
		}
		if key.Width()+change.Width() <= width {
			lines = append(lines, key.Join(change))
			continue
		}
		// A value is wrapped rather than clipped, up to the length at which Wrap gives up.
		lines = append(lines, text.Wrap(text.Space(2), text.Plain, row.Key, width)...)
		lines = append(lines, text.Wrap(text.Space(6), text.Strong, strings.TrimSpace(change.String()), width)...)
	}
	if len(footnotes) > 0 {
		lines = append(lines, text.Wrap(text.Of(text.Dim, "  * "), text.Dim, strings.Join(footnotes, "; "), width)...)
	}
	return lines
}
