package apply

import (
	"context"
	"slices"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/providers"
)

// choosesMachines reports whether a plan pairs a machine type with zones or a disk anew.
func choosesMachines(planned *plan.Plan) bool {
	rules := planned.Pool.Schema.Machines
	if rules == nil || len(planned.Steps) == 0 {
		return false
	}
	return planned.Kind == model.CreateKind ||
		planned.Changes(settings.KeyMachineType, settings.KeyDiskType, rules.ZonesKey)
}

// learnMachineTypes looks up the types that a plan brings in. It reports whether that may have told us
// more than their names do, in which case the plan has to be drafted again.
func (p *pipeline) learnMachineTypes(ctx context.Context, planned *plan.Plan) bool {
	if planned.PoolAfter == nil || planned.Pool.Schema.Machines == nil || !planned.Changes(settings.KeyMachineType) {
		return false
	}
	learnt := false
	for _, name := range planned.PoolAfter.MachineTypes() {
		_, err := p.Inventory.MachineType(ctx, planned.PoolAfter, name) // checkMachineTypes reports a failure
		// A type's size may be known although its zones could not be looked up.
		learnt = learnt || providers.KindOf(err) != providers.NotFound
	}
	return learnt
}

// checkMachineTypes refuses a type that the pool's zones do not offer, or a boot disk that it cannot use.
func (p *pipeline) checkMachineTypes(ctx context.Context, planned *plan.Plan) {
	if !choosesMachines(planned) {
		return
	}
	for _, name := range planned.PoolAfter.MachineTypes() {
		offered, err := p.Inventory.MachineType(ctx, planned.PoolAfter, name)
		switch {
		case providers.KindOf(err) == providers.NotFound:
			planned.Refuse(settings.KeyMachineType, "%v%s", err, p.suggestMachineType(ctx, planned.PoolAfter, name))
		case err != nil:
			planned.Add(diagnostic.Unchecked, settings.KeyMachineType,
				"cannot tell whether the pool's zones offer %s: %v", name, err)
		default:
			checkZones(planned, offered)
			checkBootDisk(planned, offered)
		}
	}
}

func (p *pipeline) suggestMachineType(ctx context.Context, pool *model.Pool, name string) string {
	offered, _ := p.Inventory.MachineTypes(ctx, pool) // the refusal stands without a suggestion
	var names []string
	for _, other := range offered {
		if len(other.MissingIn) == 0 || !pool.Schema.Machines.NeedEveryZone {
			names = append(names, other.Name)
		}
	}
	return words.Suggest(name, names, "the form's picker lists the types that are")
}

func checkZones(planned *plan.Plan, offered model.MachineType) {
	if len(offered.MissingIn) == 0 {
		return
	}
	rules, zones := planned.Pool.Schema.Machines, words.All(offered.MissingIn)
	if rules.NeedEveryZone {
		planned.Refuse(settings.KeyMachineType, "%s is not offered in %s; choose another type, or change %s",
			offered.Name, zones, rules.ZonesKey)
		return
	}
	planned.Add(diagnostic.Warning, settings.KeyMachineType,
		"%s is not offered in %s, so no node of that type can start there",
		offered.Name, zones)
}

func checkBootDisk(planned *plan.Plan, offered model.MachineType) {
	disk := planned.PoolAfter.Settings.Get(settings.KeyDiskType)
	if !disk.Set || !planned.Changes(settings.KeyMachineType, settings.KeyDiskType) {
		return
	}
	switch {
	case offered.DiskTypes == nil:
		planned.Add(diagnostic.Unchecked, settings.KeyDiskType, "cannot tell whether %s can boot from %s",
			offered.Name, disk.Text)
	case !slices.Contains(offered.DiskTypes, disk.Text):
		planned.Refuse(settings.KeyDiskType, "%s cannot boot from %s; set %s to %s",
			offered.Name, disk.Text, settings.KeyDiskType, words.Either(offered.DiskTypes))
	}
}
