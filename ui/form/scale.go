package form

import (
	"fmt"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/ui/screen"
)

func (f *Form) offersNodesNow() bool {
	return f.compact && len(f.pools) == 1 && f.pools[0].Autoscaled()
}

// withLimitsForSize turns a size that was typed by itself into the limits that hold it.
func (f *Form) withLimitsForSize(typed []settings.Edit) []settings.Edit {
	if !f.offersNodesNow() || len(typed) != 1 || typed[0].Key != settings.KeySize {
		return typed
	}
	pool, size := f.pools[0], strings.TrimSpace(typed[0].Value.Text)
	if pool.Schema.Row(settings.KeySize).IsRelative(size) {
		size, _ = settings.Absolute(pool.Size(), size) // the plan explains one that cannot be worked out
	}
	wanted := settings.ParseCount(size)
	if limits := plan.EditsToHoldSize(pool, wanted.N); wanted.Known && len(limits) > 0 {
		return limits
	}
	return typed
}

// Scale is the quick resize. It starts on the size, or on the limits when every pool is autoscaled.
// It has every field that a plan's advice about them can name.
func Scale(shared screen.Shared, previewer Previewer, pools []*model.Pool) *Form {
	// The size is last here so that shift+tab reaches it, for an operator who needs nodes now.
	keys := []string{settings.KeyMin, settings.KeyMax, settings.KeyAutoscaling, settings.KeySize}
	if slices.ContainsFunc(pools, func(pool *model.Pool) bool { return !pool.Autoscaled() }) {
		keys = []string{settings.KeySize, settings.KeyAutoscaling, settings.KeyMin, settings.KeyMax}
	}
	f := newForm(shared, previewer, "Scale "+target(pools), pools)
	f.compact = true
	all := buildFields(pools, false)
	for _, key := range keys {
		if i := indexOfValue(all, key); i >= 0 {
			f.fields = append(f.fields, all[i])
		}
	}
	// Counts for the whole pool cannot be divided among unknown zones, so the advice is then to give those for each.
	if slices.ContainsFunc(pools, func(pool *model.Pool) bool { return sizeStep(pool) == 0 }) {
		for _, line := range all {
			isCount := line.row.Group == settings.GroupSize && line.row.Unit == settings.UnitNodes
			if isCount && !slices.Contains(keys, line.key) {
				f.fields = append(f.fields, line)
			}
		}
	}
	return f
}

// sizeStep is what the pool's size must be a multiple of, or 0 if that is unknown.
func sizeStep(pool *model.Pool) int {
	if pool.Schema.EvenZones == nil {
		return 1
	}
	return pool.Schema.EvenZones(pool)
}

// scaleAdvice says how sizes can be given.
func (f *Form) scaleAdvice() []string {
	step := sizeStep(f.pools[0])
	stepsDiffer := slices.ContainsFunc(f.pools, func(pool *model.Pool) bool { return sizeStep(pool) != step })
	var advice []string
	switch {
	case stepsDiffer:
		advice = append(advice, "Some of the pools move in steps of their zones. +N and -N work too.")
	case step == 0:
		advice = append(advice, "The zones are unknown, so give counts for each zone.")
	case step > 1 && f.pools[0].Size().N%step != 0:
		advice = append(advice, fmt.Sprintf("%d zones, which differ now, so the new size must be a multiple of %[1]d.", step))
	case step > 1:
		advice = append(advice, fmt.Sprintf("%d zones, so sizes move in steps of %[1]d. +%[1]d and -%[1]d work too.", step))
	default:
		advice = append(advice, "+N adds nodes, and -N takes them away.")
	}
	if f.offersNodesNow() {
		advice = append(advice, "Need nodes now? Give only a size; the limits follow it.")
	}
	return advice
}
