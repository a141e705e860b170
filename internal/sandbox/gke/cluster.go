package gke

import (
	"encoding/base64"
	"slices"
	"strings"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/google"
	"pooldeck/internal/sandbox/rest"
)

// The versions on offer, newest first.
const (
	Version137      = "1.37.1-gke.1120000"
	Version136      = "1.36.4-gke.1275000"
	Version135      = "1.35.6-gke.1310000"
	Version135Older = "1.35.5-gke.1241004"
	Version134      = "1.34.9-gke.1065000"
	Version133      = "1.33.12-gke.1208000"
	Version132      = "1.32.13-gke.1449000"
)

var versions = []string{Version137, Version136, Version135, Version135Older, Version134, Version133, Version132}

var channels = map[string][]string{"RAPID": versions[:3], "REGULAR": versions[1:5], "STABLE": versions[2:6]}

var imageTypes = []string{"COS_CONTAINERD", "UBUNTU_CONTAINERD", "WINDOWS_LTSC_CONTAINERD"}

// DescribeCluster writes the cluster without its pools and state.
func (Dialect) DescribeCluster(c *cloud.Cluster) {
	c.ID = c.Seed.Hex(64)
	endpoint := doc.String(c.Endpoint())
	c.JSON = doc.Object(
		"name", doc.String(c.Name),
		"masterAuth", doc.Object("clusterCaCertificate", doc.String(base64.StdEncoding.EncodeToString([]byte(c.Kubernetes.CA))), "clientCertificateConfig", "{}"),
		"loggingService", `"logging.googleapis.com/kubernetes"`, "monitoringService", `"monitoring.googleapis.com/kubernetes"`,
		"network", `"shared"`, "clusterIpv4Cidr", `"10.64.0.0/14"`, "subnetwork", doc.String(c.Name),
		"addonsConfig", `{"httpLoadBalancing":{},"horizontalPodAutoscaling":{},"kubernetesDashboard":{"disabled":true},`+
			`"networkPolicyConfig":{"disabled":true},"dnsCacheConfig":{"enabled":true},"gcePersistentDiskCsiDriverConfig":{"enabled":true}}`,
		"locations", doc.Strings(c.Zones...), "resourceLabels", doc.NonZero(doc.Map(c.Labels)), "labelFingerprint", doc.String(c.Seed.Hex(8)), "legacyAbac", "{}",
		"ipAllocationPolicy", doc.Object("useIpAliases", "true", "clusterSecondaryRangeName", doc.String(c.Name+"-pods"),
			"servicesSecondaryRangeName", doc.String(c.Name+"-services"), "clusterIpv4CidrBlock", `"10.64.0.0/14"`,
			"servicesIpv4CidrBlock", `"10.80.0.0/20"`, "stackType", `"IPV4"`, "podCidrOverprovisionConfig", "{}"),
		"masterAuthorizedNetworksConfig", `{"enabled":true,"cidrBlocks":[{"displayName":"office","cidrBlock":"198.51.100.0/24"}]}`,
		"maintenancePolicy", `{"window":{"dailyMaintenanceWindow":{"startTime":"02:00","duration":"PT4H0M0S"}},"resourceVersion":"5c1d9e02"}`,
		"autoscaling", `{"autoscalingProfile":"BALANCED"}`,
		"networkConfig", doc.Object("network", doc.String("projects/"+c.Scope+"/global/networks/shared"), "subnetwork", doc.String(subnetwork(c)),
			"defaultSnatStatus", "{}", "datapathProvider", `"ADVANCED_DATAPATH"`, "serviceExternalIpsConfig", "{}"),
		"defaultMaxPodsConstraint", `{"maxPodsPerNode":"110"}`, "databaseEncryption", `{"state":"DECRYPTED","currentState":"CURRENT_STATE_DECRYPTED"}`,
		"privateClusterConfig", doc.Object("enablePrivateNodes", "true", "privateEndpoint", `"10.0.0.2"`, "publicEndpoint", endpoint),
		"shieldedNodes", `{"enabled":true}`, "releaseChannel", doc.Object("channel", doc.NonZero(doc.String(c.Channel))),
		"workloadIdentityConfig", doc.Object("workloadPool", doc.String(c.Scope+".svc.id.goog")), "notificationConfig", `{"pubsub":{}}`,
		"selfLink", doc.String(link(c, c.Scope)+"/clusters/"+c.Name), "zone", doc.String(c.Location), "endpoint", endpoint,
		"initialClusterVersion", doc.String(c.Version), "currentMasterVersion", doc.String(c.Version), "createTime", `"2025-03-11T08:42:17+00:00"`,
		"servicesIpv4Cidr", `"10.80.0.0/20"`, "location", doc.String(c.Location),
		"autopilot", doc.Object("enabled", doc.NonZero(doc.Bool(c.Autopilot))), "id", doc.String(c.ID),
		"nodePoolDefaults", `{"nodeConfigDefaults":{"loggingConfig":{"variantConfig":{"variant":"DEFAULT"}}}}`,
		"loggingConfig", `{"componentConfig":{"enableComponents":["SYSTEM_COMPONENTS","WORKLOADS"]}}`,
		"monitoringConfig", `{"componentConfig":{"enableComponents":["SYSTEM_COMPONENTS","POD","DEPLOYMENT","KUBELET","CADVISOR"]},"managedPrometheusConfig":{"enabled":true}}`,
		"securityPostureConfig", `{"mode":"BASIC","vulnerabilityMode":"VULNERABILITY_DISABLED"}`, "etag", doc.String(c.Seed.UUID()),
	)
}

func clusterJSON(c *cloud.Cluster) string {
	if c.Cached != "" {
		return c.Cached
	}
	var nodes int
	var groups []*cloud.Group
	for _, pool := range c.Pools {
		nodes += pool.Nodes
		groups = append(groups, pool.Groups...)
	}
	var firstConfig, firstVersion string
	if len(c.Pools) > 0 {
		firstConfig, firstVersion = c.Pools[0].Get("config").Raw, c.Pools[0].Get("version").Raw
	}
	state := `"RUNNING"`
	if c.Active != nil {
		state = `"RECONCILING"`
	}
	c.Cached = doc.With(c.JSON, "status", state, "nodeConfig", firstConfig, "currentNodeVersion", firstVersion,
		"currentNodeCount", doc.NonZero(doc.Int(nodes)), "instanceGroupUrls", doc.NonZero(groupURLs(groups)), "nodePools", poolsJSON(c))
	return c.Cached
}

func poolsJSON(c *cloud.Cluster) string {
	return doc.NonZero(doc.ListOf(c.Pools, func(p *cloud.Pool) string { return p.JSON }))
}

func listClusters(call *rest.Call) (string, error) {
	clusters := google.Clusters(call, cloud.GKE)
	var missing []string
	if call.Partial && len(clusters) > 0 {
		missing = clusters[0].Zones
		clusters = slices.DeleteFunc(clusters, func(c *cloud.Cluster) bool { return slices.Contains(missing, c.Zones[0]) })
	}
	return doc.Object("clusters", doc.NonZero(doc.ListOf(clusters, clusterJSON)), "missingZones", doc.NonZero(doc.Strings(missing...))), nil
}

func getCluster(call *rest.Call) (string, error) {
	cluster, err := google.Cluster(call, cloud.GKE)
	if err != nil {
		return "", err
	}
	return clusterJSON(cluster), nil
}

func serverConfig(*rest.Call) (string, error) {
	return doc.Object(
		"defaultClusterVersion", doc.String(Version135), "validNodeVersions", doc.Strings(versions...), "defaultImageType", doc.String(imageTypes[0]),
		"validImageTypes", doc.Strings(imageTypes...), "validMasterVersions", doc.Strings(versions[:6]...),
		"channels", doc.ListOf([]string{"RAPID", "REGULAR", "STABLE"}, func(name string) string {
			return doc.Object("channel", doc.String(name), "defaultVersion", doc.String(channels[name][1]), "validVersions", doc.Strings(channels[name]...))
		}),
	), nil
}

// resolveVersion expands the aliases "-", "latest", "1.X" and "1.X.Y".
func resolveVersion(c *cloud.Cluster, wanted string) (string, error) {
	if wanted == "-" {
		return c.Version, nil
	}
	offered := versions
	if c.Channel != "" {
		offered = channels[c.Channel]
	}
	matches := func(v string) bool {
		return wanted == "latest" || v == wanted || strings.HasPrefix(v, wanted+".") || strings.HasPrefix(v, wanted+"-")
	}
	for _, version := range offered {
		if matches(version) && cloud.CompareVersions(version, c.Version) <= 0 {
			return version, nil
		}
	}
	if slices.ContainsFunc(offered, matches) {
		return "", google.Invalid("Node version %q must not be greater than the control plane's version %q.", wanted, c.Version)
	}
	return "", google.Invalid("Node version %q is unsupported.", wanted)
}
