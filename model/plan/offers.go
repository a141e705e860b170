package plan

import (
	"slices"

	"pooldeck/model"
	"pooldeck/model/safetext"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/model/workload"
)

// Offer is a gentler way to the end of a plan.
type Offer struct {
	// Kind is RemoveKind, for a shrink by chosen nodes, or MigrateKind.
	Kind model.WriteKind
	// Text says what it does, and Command how to ask for it in a shell.
	Text, Command string
	// Nodes are those to remove, and Change how a new pool would differ.
	Nodes  []string
	Change Change
}

// AddOffers finds the gentler ways for a plan whose pods have been predicted.
func (p *Plan) AddOffers(cluster *workload.Cluster) {
	p.Offers = nil
	if !p.Pods.Checked || p.Pods.Most == 0 || p.Undoes != "" || p.Verb != "" {
		return
	}
	nodes := cluster.NodesOf(p.Pool.Schema.PoolLabel, p.Pool.Place.Pool)
	switch {
	case p.Kind == model.DeleteKind, p.Kind == model.EditKind && p.Effect() == settings.Replaced:
		p.offerMigration()
	case p.isPlainShrink() && p.Pool.Schema.ActsOnMachines && len(nodes) == p.Pool.Size().N:
		p.offerEmptiest(cluster.EmptiestFirst(nodes))
	}
}

func (p *Plan) offerMigration() {
	offer := Offer{Kind: model.MigrateKind, Text: "move its pods to another pool, node by node"}
	args := []string{"pooldeck", "migrate", p.Pool.String(), "--to", "NAME"}
	if p.Kind == model.DeleteKind {
		args = append(args, "--delete")
	}
	offer.Change.Edits = p.Edits
	for _, edit := range p.Edits {
		args = append(args, edit.Args()...)
	}
	offer.Command = safetext.ShellCommand(args...)
	p.Offers = append(p.Offers, offer)
}

// isPlainShrink reports whether a lower size is all that the plan is about.
func (p *Plan) isPlainShrink() bool {
	isOther := func(diff settings.Diff) bool { return diff.Key != settings.KeySize && diff.Key != keySizePerZone }
	size := p.Pool.Size()
	return p.Kind == model.EditKind && !slices.ContainsFunc(p.Diff, isOther) &&
		size.Known && p.SizeAfter.Known && p.SizeAfter.N < size.N
}

// offerEmptiest takes from each zone as many nodes as the shrink would.
func (p *Plan) offerEmptiest(emptiestFirst []*workload.Node) {
	var names []string
	for _, size := range p.sizesAfter(emptiestFirst) {
		isElsewhere := func(node *workload.Node) bool { return size.Zone != "" && node.Zone() != size.Zone }
		inZone := slices.DeleteFunc(slices.Clone(emptiestFirst), isElsewhere)
		for _, node := range inZone[:max(len(inZone)-size.Nodes, 0)] {
			names = append(names, node.Name)
		}
	}
	if len(names) != p.Pool.Size().N-p.SizeAfter.N {
		return // the shrink also evens the zones out, by adding nodes
	}
	removal := &Plan{Kind: model.RemoveKind, Pool: p.Pool, NodeNames: names}
	p.Offers = append(p.Offers, Offer{
		Kind: model.RemoveKind, Nodes: names, Command: removal.Command(),
		Text: "drain and remove the emptiest " + words.Plural(len(names), "node"),
	})
}
