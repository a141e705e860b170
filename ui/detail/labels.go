package detail

import (
	"strings"

	"pooldeck/model/settings"
	"pooldeck/ui/text"
)

type labelsTab struct{}

func (labelsTab) title() string { return "Labels" }

func (t labelsTab) sections(page page) []section {
	return []section{{group: settings.GroupLabels, lines: t.lines(page)}}
}

func (labelsTab) lines(page page) []text.Line {
	var lines []text.Line
	for i := range page.pool.Schema.Settings {
		row := &page.pool.Schema.Settings[i]
		if row.Group != settings.GroupLabels {
			continue
		}
		if len(lines) > 0 {
			lines = append(lines, nil)
		}
		lines = append(lines, text.Of(text.Heading, strings.ToUpper(row.Key[:1])+row.Key[1:]))
		lines = append(lines, entryLines(row, row.Entries(page.pool.Settings), page.width)...)
	}
	return lines
}

func entryLines(row *settings.Setting, entries settings.Values, width int) []text.Line {
	if len(entries) == 0 {
		return []text.Line{text.Of(text.Dim, "none")}
	}
	nameWidth := 0
	for _, entry := range entries {
		nameWidth = max(nameWidth, min(text.Width(row.SubKey(entry.Key))+2, width*3/5))
	}
	var lines []text.Line
	for _, entry := range entries {
		lines = append(lines, fact(row.SubKey(entry.Key), nameWidth, text.Plain, entry.Text, width)...)
	}
	return lines
}
