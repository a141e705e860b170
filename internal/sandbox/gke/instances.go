package gke

import (
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/google"
	"pooldeck/internal/sandbox/rest"
)

// instance is one VM of a group, as it was when a call named it.
type instance struct {
	name      string
	serial    int
	isUnready bool
}

// namedInstances takes full and partial URLs, and fails for a VM that is not the group's.
func namedInstances(call *rest.Call, group *cloud.Group) ([]instance, error) {
	links := doc.Texts(gjson.Get(call.Body, "instances"))
	if len(links) == 0 {
		return nil, google.Invalid("Required field 'instances' not specified.")
	}
	var named []instance
	for _, link := range links {
		count := len(named)
		for i := range group.Existing {
			name := instanceName(group, i)
			if strings.HasSuffix("/"+link, "/zones/"+group.Zone+"/instances/"+name) && !group.Pool.Leaving[name] {
				named = append(named, instance{name, group.Pool.Serial(group.Zone, i), i < group.Unready})
			}
		}
		if len(named) == count {
			return nil, google.Invalid("The instance %s is not a member of %s, or is being deleted.", link, group.Name)
		}
	}
	return named, nil
}

// onInstances serves a call whose operation is done once its work is scheduled.
func onInstances(method string, schedule func(*cloud.World, *cloud.Group, instance)) rest.Handler {
	return func(call *rest.Call) (string, error) {
		group, err := findGroup(call)
		if err != nil {
			return "", err
		}
		named, err := namedInstances(call, group)
		if err != nil {
			return "", err
		}
		pool := group.Pool
		call.Pool = pool
		call.Effect = rest.Effect{Before: pool.JSON, After: pool.JSON, NodesBefore: pool.Nodes, NodesAfter: pool.Nodes}
		for _, each := range named {
			schedule(call.World, group, each)
		}
		name := google.OperationID(call.World.NextSeed(), call.World.Now)
		operation := doc.Object("kind", `"compute#operation"`, "name", doc.String(name),
			"zone", doc.String(zoneURL(pool.Cluster.Scope, group.Zone)), "operationType", doc.String("compute.instanceGroupManagers."+method),
			"targetLink", doc.String(groupURL(group)), "insertTime", google.Time(call.World.Now))
		call.World.ComputeOperations[group.Zone+"/"+name] = doc.With(operation, "status", `"DONE"`, "endTime", google.Time(call.World.Now))
		return doc.With(operation, "status", `"RUNNING"`), nil
	}
}

func getComputeOperation(call *rest.Call) (string, error) {
	operation, found := call.World.ComputeOperations[call.Args[1]+"/"+call.Args[2]]
	if !found {
		return "", computeNotFound(call)
	}
	return operation, nil
}

func deleteInstance(world *cloud.World, group *cloud.Group, vm instance) {
	pool := group.Pool
	cloud.Mark(&pool.Leaving, vm.name)
	world.Later(pool, func() {
		delete(pool.Leaving, vm.name)
		pool.RemoveMachine(group.Zone, vm.serial, vm.isUnready)
	})
}

func recreateInstance(world *cloud.World, group *cloud.Group, vm instance) {
	pool := group.Pool
	cloud.Mark(&pool.Recreating, vm.name)
	world.Later(pool, func() {
		delete(pool.Recreating, vm.name)
		if vm.isUnready {
			pool.MendMachine()
		}
	})
}

// countIn counts the group's machines in a set of names.
func countIn(group *cloud.Group, names map[string]bool) int {
	count := 0
	for name := range names {
		if strings.HasPrefix(name, baseName(group)+"-") {
			count++
		}
	}
	return count
}
