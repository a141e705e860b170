package kubelet

import (
	"slices"
	"strings"
)

const (
	// mostPIDs is the highest pid_max that Linux allows.
	mostPIDs = 1 << 22
	// suspectCores is where a reservation is more likely millicores without the m.
	suspectCores = 20
	// leastAllocatablePercent is far under what any provider's default leaves of CPU or memory.
	leastAllocatablePercent = 20
)

var reservable = []string{"cpu", "memory", "ephemeral-storage", "pid"}

func (c *checker) checkReservations() {
	for _, key := range c.keys {
		if name, entry, nested := strings.Cut(key, "."); nested && (name == "kubeReserved" || name == "systemReserved") {
			c.checkReservation(key, name, entry)
		}
	}
	for _, r := range resources {
		c.checkCapacity(r)
	}
}

func (c *checker) checkReservation(key, name, entry string) {
	text := c.set[key]
	if !slices.Contains(reservable, entry) {
		c.refuse(ruleInvalidValue, key, Unset,
			"cannot be reserved, which stops the kubelet; use one of %s", strings.Join(reservable, ", "))
		if meant := nearest(entry, reservable); meant != "" && !c.has(name+"."+meant) {
			c.alsoFix(name+"."+meant, text)
		}
		return
	}
	sized := entry == Memory.name || entry == Storage.name
	example := "1000"
	if sized {
		example = respell(text, "1Gi")
	} else if entry == CPU.name {
		example = "100m"
	}

	switch count, ok := ParseCount(text); {
	case !ok || count < 0:
		c.refuse(ruleInvalidValue, key, example,
			"of %s is not a quantity of zero or more, which stops the kubelet; use %s", plain(text), example)
	case sized && count > 0 && count < MiB:
		c.warn(ruleUnitSlip, key, example,
			"of %s is %s, so in effect nothing is reserved; use %s", text, tinySize(text), example)
	case entry == "pid" && count >= mostPIDs:
		c.warn(ruleUnitSlip, key, example,
			"of %s is every process ID that Linux can have, so pods get none; use %s", text, example)
	case entry == CPU.name && count >= suspectCores && count > c.machine.CPUMillis/Core/2:
		if text == formatInt(count) {
			example = text + "m"
		}
		c.warn(ruleUnitSlip, key, example,
			"of %s is %d whole cores, more than most nodes can spare; use %s", text, count, example)
	}
}

// claim is a set value that lowers allocatable.
type claim struct {
	key  string
	size int64
}

func (c *checker) claims(r *Resource) []claim {
	var claims []claim
	if cpus, ok := parseCPUSet(c.set["reservedSystemCPUs"]); ok && r == CPU {
		return []claim{{"reservedSystemCPUs", cpus.count * Core}}
	}
	for _, key := range []string{r.kubeKey, r.systemKey} {
		if c.has(key) {
			if size, _ := r.parse(c.set[key]); size > 0 {
				claims = append(claims, claim{key, size})
			}
		}
	}
	if key := "evictionHard." + r.signal; c.has(key) && c.set[key] != c.platform.EvictionHard[r.signal] {
		hard, _ := parseThreshold(c.set[key])
		if size := hard.of(c.capacity(r).Value); size > 0 {
			claims = append(claims, claim{key, size})
		}
	}
	return claims
}

func (c *checker) checkCapacity(r *Resource) {
	claims := c.claims(r)
	if len(claims) == 0 {
		return
	}
	b := c.budget(r)
	if !b.capacity.Known {
		for _, claim := range claims {
			c.skip(ruleOverCapacity, claim.key, "was not compared with the node's %s, which is unknown", r.noun)
		}
		return
	}

	reserved := b.reserved()
	total := b.withheld().Value
	left := b.capacity.Value - total
	certain := reserved.Least+b.hard.of(b.capacity.Most) > b.capacity.Most
	possible := reserved.Value+b.hard.of(b.capacity.Least) > b.capacity.Least
	if !possible && left >= b.capacity.Value/100*leastAllocatablePercent {
		return
	}

	largest := claims[0]
	for _, claim := range claims[1:] {
		if claim.size > largest.size {
			largest = claim
		}
	}
	key := largest.key
	text := plain(c.set[largest.key])
	fix, advice := c.capacityAdvice(r, b, largest)
	taken := "brings the " + r.noun + " held back from pods to " + approximately(b.withheld(), r)
	switch {
	case certain:
		c.refuse(ruleOverCapacity, key, fix, "of %s %s, more than the node's %s, so the kubelet would exit; %s",
			text, taken, r.rough(b.capacity.Most), advice)
	case possible:
		c.warn(ruleOverCapacity, key, fix, "of %s %s, and the kubelet exits if the OS sees less than that (it sees %s); %s",
			text, taken, approximately(b.capacity, r), advice)
	default:
		c.warn(ruleLittleAllocatable, key, fix, "of %s leaves pods %s of the node's %s %s, so few or none fit; %s",
			text, r.rough(max(left, 0)), approximately(b.capacity, r), r.noun, advice)
	}
}

func approximately(a Amount, r *Resource) string {
	if a.Estimated {
		return "~" + r.rough(a.Value)
	}
	return r.rough(a.Value)
}

// capacityAdvice names the most that leaves pods a fair share, and offers a modest value as the fix.
func (c *checker) capacityAdvice(r *Resource, b budget, largest claim) (fix, advice string) {
	allowed := b.capacity.Least / 100 * (100 - leastAllocatablePercent)
	room := allowed - (b.withheld().Value - largest.size)
	switch {
	case room <= 0:
		return noFix, "keep reservations and hard eviction under " + r.rough(allowed) + " in all"
	case largest.key == r.kubeKey || largest.key == r.systemKey:
		return r.rough(min(room, b.capacity.Least/10)), "use at most " + r.rough(room)
	case r == CPU:
		return "0", "list at most " + formatInt(max(room/Core, 1)) + " CPUs"
	}
	usual := c.usualThreshold(largest.key, r.signal)
	return usual, "use at most " + r.rough(room) + ", such as " + usual
}
