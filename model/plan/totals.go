package plan

import (
	"fmt"
	"slices"
	"strings"

	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// total adds up the plans that have one effect.
type total struct {
	pools, nodes, added, removed int
	// uncounted is how many of the pools have an unknown size.
	uncounted int
	providers []string
}

func (t *total) add(planned *Plan, effect settings.Effect) {
	t.pools++
	if title := planned.Pool.Schema.Title; !slices.Contains(t.providers, title) {
		t.providers = append(t.providers, title)
	}
	before, after := planned.Pool.Size(), planned.SizeAfter
	switch {
	case !after.Known || effect == settings.Resized && !before.Known:
		t.uncounted++
	case effect == settings.Resized:
		t.added += max(after.N-before.N, 0)
		t.removed += max(before.N-after.N, 0)
	default:
		t.nodes += after.N
	}
}

func (t total) sentence(effect settings.Effect) string {
	pools := fmt.Sprintf("%s (%s)", words.Plural(t.pools, "pool"), strings.Join(t.providers, ", "))
	nodes := words.Plural(t.nodes, "node")
	if t.uncounted == t.pools {
		nodes = "every node"
	}
	var text string
	switch {
	case effect == settings.NewNodesOnly:
		return "Reaches only new nodes in " + pools + "."
	case effect <= settings.NoEffect:
		return "No effect on nodes in " + pools + "."
	case effect == settings.Replaced:
		text = "Replaces " + nodes + " in " + pools
	case effect == settings.KubeletRestart:
		text = "Restarts the kubelet on " + nodes + " in " + pools
	case effect == settings.InPlace:
		text = "Changes " + nodes + " in place in " + pools
	case t.uncounted == t.pools:
		text = "Adds or removes nodes in " + pools
	default:
		text = fmt.Sprintf("Removes %s and adds %d in %s", words.Plural(t.removed, "node"), t.added, pools)
	}
	if t.uncounted > 0 && t.uncounted < t.pools {
		text += ", not counting " + words.Plural(t.uncounted, "pool") + " of unknown size"
	}
	return text + "."
}

// totalsByEffect says what many plans do to nodes in all, the harshest effect first.
func totalsByEffect(plans []*Plan) []string {
	var sentences []string
	for effect := settings.Replaced; effect >= settings.NoEffect; effect-- {
		var sum total
		for _, planned := range plans {
			hasStep := slices.ContainsFunc(planned.Steps, func(step Step) bool { return step.Effect == effect })
			stepReachesNodes := hasStep && effect > settings.NoEffect
			alsoResizes := effect == settings.Resized && planned.changesSize()
			if planned.Effect() == effect || stepReachesNodes || alsoResizes {
				sum.add(planned, effect)
			}
		}
		if sum.pools > 0 {
			sentences = append(sentences, sum.sentence(effect))
		}
	}
	return sentences
}

// changesSize also holds for a step that resizes a pool while it replaces the nodes.
func (p *Plan) changesSize() bool { return p.SizeAfter.Known && p.SizeAfter != p.Pool.Size() }

// dangersByRule gives each kind of danger in many plans once, with how many pools it concerns.
func dangersByRule(plans []*Plan) []Danger {
	var dangers []Danger
	pools := map[DangerRule][]string{}
	for _, planned := range plans {
		for _, danger := range planned.Dangers {
			if len(pools[danger.Rule]) == 0 {
				dangers = append(dangers, danger)
			}
			pools[danger.Rule] = append(pools[danger.Rule], planned.Pool.Short())
		}
	}
	for i, danger := range dangers {
		dangers[i].Message = words.FirstFew(pools[danger.Rule], 1) + ": " + danger.Message
	}
	return dangers
}
