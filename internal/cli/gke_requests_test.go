package cli_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox"
	"pooldeck/internal/testkit/apischema"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/providers/gke"
)

var gkeSchema = gke.Cloud.Schema

func (e gkeEdit) name() string { return e.edits[:min(len(e.edits), 60)] }

func (e gkeEdit) cloud(t *testing.T) *cloud {
	c := newCloud(t)
	c.plant(e.pool, e.has)
	return c
}

// given is what the edit asks for. An unset key is "".
func (e gkeEdit) given() map[string]string {
	given := map[string]string{}
	for word := range strings.FieldsSeq(strings.TrimPrefix(e.edits, "--unset")) {
		key, value, _ := strings.Cut(word, "=")
		given[key] = value
	}
	return given
}

// meaning is a pool's settings without those that only spell out a default.
func (c *cloud) meaning(pool string) map[string]string {
	values := c.settings(pool)
	for key, text := range values {
		if row := gkeSchema.Row(key); row.Default != "" && row.Kind.Same(text, row.Default) && row.Implied == "" {
			delete(values, key)
		}
	}
	return values
}

func (c *cloud) unlisted(pool string) map[string]string {
	return leaves(c.run("get", pool, "-o", "json").exits(0).json().Get("unlisted").Raw)
}

func TestEachGKESettingIsSentReadBackAndUndone(t *testing.T) {
	skipIfShort(t)
	for _, test := range gkeEdits {
		t.Run(test.name(), func(t *testing.T) {
			c := test.cloud(t)
			before, meant, unlisted := c.settings(test.pool), c.meaning(test.pool), c.unlisted(test.pool)
			etag := gjson.Get(c.Raw(test.pool), "etag").Raw

			c.set(test.pool, test.edits+" --show-requests").exits(0, test.effect, ": done").omits(sandbox.Secret)
			write := c.onlyWrite()
			equal(t, "method", write.Method, http.MethodPut)
			equalJSON(t, "body", write.Body, rawjson.Put(strings.ReplaceAll(test.body, "SECRET", sandbox.Secret), "etag", etag))
			checkOnlyGivenKeysMoved(t, test, before, c.settings(test.pool))
			equal(t, "what has no key", c.unlisted(test.pool), unlisted)

			c.undoLatestEntry().exits(0, ": done").omits(sandbox.Secret)
			equal(t, "settings after undo", c.meaning(test.pool), meant)
			equal(t, "what has no key, after undo", c.unlisted(test.pool), unlisted)
			c.run("history", "-o", "json").exits(0).omits(sandbox.Secret)
		})
	}
}

func checkOnlyGivenKeysMoved(t *testing.T, test gkeEdit, before, after map[string]string) {
	t.Helper()
	given := test.given()
	for key, text := range given {
		row := gkeSchema.Row(key)
		want, _ := row.Parse(key, text)
		if !gkeSchema.Same(key, settings.Is(want), settings.Is(after[key])) {
			t.Errorf("%s reads back as %q, not %q", key, after[key], want)
		}
	}
	for _, values := range []map[string]string{before, after} {
		for key := range values {
			_, isGiven := given[key]
			follows := slices.ContainsFunc(strings.Fields(test.moves), func(p string) bool { return strings.HasPrefix(key, p) })
			if !isGiven && !follows && before[key] != after[key] {
				t.Errorf("%s moved from %q to %q", key, before[key], after[key])
			}
		}
	}
}

func TestEveryEditableGKESettingIsInTheTable(t *testing.T) {
	sent := map[string]bool{}
	for _, test := range gkeEdits {
		for key := range test.given() {
			sent[gkeSchema.Row(key).Key] = true
		}
	}
	// These have tests of their own: they are sent by other calls, or were among the first settings.
	elsewhere := []string{"size", "autoscaling.", "version", "labels", "taints", "kubelet.", "management.auto",
		"upgrade.maxUnavailable", "machine.diskSizeGb"}
	for _, row := range gkeSchema.Settings {
		isElsewhere := slices.ContainsFunc(elsewhere, func(prefix string) bool { return strings.HasPrefix(row.Key, prefix) })
		if row.Access == settings.Editable && !sent[row.Key] && !isElsewhere {
			t.Errorf("no edit of the table sets %s", row.Key)
		}
	}
}

// uneditable are the fields of GKE's updates that have no key, with the reasons.
var uneditable = map[string]string{
	"name": "names the pool", "projectId": "names the pool", "zone": "names the pool",
	"clusterId": "names the pool", "nodePoolId": "names the pool",
	"etag":                 "sent with every update",
	"nodeConfigUpdateMode": "not a setting; Google does not say which fields can be updated live",

	"linuxNodeConfig.customNodeInit.initScript.args":                      "may be secret; kept as it is",
	"maintenancePolicy.exclusionUntilEndOfSupport.startTime":              "output only",
	"maintenancePolicy.exclusionUntilEndOfSupport.endTime":                "output only",
	"kubeletConfig.reservedResourcesConfig.effectiveCpuReservedMillicore": "output only",
	"kubeletConfig.reservedResourcesConfig.effectiveMemoryReservedMib":    "output only",
	"management.upgradeOptions.autoUpgradeStartTime":                      "output only",
	"management.upgradeOptions.description":                               "output only",

	"nodeNetworkConfig.networkTierConfig.networkTier":      "output only",
	"nodeNetworkConfig.podIpv4RangeUtilization":            "output only",
	"nodeNetworkConfig.acceleratorNetworkProfile":          "immutable",
	"nodeNetworkConfig.network":                            "immutable",
	"nodeNetworkConfig.subnetwork":                         "immutable",
	"nodeNetworkConfig.podRange":                           "immutable",
	"nodeNetworkConfig.createPodRange":                     "immutable",
	"nodeNetworkConfig.podIpv4CidrBlock":                   "immutable",
	"nodeNetworkConfig.podCidrOverprovisionConfig.disable": "marked private by Google",
}

// homes says where a request's field lies in a pool, where that is neither at the top nor under config.
var homes = strings.NewReplacer(
	"nodeNetworkConfig.", "networkConfig.", "nodeVersion", "version",
	"labels.labels", "labels", "taints.taints", "taints", "tags.tags", "tags", "resourceLabels.labels", "resourceLabels",
	"bootDisk.diskType", "diskType", "bootDisk.sizeGb", "diskSizeGb",
)

// keyedLimits are the fields behind rows that have no path, as the provider computes them.
var keyedLimits = map[string]string{
	"autoscaling.enabled":           "autoscaling.enabled",
	"autoscaling.minNodeCount":      "autoscaling.minPerZone",
	"autoscaling.maxNodeCount":      "autoscaling.maxPerZone",
	"autoscaling.totalMinNodeCount": "autoscaling.min",
	"autoscaling.totalMaxNodeCount": "autoscaling.max",
	"nodeCount":                     "sizePerZone",
}

func rowForField(field string) *settings.Setting {
	if key := keyedLimits[field]; key != "" {
		return gkeSchema.Row(key)
	}
	home := homes.Replace(field)
	for i, row := range gkeSchema.Settings {
		for _, path := range []string{home, "config." + home, "config.nodeImageConfig." + home} {
			if row.Path == path || row.Kind == settings.JSON && strings.HasPrefix(path, row.Path+".") {
				return &gkeSchema.Settings[i]
			}
		}
	}
	return nil
}

func TestEveryFieldOfGKEsUpdatesIsEditableOrHasAReason(t *testing.T) {
	seen := map[string]bool{}
	for _, message := range []string{
		"UpdateNodePoolRequest", "SetNodePoolAutoscalingRequest", "SetNodePoolManagementRequest", "SetNodePoolSizeRequest",
	} {
		fields, err := apischema.GKEFields(message)
		must(t, err)
		for _, field := range fields {
			seen[field] = true
			row := rowForField(field)
			isEditable := row != nil && row.Access == settings.Editable
			if isEditable == (uneditable[field] != "") {
				t.Errorf("%s.%s: editable is %v, and the reason against is %q", message, field, isEditable, uneditable[field])
			}
		}
	}
	for field := range uneditable {
		if !seen[field] {
			t.Errorf("%s has a reason, but is no field of the API", field)
		}
	}
}

func (c *cloud) undoLatestEntry() result {
	return c.run("undo", c.lastEntry().Get("id").Str, "--yes", "--wait")
}
