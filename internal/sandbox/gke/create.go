package gke

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/google"
	"pooldeck/internal/sandbox/rest"
)

func createPool(call *rest.Call) (string, error) {
	cluster, err := standardCluster(call)
	if err != nil {
		return "", err
	}
	body, err := createRequest.Read(call)
	if err != nil {
		return "", err
	}
	wanted := body.Get("nodePool")
	name := wanted.Get("name").Str
	if err := cmp.Or(google.CheckPoolName(name), google.CheckIdle(cluster.Active)); err != nil {
		return "", err
	}
	if call.Pool = cluster.Pool(name); call.Pool != nil {
		return "", google.Exists(strings.TrimPrefix(call.Path, "/v1/") + "/" + name)
	}
	if wanted.Get(`config.taints.#(key=="` + sandboxTaintKey + `")`).Exists() {
		return "", google.Invalid("Node taints with key %q are managed by GKE and must not be manually specified.", sandboxTaintKey)
	}
	version, err := resolveVersion(cluster, cmp.Or(wanted.Get("version").Str, "-"))
	if err != nil {
		return "", err
	}
	settings := gjson.Parse(withDefaults(cluster, wanted, version))
	perZone := int(settings.Get("initialNodeCount").Int())
	if perZone < 0 || perZone > maxNodesPerZone {
		return "", google.Invalid("initial_node_count must be between 0 and %d.", maxNodesPerZone)
	}
	if err := check(cluster, settings, func(string) bool { return true }); err != nil {
		return "", err
	}
	return operationJSON(call.Create(cluster, name, settings.Raw, perZone*len(settings.Get("locations").Array())), call.World.Now), nil
}

func withDefaults(cluster *cloud.Cluster, wanted gjson.Result, version string) string {
	config := wanted.Get("config")
	edits := []doc.Edit{doc.Set("config.tags", ""), doc.Set("config.serviceAccount", `"default"`)}
	for key, value := range wanted.ForEach {
		switch key.Str {
		case "config", "version":
		case "networkConfig", "maxPodsConstraint":
			edits = append(edits, doc.Leaves(key.Str, value)...)
		default:
			edits = append(edits, doc.Set(gjson.Escape(key.Str), value.Raw))
		}
	}
	for key, value := range config.ForEach {
		if key.Str != "bootDisk" {
			edits = append(edits, doc.Set("config."+gjson.Escape(key.Str), value.Raw))
		}
	}
	edits = append(edits, diskEdits(config)...)
	edits = append(edits,
		doc.Set("config.imageType", doc.String(strings.ToUpper(cmp.Or(config.Get("imageType").Str, imageTypes[0])))),
		doc.Set("config.kubeletConfig", completeKubelet(config.Get("kubeletConfig").Raw)),
		doc.Set("config.resourceLabels", withOwnLabel(config.Get("resourceLabels").Raw, config.Get("spot").Bool())))
	if !config.Get("diskType").Exists() && needsHyperdisk.MatchString(config.Get("machineType").Str) {
		edits = append(edits, diskEdits(gjson.Parse(`{"diskType":"hyperdisk-balanced"}`))...)
	}
	blank := Dialect{}.Build(cluster, cloud.Template{Machine: "e2-medium", Version: version})
	return withOwnTaints(doc.Apply(blank, edits...))
}
