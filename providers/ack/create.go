package ack

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/rawjson"
	"pooldeck/model/settings"
	"pooldeck/providers/internal/wire"
)

var poolName = regexp.MustCompile(`^[\p{L}\d][-\p{L}\d]*$`)

func checkPoolName(_, name string) error {
	const longest = 63
	if !poolName.MatchString(name) || utf8.RuneCountInString(name) > longest {
		return fmt.Errorf("%q is not a valid name; use 1-%d letters, digits and '-', not starting with '-'", name, longest)
	}
	return nil
}

// Template drops what is output-only, what ACK added itself, and secrets that ACK returns masked.
func (*Provider) Template(pool *model.Pool, _ *model.Cluster) string {
	raw := schema.WithoutBookkeeping(pool.Raw.JSON())
	raw = rawjson.Drop(raw, "scaling_group.login_password")
	raw = dropDerived(raw, raw)
	for _, path := range base64Secrets {
		_, err := base64.StdEncoding.DecodeString(gjson.Get(raw, path).Str)
		if err != nil {
			raw = rawjson.Drop(raw, path)
		}
	}
	var owned []settings.Diff
	for _, entry := range pool.Settings {
		if isACKsOwn(entry.Key) {
			owned = append(owned, settings.Diff{Key: entry.Key})
		}
	}
	return schema.Patch(withoutBlanks(raw), owned)
}

// withoutBlanks drops what a reply spells out although it was never set. ACK may reject such values in a request.
func withoutBlanks(raw string) string {
	objects := []string{"scaling_group", "auto_scaling", "kubernetes_config", "management.upgrade_config", "node_config"}
	for _, object := range objects {
		for name, value := range gjson.Get(raw, object).ForEach {
			isUnsetNumber := value.Raw == "0" && !strings.HasPrefix(name.Str, "on_demand_")
			if isUnsetNumber || slices.Contains([]string{`""`, "[]", "null"}, value.Raw) {
				raw = rawjson.Drop(raw, object+"."+gjson.Escape(name.Str))
			}
		}
	}
	return raw
}

// PlanCreate plans a new pool. It always gets the cluster's version.
func (p *Provider) PlanCreate(draft *plan.Draft) {
	checkIdentity(draft)
	draft.CheckSizing(1)
	settleManagement(draft)
	requireForCreate(draft)
	checkLabelsAndTags(draft)
	settleTemplate(draft)
	settleInheritedKubelet(draft)
	draft.Machine = describeMachine(draft.Values, draft.Pool.Parent)
	carryDefaults(draft)
	if draft.Refused() {
		return
	}
	pool := draft.Pool
	described := rawjson.Put(draft.Patched(), "nodepool_info.name", rawjson.Quote(pool.Name))
	described = withKubeletVersion(withSizing(described, draft), pool.Parent.Version)
	draft.Create(described, plan.Request{
		Action: "CreateClusterNodePool",
		Method: http.MethodPost,
		Path:   wire.Path("clusters", pool.Place.Cluster, "nodepools"),
		Body:   rawjson.Drop(described, containerdPath, osPath),
	}, nil)
	addFollowUp(draft, callContainerd, containerdPrefix, containerdPath, planContainerd)
	addFollowUp(draft, callOS, osPrefix, osPath, planOS)
	p.noteAccount(draft)
}

// checkIdentity holds a new pool to the name in its address and to its cluster's version.
func checkIdentity(draft *plan.Draft) {
	pool := draft.Pool
	err := checkPoolName(settings.KeyName, pool.Name)
	if err != nil {
		draft.Refuse(settings.KeyName, "%v", err)
	}
	if draft.Asked(settings.KeyName) && draft.Values.Get(settings.KeyName).Text != pool.Name {
		draft.Refuse(settings.KeyName, "a new pool takes its name from its address; leave out name")
	}
	version := pool.Parent.Version
	if draft.Asked(settings.KeyVersion) && draft.Values.Get(settings.KeyVersion).Text != version {
		draft.Refuse(settings.KeyVersion, "a new ACK pool gets its cluster's version, %s", version)
	}
	draft.Derive(settings.KeyVersion, settings.Value{Text: version, Set: version != ""}, "the cluster's")
	if upgradeOptionsOf(draft.Values) != (upgradeOptions{}) {
		draft.Refuse("", "a new pool has no nodes to upgrade; leave out %s, %s and %s",
			keyUpgradeMethod, keyPausePolicy, keyBatchInterval)
	}
	if !hasScalingGroup(pool) {
		draft.Refuse("", "a pool of type %s has no scaling group to make nodes with; make it in the ACK console", poolType(pool))
	}
}

func requireForCreate(draft *plan.Draft) {
	switch {
	case !draft.Values.Is(settings.KeyAutoscaling):
		draft.Need(settings.KeySize)
	case draft.Asked(settings.KeySize):
		draft.Refuse(settings.KeySize, "ACK takes no size for an autoscaled pool; set %s, or add %s=false",
			settings.KeyMin, settings.KeyAutoscaling)
	default:
		draft.Derive(settings.KeySize, settings.Value{}, "")
	}
	if !draft.Values.Get(keyChargeType).Set {
		draft.Derive(keyChargeType, settings.Is(payAsYouGo), "ACK requires one")
	}
	if !draft.Values.Get(keyPatterns).Set {
		draft.Need(settings.KeyMachineType)
	}
	draft.Need(keyVSwitches)
}

// withKubeletVersion gives the kubelet's entry in node_components, if there is one, the version that the plan shows.
func withKubeletVersion(body, version string) string {
	for i, component := range gjson.Get(body, "node_components").Array() {
		if component.Get("name").Str == "kubelet" && version != "" {
			body = rawjson.Put(body, fmt.Sprintf("node_components.%d.version", i), rawjson.Quote(version))
		}
	}
	return body
}

// addFollowUp moves a section that the create call does not take, by its keys' prefix and its path, to a step of its own.
func addFollowUp(draft *plan.Draft, call, prefix, path string, complete func(*plan.Draft, *plan.Step)) {
	step := plan.Step{ID: call, Title: call, Effect: settings.KubeletRestart}
	var others []settings.Diff
	for _, diff := range draft.Steps[0].Diff {
		if hasAnyPrefix(diff.Key, prefix, settings.RawPrefix+path+".") {
			step.Diff = append(step.Diff, diff)
		} else {
			others = append(others, diff)
		}
	}
	if len(step.Diff) == 0 {
		return
	}
	draft.Steps[0].Diff = others
	complete(draft, &step)
	step.Impact += " Until then the new nodes run with ACK's defaults."
	step.Request.Path = wire.Path("clusters", draft.Pool.Place.Cluster, "nodepools", plan.NewPoolID, "node_config")
	draft.Steps = append(draft.Steps, step)
}
