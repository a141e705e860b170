package gke

import (
	"strconv"
	"strings"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/google"
)

func fixed(value string) func(*cloud.Group) string { return func(*cloud.Group) string { return value } }

// managerFields are written one by one, so that a partial response costs only what it selects.
var managerFields = []struct {
	name  string
	value func(*cloud.Group) string
}{
	{"kind", fixed(`"compute#instanceGroupManager"`)},
	{"id", func(g *cloud.Group) string { return numericID(g.Seed) }},
	{"creationTimestamp", func(g *cloud.Group) string { return google.Time(g.Pool.Created) }},
	{"name", func(g *cloud.Group) string { return doc.String(g.Name) }},
	{"zone", func(g *cloud.Group) string { return doc.String(zoneURL(g.Pool.Cluster.Scope, g.Zone)) }},
	{"instanceTemplate", templateURL},
	{"versions", func(g *cloud.Group) string {
		return doc.List(doc.Object("instanceTemplate", templateURL(g), "targetSize", doc.Object("calculated", doc.Int(g.Target))))
	}},
	{"instanceGroup", func(g *cloud.Group) string {
		return doc.String(zoneURL(g.Pool.Cluster.Scope, g.Zone) + "/instanceGroups/" + g.Name)
	}},
	{"baseInstanceName", func(g *cloud.Group) string { return doc.String(baseName(g)) }},
	{"fingerprint", func(g *cloud.Group) string { return doc.String(g.Seed.Child(g.Target).Hex(10) + "A=") }},
	{"currentActions", actionsJSON},
	{"status", func(g *cloud.Group) string {
		return `{"isStable":` + doc.Bool(g.Target == g.Existing && g.Unready == 0) + `,"allInstancesConfig":{"effective":true},` +
			`"versionTarget":{"isReached":true},"stateful":{"hasStatefulConfig":false,"perInstanceConfigs":{"allEffective":true}}}`
	}},
	{"targetSize", func(g *cloud.Group) string { return doc.Int(g.Target) }},
	{"targetStoppedSize", fixed("0")},
	{"targetSuspendedSize", fixed("0")},
	{"targetSizePolicy", fixed(`{"mode":"INDIVIDUAL"}`)},
	{"listManagedInstancesResults", fixed(`"PAGINATED"`)},
	{"selfLink", func(g *cloud.Group) string { return doc.String(groupURL(g)) }},
	{"updatePolicy", fixed(`{"type":"OPPORTUNISTIC","minimalAction":"REPLACE","maxSurge":{"fixed":1,"calculated":1},` +
		`"maxUnavailable":{"fixed":1,"calculated":1},"replacementMethod":"SUBSTITUTE"}`)},
	{"instanceLifecyclePolicy", fixed(`{"forceUpdateOnRepair":"YES","defaultActionOnFailure":"REPAIR"}`)},
	{"standbyPolicy", fixed(`{"mode":"MANUAL"}`)},
	{"satisfiesPzs", fixed("true")},
}

func managerJSON(g *cloud.Group, selection google.Selection) string {
	members := make([]string, 0, 16)
	for _, field := range managerFields {
		if within, selected := selection.Within(field.name); selected {
			members = append(members, field.name, within.Apply(field.value(g)))
		}
	}
	return doc.Object(members...)
}

func numericID(seed cloud.Seed) string { return doc.String(strconv.FormatUint(uint64(seed>>1), 10)) }

func baseName(g *cloud.Group) string { return strings.TrimSuffix(g.Name, "-grp") }

func templateURL(g *cloud.Group) string {
	return doc.String("https://www.googleapis.com/compute/v1/projects/" + g.Pool.Cluster.Scope + "/regions/" + regionOf(g.Zone) + "/instanceTemplates/" + baseName(g))
}

func actionsJSON(g *cloud.Group) string {
	staying := min(g.Target, g.Existing)
	recreating := min(g.Unready+countIn(g, g.Pool.Recreating), staying)
	return `{"none":` + doc.Int(staying-recreating) + `,"creating":` + doc.Int(g.Target-staying) + `,"creatingWithoutRetries":0,"verifying":0` +
		`,"recreating":` + doc.Int(recreating) + `,"deleting":` + doc.Int(g.Existing-staying) +
		`,"abandoning":0,"restarting":0,"refreshing":0,"suspending":0,"resuming":0,"stopping":0,"starting":0}`
}

func instanceName(g *cloud.Group, index int) string {
	return baseName(g) + "-" + g.Seed.Child(g.Pool.Serial(g.Zone, index)).Hex(4)
}

func instanceJSON(g *cloud.Group, index int) string {
	action, state, lastAttempt := "NONE", "RUNNING", ""
	name := instanceName(g, index)
	switch {
	case g.Pool.Recreating[name]:
		action, state = "RECREATING", "STAGING"
	case g.Pool.Leaving[name], index >= g.Target+countIn(g, g.Pool.Leaving):
		action, state = "DELETING", "STOPPING"
	case index >= g.Existing:
		action, state = "CREATING", ""
	case index < g.Unready && g.Pool.Health == cloud.Broken:
		action, state = "RECREATING", ""
		lastAttempt = doc.Object("errors", doc.Object("errors", doc.List(doc.Object("code", `"ZONE_RESOURCE_POOL_EXHAUSTED"`, "message", doc.String(g.Pool.Cause)))))
	case index < g.Unready:
		action, state = "RECREATING", "STAGING"
	}
	return doc.Object(
		"instance", doc.String(zoneURL(g.Pool.Cluster.Scope, g.Zone)+"/instances/"+name), "name", doc.String(name),
		"id", doc.If(state != "", numericID(g.Seed.Child(index))), "instanceStatus", doc.NonZero(doc.String(state)),
		"currentAction", doc.String(action), "version", doc.Object("instanceTemplate", templateURL(g)), "lastAttempt", lastAttempt)
}
