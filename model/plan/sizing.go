package plan

import (
	"pooldeck/model"
	"pooldeck/model/safetext"
	"pooldeck/model/settings"
)

// CheckSizing holds size and autoscaling to the rules that every provider shares.
// Limits must be multiples of unit.
func (draft *Draft) CheckSizing(unit int) {
	draft.checkAutoscaledSize(unit)
	if draft.Refused() {
		return
	}
	autoscaled := draft.Values.Is(settings.KeyAutoscaling)
	low, high := draft.Values.Count(settings.KeyMin), draft.Values.Count(settings.KeyMax)
	limitsChange := draft.Kind == model.CreateKind ||
		draft.Changed(settings.KeyAutoscaling, settings.KeyMin, settings.KeyMax)
	switch {
	case !autoscaled && (draft.Asked(settings.KeyMin) || draft.Asked(settings.KeyMax)):
		draft.Refuse(settings.KeyAutoscaling, "autoscaling is off, so it has no limits; add %s=true, or set size",
			settings.KeyAutoscaling)
	case !autoscaled:
		draft.Derive(settings.KeyMin, settings.Value{}, "")
		draft.Derive(settings.KeyMax, settings.Value{}, "")
	case limitsChange && (!low.Known || !high.Known):
		draft.Refuse(settings.KeyAutoscaling, "autoscaling needs both limits; give %s and %s",
			settings.KeyMin, settings.KeyMax)
	case limitsChange && low.N > high.N:
		draft.Refuse(settings.KeyMin, "%s (%d) is above %s (%d); lower the one or raise the other",
			settings.KeyMin, low.N, settings.KeyMax, high.N)
	}
}

// checkAutoscaledSize sends, drops or refuses a size that the operator gave an autoscaled pool.
func (draft *Draft) checkAutoscaledSize(unit int) {
	if !draft.Values.Is(settings.KeyAutoscaling) || !draft.Asked(settings.KeySize) {
		return
	}
	dropSize := func() { draft.Derive(settings.KeySize, draft.Pool.Settings.Get(settings.KeySize), "") }
	switch {
	case draft.Change.Exact:
		dropSize() // an undo hands the size back to the autoscaler
	case draft.SizesWithMinimum():
		// This provider's minimum adds no node, so the size is sent too.
	case draft.raisesMinimumWithSize():
		dropSize() // the minimum alone brings the nodes
	case draft.Kind != model.CreateKind:
		draft.RefuseAutoscaledSize(settings.KeySize, draft.Values.Count(settings.KeySize).N, unit)
	}
}

// raisesMinimumWithSize reports whether the operator gave an autoscaled pool `autoscaling.min=N size=N`,
// with N no lower than its size. A size that is unknown counts as lower than any N.
func (draft *Draft) raisesMinimumWithSize() bool {
	isAutoscaledEdit := draft.Kind == model.EditKind && draft.Values.Is(settings.KeyAutoscaling) && !draft.Change.Exact
	if !isAutoscaledEdit || !draft.Asked(settings.KeySize) || !draft.Asked(settings.KeyMin) {
		return false
	}
	size := draft.Values.Count(settings.KeySize)
	return size == draft.Values.Count(settings.KeyMin) && size.N >= draft.Pool.Size().N
}

// SizesWithMinimum reports whether an autoscaled pool is to be resized to its new minimum, by a step of its own.
func (draft *Draft) SizesWithMinimum() bool {
	return draft.Pool.Schema.LazyMinimum && draft.raisesMinimumWithSize()
}

// EditsToHoldSize are the limits that bring an autoscaled pool to a size: at once, where it has to grow.
// There are none for a size of 0, which an autoscaler cannot be held to.
func EditsToHoldSize(pool *model.Pool, size int) []settings.Edit {
	if size == 0 {
		return nil
	}
	if size < pool.Size().N {
		edits := []settings.Edit{{Key: settings.KeyMax, Value: settings.Number(size)}}
		if size < pool.Settings.Count(settings.KeyMin).N {
			edits = append(edits, settings.Edit{Key: settings.KeyMin, Value: settings.Number(size)})
		}
		return edits
	}
	edits := []settings.Edit{{Key: settings.KeyMin, Value: settings.Number(size)}}
	if size > pool.Settings.Count(settings.KeyMax).N {
		edits = append(edits, settings.Edit{Key: settings.KeyMax, Value: settings.Number(size)})
	}
	if pool.Schema.LazyMinimum {
		edits = append(edits, settings.Edit{Key: settings.KeySize, Value: settings.Number(size)})
	}
	return edits
}

// RefuseAutoscaledSize refuses a size on an autoscaled pool, with the command that would hold it.
func (draft *Draft) RefuseAutoscaledSize(key string, size, unit int) {
	size = (size + unit - 1) / unit * unit
	edits := EditsToHoldSize(draft.Pool, size)
	if len(edits) == 0 {
		draft.Refuse(key, "the pool is autoscaled, so a size would not hold; add %s=false", settings.KeyAutoscaling)
		return
	}
	args := []string{"pooldeck", "set", draft.Pool.String()}
	for _, edit := range edits {
		args = append(args, edit.Args()...)
	}
	draft.Refuse(key, "the pool is autoscaled, so a size would not hold; run `%s`, or add %s=false",
		safetext.ShellCommand(args...), settings.KeyAutoscaling)
}
