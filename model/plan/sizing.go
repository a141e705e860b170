package plan

import (
	"fmt"

	"pooldeck/model"
	"pooldeck/model/safetext"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

const unknownShrink = "its size is unknown, so this may remove more than half of its nodes"

// CheckSizing holds size and autoscaling to the rules that every provider shares.
// Limits must be multiples of unit.
func (d *Draft) CheckSizing(unit int) {
	autoscaled := d.Values.Is(settings.KeyAutoscaling)
	low, high := d.Values.Count(settings.KeyMin), d.Values.Count(settings.KeyMax)
	touched := d.Kind == model.CreateKind || d.Changed(settings.KeyAutoscaling, settings.KeyMin, settings.KeyMax)
	switch {
	case autoscaled && d.Asked(settings.KeySize) && d.Change.Exact:
		d.Derive(settings.KeySize, d.Pool.Settings.Get(settings.KeySize), "") // an undo hands the size back to the autoscaler
	case d.raisesMinimumWithSize() && !d.Pool.Schema.LazyMinimum:
		d.Derive(settings.KeySize, d.Pool.Settings.Get(settings.KeySize), "") // the minimum alone brings the nodes
	case autoscaled && d.Asked(settings.KeySize) && d.Kind != model.CreateKind && !d.SizesWithMinimum():
		d.RefuseAutoscaledSize(settings.KeySize, d.Values.Count(settings.KeySize).N, unit)
	}
	switch {
	case d.Refused():
	case !autoscaled && (d.Asked(settings.KeyMin) || d.Asked(settings.KeyMax)):
		d.Refuse(settings.KeyAutoscaling, "autoscaling is off, so it has no limits; add %s=true, or set size", settings.KeyAutoscaling)
	case !autoscaled:
		d.Derive(settings.KeyMin, settings.Value{}, "")
		d.Derive(settings.KeyMax, settings.Value{}, "")
	case touched && (!low.Known || !high.Known):
		d.Refuse(settings.KeyAutoscaling, "autoscaling needs both limits; give %s and %s", settings.KeyMin, settings.KeyMax)
	case touched && low.N > high.N:
		d.Refuse(settings.KeyMin, "%s (%d) is above %s (%d); lower the one or raise the other", settings.KeyMin, low.N, settings.KeyMax, high.N)
	}
}

// raisesMinimumWithSize reports whether the operator gave an autoscaled pool a size, and a minimum that holds it.
func (d *Draft) raisesMinimumWithSize() bool {
	isAutoscaledEdit := d.Kind == model.EditKind && d.Values.Is(settings.KeyAutoscaling) && !d.Change.Exact
	if !isAutoscaledEdit || !d.Asked(settings.KeySize) || !d.Asked(settings.KeyMin) {
		return false
	}
	size := d.Values.Count(settings.KeySize)
	return size == d.Values.Count(settings.KeyMin) && size.N >= d.Pool.Size().N
}

// SizesWithMinimum reports whether an autoscaled pool is to be resized to its new minimum, by a step of its own.
func (d *Draft) SizesWithMinimum() bool {
	return d.Pool.Schema.LazyMinimum && d.raisesMinimumWithSize()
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
func (d *Draft) RefuseAutoscaledSize(key string, size, unit int) {
	size = (size + unit - 1) / unit * unit
	edits := EditsToHoldSize(d.Pool, size)
	if len(edits) == 0 {
		d.Refuse(key, "the pool is autoscaled, so a size would not hold; add %s=false", settings.KeyAutoscaling)
		return
	}
	args := []string{"pooldeck", "set", d.Pool.String()}
	for _, edit := range edits {
		args = append(args, edit.Args()...)
	}
	d.Refuse(key, "the pool is autoscaled, so a size would not hold; run `%s`, or add %s=false",
		safetext.ShellCommand(args...), settings.KeyAutoscaling)
}

// Resize works out what size and limits do to the node count. It returns the effect and its
// sentence, and marks the plan as dangerous when more than half of the nodes may go.
func (d *Draft) Resize() (settings.Effect, string) {
	if d.Values.Is(settings.KeyAutoscaling) {
		return d.limit(d.sizeNow())
	}
	return d.ResizeToSize()
}

// sizeNow counts nodes that an autoscaler has added since the pool's size was last written.
func (d *Draft) sizeNow() settings.Count {
	if d.Pool.Autoscaled() && d.Pool.Nodes.N > d.Pool.Size().N {
		return d.Pool.Nodes
	}
	return d.Pool.Size()
}

// ResizeToSize is Resize for a call that sets the size, whether or not the pool is autoscaled.
func (d *Draft) ResizeToSize() (settings.Effect, string) {
	now, next := d.sizeNow(), d.Values.Count(settings.KeySize)
	if next == now {
		return settings.NoEffect, "No node is added or removed."
	}
	d.SizeAfter, d.Empties = next, next.Known && next.N == 0
	switch {
	case !now.Known:
		most := d.Pool.Settings.Count(settings.KeyMax)
		if !most.Known || next.N*2 < most.N {
			d.AddDanger(DangerShrink, unknownShrink)
		}
		return settings.Resized, fmt.Sprintf("Adds or removes nodes to reach %d; the present size is unknown.", next.N)
	case next.N >= now.N:
		d.Grow(now.N, next.N)
		return settings.Resized, fmt.Sprintf("Adds %s (%d → %d).", words.Plural(next.N-now.N, "node"), now.N, next.N)
	}
	d.Shrink(now.N, next.N)
	return settings.Resized, fmt.Sprintf("Removes %s (%d → %d).", words.Plural(now.N-next.N, "node"), now.N, next.N)
}

func (d *Draft) limit(now settings.Count) (settings.Effect, string) {
	low, high := d.Values.Count(settings.KeyMin).N, d.Values.Count(settings.KeyMax).N
	d.Empties = high == 0 && d.Changed(settings.KeyAutoscaling, settings.KeyMax)
	most := d.Pool.Settings.Count(settings.KeyMax)
	switch {
	case now.Known && high < now.N:
		d.SizeAfter = settings.Counted(high)
		d.Shrink(now.N, high)
		return settings.Resized, fmt.Sprintf("Removes %s (%d → %d) as the autoscaler meets the new maximum.", words.Plural(now.N-high, "node"), now.N, high)
	case d.SizesWithMinimum():
		return settings.NoEffect, fmt.Sprintf("Keeps the autoscaler from going below %d.", low)
	case now.Known && low > now.N && d.Pool.Schema.LazyMinimum:
		return settings.NoEffect, fmt.Sprintf("No node is added now: the pool has %d, and grows to the minimum of %d "+
			"only as pods need nodes. Add size=%d to get them now.", now.N, low, low)
	case now.Known && low > now.N:
		d.SizeAfter = settings.Counted(low)
		d.Grow(now.N, low)
		return settings.Resized, fmt.Sprintf("Adds %s (%d → %d) as the autoscaler meets the new minimum.", words.Plural(low-now.N, "node"), now.N, low)
	case now.Known:
		return settings.NoEffect, fmt.Sprintf("No node is added or removed now: %d is within %d-%d.", now.N, low, high)
	case !most.Known:
		d.AddDanger(DangerShrink, unknownShrink)
		return settings.Resized, fmt.Sprintf("The present size is unknown; nodes beyond %d are removed.", high)
	case high < most.N:
		if high*2 < most.N {
			d.AddDanger(DangerShrink, "this may remove more than half of its nodes")
		}
		return settings.Resized, fmt.Sprintf("Removes up to %s; the present size is unknown.", words.Plural(most.N-high, "node"))
	case low > d.Pool.Settings.Count(settings.KeyMin).N && !d.Pool.Schema.LazyMinimum:
		d.Grow(most.N, low)
		return settings.Resized, fmt.Sprintf("Adds nodes if there are fewer than %d; the present size is unknown.", low)
	}
	return settings.NoEffect, "No node is added or removed now."
}

// MayRemoveNodes reports, after Resize, whether the pool could lose nodes. One of unknown size could if its maximum falls.
func (d *Draft) MayRemoveNodes() bool {
	now := d.sizeNow()
	if now.Known {
		return d.SizeAfter.N < now.N
	}
	most := d.Pool.Settings.Count(settings.KeyMax)
	ceiling := d.Values.Count(settings.KeyMax)
	if !d.Values.Is(settings.KeyAutoscaling) {
		ceiling = d.Values.Count(settings.KeySize)
	}
	return !most.Known || ceiling.N < most.N
}

// Shrink marks the plan as dangerous when fewer than half of the nodes stay.
func (d *Draft) Shrink(from, to int) {
	if to*2 < from {
		d.AddDanger(DangerShrink, "this removes more than half of its nodes")
	}
}

// Grow marks the plan as dangerous when it adds so many nodes that a digit too many is likely.
func (d *Draft) Grow(from, to int) {
	const factor, fewestAdded = 3, 10
	if to > factor*from && to-from >= fewestAdded {
		d.AddDanger(DangerGrow, fmt.Sprintf("this more than triples the pool, from %d to %d nodes", from, to))
	}
}
