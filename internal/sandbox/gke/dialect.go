// Package gke stands in for the Kubernetes Engine API and the part of Compute Engine that holds its nodes.
package gke

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/google"
)

// Dialect writes GKE's JSON.
type Dialect struct{}

// Provider is cloud.GKE.
func (Dialect) Provider() cloud.Provider { return cloud.GKE }

// OperationID is a bare ID.
func (Dialect) OperationID(seed cloud.Seed, at time.Time) string { return google.OperationID(seed, at) }

const (
	scope       = `"https://www.googleapis.com/auth/`
	oauthScopes = `[` + scope + `devstorage.read_only",` + scope + `logging.write",` + scope + `monitoring",` +
		scope + `service.management.readonly",` + scope + `servicecontrol",` + scope + `trace.append"]`
	defaultKubelet = `{"insecureKubeletReadonlyPortEnabled":false,"maxParallelImagePulls":2}`
	modelLabel     = "goog-gke-node-pool-provisioning-model"
)

// Build returns a pool with the defaults that GKE fills in.
func (Dialect) Build(c *cloud.Cluster, t cloud.Template) string {
	version := cmp.Or(t.Version, c.Version)
	kubelet := doc.Apply(defaultKubelet, doc.Leaves("", gjson.Parse(t.Kubelet))...)
	config := doc.Object(
		"machineType", doc.String(t.Machine), "diskSizeGb", "100", "oauthScopes", oauthScopes,
		"metadata", `{"disable-legacy-endpoints":"true"}`, "imageType", `"COS_CONTAINERD"`,
		"labels", doc.NonZero(doc.Map(t.Labels)), "tags", doc.Strings("gke-"+c.Name+"-node"),
		"serviceAccount", doc.String("gke-nodes@"+c.Scope+".iam.gserviceaccount.com"), "diskType", `"pd-balanced"`,
		"workloadMetadataConfig", `{"mode":"GKE_METADATA"}`, "taints", google.Taints(t.Taints),
		"shieldedInstanceConfig", `{"enableSecureBoot":true,"enableIntegrityMonitoring":true}`,
		"kubeletConfig", kubelet, "spot", doc.NonZero(doc.Bool(t.Spot)),
		"resourceLabels", doc.Object(modelLabel, provisioningModel(t.Spot)),
		"loggingConfig", `{"variantConfig":{"variant":"DEFAULT"}}`, "windowsNodeConfig", "{}",
		"effectiveCgroupMode", `"EFFECTIVE_CGROUP_MODE_V2"`, "bootDisk", `{"diskType":"pd-balanced","sizeGb":"100"}`,
		"nodeImageConfig", stockImage(version),
	)
	var autoscaling string
	initial := t.Nodes / len(c.Zones)
	if t.Max > 0 {
		low, high, policy := "minNodeCount", "maxNodeCount", `"BALANCED"`
		if t.TotalLimits {
			low, high, policy = "totalMinNodeCount", "totalMaxNodeCount", `"ANY"`
		}
		autoscaling = doc.Object("enabled", "true", low, doc.NonZero(doc.Int(t.Min)), high, doc.Int(t.Max), "locationPolicy", policy)
		initial = 1 // the autoscaler never rewrites it
	}
	return doc.Object(
		"name", doc.String(t.Name), "config", config, "initialNodeCount", doc.NonZero(doc.Int(initial)), "locations", doc.Strings(c.Zones...),
		"networkConfig", doc.Object("podRange", doc.String(c.Name+"-pods"), "podIpv4CidrBlock", `"10.64.0.0/14"`, "enablePrivateNodes", "true",
			"subnetwork", doc.String(subnetwork(c)), "networkTierConfig", `{"networkTier":"NETWORK_TIER_DEFAULT"}`),
		"version", doc.String(version), "autoscaling", autoscaling, "management", `{"autoUpgrade":true,"autoRepair":true}`,
		"maxPodsConstraint", `{"maxPodsPerNode":"110"}`, "podIpv4CidrSize", "24", "upgradeSettings", `{"maxSurge":1,"strategy":"SURGE"}`,
	)
}

func provisioningModel(spot bool) string {
	if spot {
		return `"spot"`
	}
	return `"on-demand"`
}

// Render writes the pool's state and lays its nodes out over one group in each zone.
func (Dialect) Render(p *cloud.Pool) {
	zones := doc.Texts(p.Get("locations"))
	if p.Active == nil && hasLeftStockOut(p, zones) {
		p.Condition = cloud.Condition{}
	}
	p.Groups = groups(p, zones, p.Generation)
	var updateInfo string
	if op := blueGreenOperation(p); op != nil {
		green := groups(p, zones, p.Generation+1)
		updateInfo = doc.Object("blueGreenInfo", doc.Object(
			"phase", doc.String(blueGreenPhase(op)), "blueInstanceGroupUrls", groupURLs(p.Groups), "greenInstanceGroupUrls", groupURLs(green),
			"bluePoolDeletionStartTime", google.Time(op.SoakEnds), "greenPoolVersion", p.Get("version").Raw))
		p.Groups = append(p.Groups, green...)
	}
	var conditions string
	if p.Cause != "" {
		conditions = doc.List(doc.Object("code", doc.If(strings.Contains(p.Cause, "GCE_STOCKOUT"), `"GCE_STOCKOUT"`),
			"message", doc.String(p.Cause), "canonicalCode", `"UNAVAILABLE"`))
	}
	p.JSON = doc.Overlay(p.JSON,
		"selfLink", doc.String(link(p.Cluster, p.Cluster.Scope)+"/clusters/"+p.Cluster.Name+"/nodePools/"+p.ID),
		"instanceGroupUrls", doc.NonZero(groupURLs(p.Groups)), "status", doc.String(p.GoogleState("RUNNING_WITH_ERROR")),
		"statusMessage", doc.NonZero(doc.String(p.Cause)), "conditions", conditions, "updateInfo", updateInfo, "etag", doc.String(p.Etag()))
}

// hasLeftStockOut reports whether the pool's fault is a stock-out in a zone that it no longer uses.
func hasLeftStockOut(p *cloud.Pool, zones []string) bool {
	isBlamed := func(zone string) bool { return strings.Contains(p.Cause, zone) }
	return strings.Contains(p.Cause, "GCE_STOCKOUT") && isBlamed(regionOf(p.Cluster.Zones[0])) && !slices.ContainsFunc(zones, isBlamed)
}

// Adopt renews the etag, and the groups if the zones changed.
func (d Dialect) Adopt(p *cloud.Pool, before string) {
	if p.Get("locations").Raw != gjson.Get(before, "locations").Raw {
		d.Render(p)
	}
	p.JSON = doc.Apply(p.JSON, doc.Set("etag", doc.String(p.Etag())))
}

// Resize edits nothing: a GKE pool does not state its size.
func (Dialect) Resize(p *cloud.Pool, nodes int) cloud.Work {
	return cloud.Work{Kind: cloud.Scale, Grow: nodes - p.Nodes}
}

// Upgrade moves the pool to the control plane's version.
func (Dialect) Upgrade(p *cloud.Pool) cloud.Work {
	return cloud.Work{Kind: cloud.Upgrade, Edits: []doc.Edit{doc.Set("version", doc.String(p.Cluster.Version))}, Eager: true, Soak: soak(p)}
}

// soak is zero unless the pool upgrades blue-green.
func soak(p *cloud.Pool) time.Duration {
	if p.Get("upgradeSettings.strategy").Str != "BLUE_GREEN" {
		return 0
	}
	length, err := time.ParseDuration(p.Get("upgradeSettings.blueGreenSettings.nodePoolSoakDuration").Str)
	if err != nil {
		return time.Hour
	}
	return max(length, time.Nanosecond)
}

// blueGreenOperation is the operation for which the pool has two sets of nodes. An abandoned one
// leaves both until the next operation ends.
func blueGreenOperation(p *cloud.Pool) *cloud.Operation {
	switch {
	case p.Active != nil && p.Active.Soak > 0:
		return p.Active
	case p.Last != nil && p.Last.Soak > 0 && p.Last.Abandoned():
		return p.Last
	}
	return nil
}

func blueGreenPhase(op *cloud.Operation) string {
	switch active := op.Pool.Active; {
	case active != nil && active.Kind == cloud.Rollback:
		return "ROLLBACK_STARTED"
	case !op.SoakEnds.IsZero():
		return "NODE_POOL_SOAKING"
	case op.Done == 0:
		return "CREATING_GREEN_POOL"
	}
	return "DRAINING_BLUE_POOL"
}

func groups(p *cloud.Pool, zones []string, generation int) []*cloud.Group {
	// Names are cut short, so they cannot be rebuilt from the pool's.
	prefix := "gke-" + p.Cluster.Name[:min(len(p.Cluster.Name), 16)] + "-" + p.ID[:min(len(p.ID), 16)] + "-"
	if p.Cluster.Autopilot {
		prefix = "gk3" + prefix[3:]
	}
	short := 0
	for _, zone := range zones {
		short += p.Short[zone]
	}
	result := make([]*cloud.Group, len(zones))
	for i, zone := range zones {
		share := func(nodes int) int { return (nodes + len(zones) - 1 - i) / len(zones) }
		seed := (p.Seed ^ cloud.NewSeed(zone)).Child(generation)
		result[i] = &cloud.Group{
			Pool: p, Zone: zone, Name: prefix + seed.Hex(8) + "-grp", Seed: seed,
			Target: share(p.Target()+short) - p.Short[zone], Existing: share(p.Nodes+short) - p.Short[zone],
			Unready: share(p.OutOfService()),
		}
		result[i].Target -= countIn(result[i], p.Leaving)
	}
	return result
}

func groupURLs(groups []*cloud.Group) string {
	return doc.ListOf(groups, func(g *cloud.Group) string { return doc.String(groupURL(g)) })
}

func groupURL(g *cloud.Group) string {
	return zoneURL(g.Pool.Cluster.Scope, g.Zone) + "/instanceGroupManagers/" + g.Name
}

func zoneURL(project, zone string) string {
	return "https://www.googleapis.com/compute/v1/projects/" + project + "/zones/" + zone
}

// link is the start of a self link. Zonal clusters say "zones" where regional ones say "locations".
func link(c *cloud.Cluster, project string) string {
	kind := "/locations/"
	if slices.Contains(c.Zones, c.Location) {
		kind = "/zones/"
	}
	return "https://container.googleapis.com/v1/projects/" + project + kind + c.Location
}

func regionOf(zone string) string { return zone[:max(0, strings.LastIndexByte(zone, '-'))] }

func subnetwork(c *cloud.Cluster) string {
	return "projects/" + c.Scope + "/regions/" + regionOf(c.Zones[0]) + "/subnetworks/" + c.Name
}
