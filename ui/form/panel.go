package form

import (
	"cmp"
	"slices"
	"strings"

	"pooldeck/keymap"
	"pooldeck/model/diagnostic"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// help explains the focused line.
func (f *Form) help(width int) []text.Line {
	line := f.focused()
	facts := []string{allowedValues(line)}
	if standard := f.pools[0].Default(line.key, line.row); standard.Set {
		facts = append(facts, "default "+standard.Text)
	}
	if f.hasMachinePicker() {
		facts = append(facts, f.shared.Key(keymap.Pick)+" lists the types on offer")
	}
	switch {
	case line.locked != "":
		facts = append(facts, line.locked)
	case f.editsOnePool() && line.row.Effect > settings.NoEffect:
		facts = append(facts, "nodes: "+line.row.Effect.String())
	}
	lines := text.Wrap(nil, text.Plain, line.row.Help, width)
	return append(lines, text.Wrap(nil, text.Dim, strings.Join(facts, " · "), width)...)
}

func allowedValues(line *field) string {
	allowed := line.row.Kind.String()
	switch {
	case line.row.Range != nil:
		allowed = line.row.Range.String()
	case len(line.choices()) > 0:
		allowed = words.Either(line.choices())
	}
	return strings.TrimSpace(allowed + " " + line.row.Unit)
}

func (f *Form) allocatable(width int, figures bool) []text.Line {
	allocation := f.plan.Pool.Allocation()
	if len(f.plan.Steps) > 0 {
		allocation = f.plan.After
	}
	return widget.Allocatable(allocation, width, figures)
}

// consequences are the findings, then the effect on nodes.
func (f *Form) consequences(width int) []text.Line {
	var lines []text.Line
	for _, finding := range f.findings() {
		if finding.Severity != diagnostic.Note {
			lines = append(lines, widget.Finding(finding, width)...)
		}
	}
	lines = append(lines, widget.Sentences(text.Strong, f.plan.Impacts(), width)...)
	if len(f.plan.Steps) > 0 && f.template == nil {
		lines = append(lines, widget.Sentences(text.Plain, f.plan.AllocatableLines(), width)...)
	}
	if f.tally != "" {
		lines = append(lines, text.Wrap(nil, text.Dim, f.tally, width)...)
	}
	return lines
}

// findings are worst first and, among equals, the focused line's first.
func (f *Form) findings() []diagnostic.Finding {
	distance := func(finding diagnostic.Finding) int {
		if finding.Key == f.focused().key {
			return 0
		}
		return 1
	}
	findings := slices.Clone(f.plan.Findings)
	slices.SortStableFunc(findings, func(a, b diagnostic.Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(distance(a), distance(b)))
	})
	return findings
}
