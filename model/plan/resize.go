package plan

import (
	"fmt"

	"pooldeck/model/settings"
	"pooldeck/model/words"
)

const unknownShrink = "its size is unknown, so this may remove more than half of its nodes"

// Resize works out what size and limits do to the node count. It returns the effect and its
// sentence, and marks the plan as dangerous when more than half of the nodes may go.
func (draft *Draft) Resize() (settings.Effect, string) {
	if draft.Values.Is(settings.KeyAutoscaling) {
		return draft.resizeToLimits(draft.sizeNow())
	}
	return draft.ResizeToSize()
}

// sizeNow counts nodes that an autoscaler has added since the pool's size was last written.
func (draft *Draft) sizeNow() settings.Count {
	if draft.Pool.Autoscaled() && draft.Pool.Nodes.N > draft.Pool.Size().N {
		return draft.Pool.Nodes
	}
	return draft.Pool.Size()
}

// ResizeToSize is Resize for a call that sets the size, whether or not the pool is autoscaled.
func (draft *Draft) ResizeToSize() (settings.Effect, string) {
	now, next := draft.sizeNow(), draft.Values.Count(settings.KeySize)
	if next == now {
		return settings.NoEffect, "No node is added or removed."
	}
	draft.SizeAfter = next
	draft.Empties = next.Known && next.N == 0
	switch {
	case !now.Known:
		most := draft.Pool.Settings.Count(settings.KeyMax)
		if !most.Known || next.N*2 < most.N {
			draft.AddDanger(DangerShrink, unknownShrink)
		}
		return settings.Resized, fmt.Sprintf("Adds or removes nodes to reach %d; the present size is unknown.", next.N)
	case next.N >= now.N:
		draft.Grow(now.N, next.N)
		return settings.Resized, fmt.Sprintf("Adds %s (%d → %d).", words.Plural(next.N-now.N, "node"), now.N, next.N)
	}
	draft.Shrink(now.N, next.N)
	return settings.Resized, fmt.Sprintf("Removes %s (%d → %d).", words.Plural(now.N-next.N, "node"), now.N, next.N)
}

// resizeToLimits is Resize for an autoscaled pool, whose size follows from its minimum and maximum.
func (draft *Draft) resizeToLimits(now settings.Count) (settings.Effect, string) {
	low, high := draft.Values.Count(settings.KeyMin).N, draft.Values.Count(settings.KeyMax).N
	draft.Empties = high == 0 && draft.Changed(settings.KeyAutoscaling, settings.KeyMax)
	most := draft.Pool.Settings.Count(settings.KeyMax)
	switch {
	case now.Known && high < now.N:
		draft.SizeAfter = settings.Counted(high)
		draft.Shrink(now.N, high)
		return settings.Resized, fmt.Sprintf("Removes %s (%d → %d) as the autoscaler meets the new maximum.",
			words.Plural(now.N-high, "node"), now.N, high)
	case draft.SizesWithMinimum():
		return settings.NoEffect, fmt.Sprintf("Keeps the autoscaler from going below %d.", low)
	case now.Known && low > now.N && draft.Pool.Schema.LazyMinimum:
		return settings.NoEffect, fmt.Sprintf("No node is added now: the pool has %d, and grows to the minimum of %d "+
			"only as pods need nodes. Add size=%d to get them now.", now.N, low, low)
	case now.Known && low > now.N:
		draft.SizeAfter = settings.Counted(low)
		draft.Grow(now.N, low)
		return settings.Resized, fmt.Sprintf("Adds %s (%d → %d) as the autoscaler meets the new minimum.",
			words.Plural(low-now.N, "node"), now.N, low)
	case now.Known:
		return settings.NoEffect, fmt.Sprintf("No node is added or removed now: %d is within %d-%d.", now.N, low, high)
	case !most.Known:
		draft.AddDanger(DangerShrink, unknownShrink)
		return settings.Resized, fmt.Sprintf("The present size is unknown; nodes beyond %d are removed.", high)
	case high < most.N:
		if high*2 < most.N {
			draft.AddDanger(DangerShrink, "this may remove more than half of its nodes")
		}
		return settings.Resized, fmt.Sprintf("Removes up to %s; the present size is unknown.",
			words.Plural(most.N-high, "node"))
	case low > draft.Pool.Settings.Count(settings.KeyMin).N && !draft.Pool.Schema.LazyMinimum:
		draft.Grow(most.N, low)
		return settings.Resized, fmt.Sprintf("Adds nodes if there are fewer than %d; the present size is unknown.", low)
	}
	return settings.NoEffect, "No node is added or removed now."
}

// MayRemoveNodes reports, after Resize, whether the pool could lose nodes.
// One of unknown size could if its maximum falls.
func (draft *Draft) MayRemoveNodes() bool {
	now := draft.sizeNow()
	if now.Known {
		return draft.SizeAfter.N < now.N
	}
	most := draft.Pool.Settings.Count(settings.KeyMax)
	ceiling := draft.Values.Count(settings.KeyMax)
	if !draft.Values.Is(settings.KeyAutoscaling) {
		ceiling = draft.Values.Count(settings.KeySize)
	}
	return !most.Known || ceiling.N < most.N
}

// Shrink marks the plan as dangerous when fewer than half of the nodes stay.
func (draft *Draft) Shrink(from, to int) {
	if to*2 < from {
		draft.AddDanger(DangerShrink, "this removes more than half of its nodes")
	}
}

// Grow marks the plan as dangerous when it adds so many nodes that a digit too many is likely.
func (draft *Draft) Grow(from, to int) {
	const factor, fewestAdded = 3, 10
	if to > factor*from && to-from >= fewestAdded {
		draft.AddDanger(DangerGrow, fmt.Sprintf("this more than triples the pool, from %d to %d nodes", from, to))
	}
}
