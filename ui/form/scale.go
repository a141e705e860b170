package form

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/ui/screen"
)

// Scale is the quick resize: the size, or the limits when every pool is autoscaled.
// One autoscaled pool also has its size, for an operator who needs nodes now.
func Scale(shared screen.Shared, previewer Previewer, pools []*model.Pool) *Form {
	keys := []string{settings.KeyMin, settings.KeyMax}
	anyFixed := slices.ContainsFunc(pools, func(pool *model.Pool) bool { return !pool.Autoscaled() })
	switch {
	case anyFixed:
		keys = []string{settings.KeySize}
	case len(pools) == 1:
		keys = append(keys, settings.KeySize)
	}
	f := newForm(shared, previewer, "Scale "+target(pools), pools)
	f.compact = true
	all := buildFields(pools, false)
	for _, key := range keys {
		if i := indexOfValue(all, key); i >= 0 {
			f.fields = append(f.fields, all[i])
		}
	}
	return f
}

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
