package plan

import (
	"cmp"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/settings"
)

// DiffRow is one change as people read it. Old is empty for a new pool.
type DiffRow struct {
	Key, Old, New, Note string
}

// DiffRows lists the plan's changes, with what the operator typed first.
// For a new pool, the settings that matter most come next.
func (p *Plan) DiffRows() []DiffRow {
	var rows []DiffRow
	for _, diff := range p.TypedFirst(p.Diff) {
		row := DiffRow{Key: diff.Key, New: p.Pool.Schema.Show(diff.Key, diff.New), Note: diff.Note}
		if p.Kind != model.CreateKind {
			row.Old = p.showOld(diff)
			row.New = p.showNew(diff)
		}
		rows = append(rows, row)
	}
	if p.Kind == model.CreateKind {
		slices.SortStableFunc(rows, func(a, b DiffRow) int { return cmp.Compare(p.rank(a), p.rank(b)) })
	}
	return rows
}

// TypedFirst orders changes so that those which the operator typed lead those which follow from them.
func (p *Plan) TypedFirst(diffs []settings.Diff) []settings.Diff {
	var typed, derived []settings.Diff
	for _, diff := range diffs {
		if p.wasTyped(diff.Key) {
			typed = append(typed, diff)
		} else {
			derived = append(derived, diff)
		}
	}
	return slices.Concat(typed, derived)
}

func (p *Plan) wasTyped(key string) bool {
	return slices.ContainsFunc(p.Edits, func(edit settings.Edit) bool { return settings.SettingKey(edit.Key) == key })
}

func (p *Plan) showOld(diff settings.Diff) string {
	was, isDefault := p.Pool.Effective(diff.Key, p.Pool.Schema.Row(diff.Key))
	switch {
	case isDefault:
		return was.Text + " (default)"
	case strings.HasPrefix(diff.Key, settings.KeySize) && !p.Pool.Size().Known:
		return "?"
	}
	return p.Pool.Schema.Show(diff.Key, diff.Old)
}

func (p *Plan) showNew(diff settings.Diff) string {
	standard := p.Pool.Default(diff.Key, p.Pool.Schema.Row(diff.Key))
	if !diff.New.Set && standard.Set {
		return "unset (default " + standard.Text + ")"
	}
	return p.Pool.Schema.Show(diff.Key, diff.New)
}

// The order of a new pool's many settings.
const (
	rankEdited = iota
	rankChosenByPooldeck
	rankSize
	rankMachine
	rankOther
)

func (p *Plan) rank(row DiffRow) int {
	setting := p.Pool.Schema.Row(row.Key)
	switch {
	case p.wasTyped(row.Key):
		return rankEdited
	case row.Note != "":
		return rankChosenByPooldeck
	case row.Key == settings.KeyMachineType || setting != nil && setting.Group == settings.GroupSize:
		return rankSize
	case row.Key == settings.KeyVersion || strings.HasPrefix(row.Key, "machine."):
		return rankMachine
	}
	return rankOther
}
