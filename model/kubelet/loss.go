package kubelet

const lossConsequence = "which can evict or reject running pods when the kubelet restarts"

// loss is what one setting takes from a node's allocatable. It is negative for a setting that gives some back.
type loss struct {
	key string
	Amount
}

func (c *checker) checkLowerShare(before *config, r *Resource) {
	was := before.budget(r)
	now := c.budget(r)
	if was.kube == now.kube && was.system == now.system && was.hard == now.hard {
		return
	}
	losses := c.losses(before, r)

	// An unknown term that the edit leaves alone is zero on both sides and cancels out.
	total := now.withheld().Value - was.withheld().Value
	share := now.hard.percent - was.hard.percent
	if now.capacity.Known {
		share = 0
	}
	replacesUnknown := was.kube.Known != now.kube.Known || was.system.Known != now.system.Known
	pullBothWays := float32(total)*share < 0
	switch {
	case replacesUnknown || pullBothWays:
		if !now.capacity.Known {
			c.skip(ruleLowerAllocatable, losses[0].key,
				"may lower allocatable %s; by how much depends on the node's size, which is unknown", r.noun)
		}
	case share > 0:
		c.warn(ruleLowerAllocatable, "evictionHard."+r.signal, noFix, "lowers allocatable %s, %s", r.noun, lossConsequence)
		for _, lost := range losses {
			if lost.Value > 0 && lost.key != "evictionHard."+r.signal {
				c.warn(ruleLowerAllocatable, lost.key, noFix,
					"lowers allocatable %s by %s a node", r.noun, approximately(lost.Amount, r))
			}
		}
	case total > 0:
		c.shareLoss(losses, r)
	}
}

// losses has an item for each setting that moves a claim on the resource.
func (c *checker) losses(before *config, r *Resource) []loss {
	was := before.budget(r)
	now := c.budget(r)
	var losses []loss
	add := func(key string, amount Amount) {
		if last := len(losses) - 1; last >= 0 && losses[last].key == key {
			losses[last].Value += amount.Value
			losses[last].Estimated = losses[last].Estimated || amount.Estimated
			return
		}
		losses = append(losses, loss{key, amount})
	}
	addReservation := func(key string, was, now Amount) {
		if was != now {
			moved := Amount{Value: now.Value - was.Value, Estimated: was.Estimated != now.Estimated}
			add(c.reservationCause(before, r, key), moved)
		}
	}
	addReservation(r.kubeKey, was.kube, now.kube)
	addReservation(r.systemKey, was.system, now.system)
	if was.hard != now.hard {
		isEstimate := was.eviction().Estimated || now.eviction().Estimated
		add("evictionHard."+r.signal, Amount{Value: now.eviction().Value - was.eviction().Value, Estimated: isEstimate})
	}
	return losses
}

// reservationCause names the setting that moved a reservation, which is not always the reservation's own.
func (c *checker) reservationCause(before *config, r *Resource, key string) string {
	const cpuListKey = "reservedSystemCPUs"
	switch {
	case r == CPU && before.set[cpuListKey] != c.set[cpuListKey]:
		return cpuListKey
	case before.set[key] == c.set[key] && before.set["maxPods"] != c.set["maxPods"]:
		return "maxPods" // some providers' default reservation grows with the number of pods
	}
	return key
}

// shareLoss gives each setting that lowers allocatable a warning with its own part of the loss.
func (c *checker) shareLoss(losses []loss, r *Resource) {
	var total Amount
	for _, lost := range losses {
		total.Value += lost.Value
		total.Estimated = total.Estimated || lost.Estimated && lost.Value != 0
	}
	consequence := ", " + lossConsequence
	for _, lost := range losses {
		if lost.Value <= 0 {
			continue
		}
		inAll := ""
		if lost.Value != total.Value {
			inAll = " (" + approximately(total, r) + " with the rest of this edit)"
		}
		c.warn(ruleLowerAllocatable, lost.key, noFix,
			"lowers allocatable %s by %s a node%s%s", r.noun, approximately(lost.Amount, r), inAll, consequence)
		consequence = "" // once is enough
	}
}
