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
	for _, r := range resourceKinds {
		c.checkCapacity(r)
	}
}

func (c *checker) checkReservation(key, name, entry string) {
	text := c.set[key]
	if !slices.Contains(reservable, entry) {
		c.refuse(ruleInvalidValue, key, unset, "cannot be reserved, which stops the kubelet; use one of %s", strings.Join(reservable, ", "))
		if meant := nearest(entry, reservable); meant != "" && !c.has(name+"."+meant) {
			c.alsoFix(name+"."+meant, text)
		}
		return
	}
	sized := entry == memory.name || entry == storage.name
	example := "1000"
	if sized {
		example = respell(text, "1Gi")
	} else if entry == cpu.name {
		example = "100m"
	}

	switch count, ok := parseCount(text); {
	case !ok || count < 0:
		c.refuse(ruleInvalidValue, key, example, "of %s is not a quantity of zero or more, which stops the kubelet; use %s", plain(text), example)
	case sized && count > 0 && count < mib:
		c.warn(ruleUnitSlip, key, example, "of %s is %s, so in effect nothing is reserved; use %s", text, tinySize(text), example)
	case entry == "pid" && count >= mostPIDs:
		c.warn(ruleUnitSlip, key, example, "of %s is every process ID that Linux can have, so pods get none; use %s", text, example)
	case entry == cpu.name && count >= suspectCores && count > c.machine.CPUMillis/core/2:
		if text == formatInt(count) {
			example = text + "m"
		}
		c.warn(ruleUnitSlip, key, example, "of %s is %d whole cores, more than most nodes can spare; use %s", text, count, example)
	}
}

// claim is a set value that lowers allocatable.
type claim struct {
	key  string
	size int64
}

func (c *checker) claims(r *resourceKind) []claim {
	var claims []claim
	if cpus, ok := parseCPUSet(c.set["reservedSystemCPUs"]); ok && r == cpu {
		return []claim{{"reservedSystemCPUs", cpus.count * core}}
	}
	for _, key := range []string{r.kubeKey, r.systemKey} {
		if c.has(key) {
			if size, _ := r.parse(c.set[key]); size > 0 {
				claims = append(claims, claim{key, size})
			}
		}
	}
	if key := "evictionHard." + r.signal; c.has(key) && c.set[key] != c.platform.evictionHard[r.signal] {
		hard, _ := parseThreshold(c.set[key])
		if size := hard.of(c.capacity(r).value); size > 0 {
			claims = append(claims, claim{key, size})
		}
	}
	return claims
}

func (c *checker) checkCapacity(r *resourceKind) {
	claims := c.claims(r)
	if len(claims) == 0 {
		return
	}
	b := c.budget(r)
	if !b.capacity.known {
		for _, claim := range claims {
			c.skip(ruleOverCapacity, claim.key, "was not compared with the node's %s, which is unknown", r.noun)
		}
		return
	}

	reserved, total := b.reserved(), b.withheld().value
	left := b.capacity.value - total
	certain := reserved.least+b.hard.of(b.capacity.most) > b.capacity.most
	possible := reserved.value+b.hard.of(b.capacity.least) > b.capacity.least
	if !possible && left >= b.capacity.value/100*leastAllocatablePercent {
		return
	}

	largest := claims[0]
	for _, claim := range claims[1:] {
		if claim.size > largest.size {
			largest = claim
		}
	}
	key, text := largest.key, plain(c.set[largest.key])
	fix, advice := c.capacityAdvice(r, b, largest)
	taken := "brings the " + r.noun + " held back from pods to " + approximately(b.withheld(), r)
	switch {
	case certain:
		c.refuse(ruleOverCapacity, key, fix, "of %s %s, more than the node's %s, so the kubelet would exit; %s",
			text, taken, r.rough(b.capacity.most), advice)
	case possible:
		c.warn(ruleOverCapacity, key, fix, "of %s %s, and the kubelet exits if the OS sees less than that (it sees %s); %s",
			text, taken, approximately(b.capacity, r), advice)
	default:
		c.warn(ruleLittleAllocatable, key, fix, "of %s leaves pods %s of the node's %s %s, so few or none fit; %s",
			text, r.rough(max(left, 0)), approximately(b.capacity, r), r.noun, advice)
	}
}

func approximately(a amount, r *resourceKind) string {
	if a.estimated {
		return "~" + r.rough(a.value)
	}
	return r.rough(a.value)
}

// capacityAdvice names the most that leaves pods a fair share, and offers a modest value as the fix.
func (c *checker) capacityAdvice(r *resourceKind, b budget, largest claim) (fix, advice string) {
	allowed := b.capacity.least / 100 * (100 - leastAllocatablePercent)
	room := allowed - (b.withheld().value - largest.size)
	switch {
	case room <= 0:
		return noFix, "keep reservations and hard eviction under " + r.rough(allowed) + " in all"
	case largest.key == r.kubeKey || largest.key == r.systemKey:
		return r.rough(min(room, b.capacity.least/10)), "use at most " + r.rough(room)
	case r == cpu:
		return "0", "list at most " + formatInt(max(room/core, 1)) + " CPUs"
	}
	usual := c.usualThreshold(largest.key, r.signal)
	return usual, "use at most " + r.rough(room) + ", such as " + usual
}
