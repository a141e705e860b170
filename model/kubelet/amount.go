package kubelet

// Amount is a figure and how well it is known: the truth lies from Least to Most.
type Amount struct {
	Value, Least, Most int64
	Known, Estimated   bool
}

// UnknownAmount could be anything.
func UnknownAmount() Amount { return Amount{Most: Unbounded} }

// Exactly is a certain figure.
func Exactly(value int64) Amount {
	return Amount{Value: value, Least: value, Most: value, Known: true}
}

// Between is a likely figure and its bounds.
func Between(least, value, most int64) Amount {
	return Amount{Value: value, Least: least, Most: most, Known: true, Estimated: least != most}
}

func (a Amount) plus(b Amount) Amount {
	return Amount{
		Value: a.Value + b.Value, Least: a.Least + b.Least, Most: a.Most + b.Most,
		Known: a.Known && b.Known, Estimated: a.Estimated || b.Estimated,
	}
}

// Through applies a formula that never falls as its input grows.
func (a Amount) Through(formula func(int64) int64) Amount {
	result := Between(formula(a.Least), formula(a.Value), formula(a.Most))
	result.Known = a.Known
	return result
}

// Shrunk estimates what firmware, kernel and file system leave of a nominal
// size. Only the nominal size itself is a certain ceiling.
func Shrunk(nominal int64, usualLoss, worstLoss float64) Amount {
	size := float64(nominal)
	return Between(int64(size*(1-worstLoss)), int64(size*(1-usualLoss)), nominal)
}

// Tier is one step of a marginal rate, as in a tax table.
type Tier struct{ UpTo, BasisPoints int64 }

// Marginal rounds each step down, which is how the published tables add up.
func Marginal(size int64, tiers []Tier) int64 {
	var total, floor int64
	for _, step := range tiers {
		total += max(min(size, step.UpTo)-floor, 0) * step.BasisPoints / 10000
		floor = step.UpTo
	}
	return total
}

var taperedCPUTiers = []Tier{{Core, 600}, {2 * Core, 100}, {4 * Core, 50}, {Unbounded, 25}}

// TaperedCPU is the CPU reservation that several providers share, in thousandths of a core.
func TaperedCPU(capacityMillis int64) int64 { return Marginal(capacityMillis, taperedCPUTiers) }
