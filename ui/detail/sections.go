package detail

import (
	"slices"

	"pooldeck/ui/text"
)

// section is some of a tab's lines, and the group of settings that they show, if any.
type section struct {
	group string
	lines []text.Line
}

// sectionedTab is a tab that shows settings.
type sectionedTab interface {
	sections(page page) []section
}

func linesOf(sections []section) []text.Line {
	var lines []text.Line
	for _, section := range sections {
		lines = append(lines, section.lines...)
	}
	return lines
}

// GroupsInView are the groups of settings from the top of the pane down, for the form to open on.
func (p *Pane) GroupsInView() []string {
	tab, showsSettings := p.tabs[p.current].(sectionedTab)
	if !showsSettings || p.pool == nil {
		return nil
	}
	var groups []string
	end := 0
	for _, section := range tab.sections(p.page()) {
		end += len(section.lines)
		if end > p.top && section.group != "" {
			groups = append(groups, section.group)
		}
	}
	return slices.Compact(groups)
}
