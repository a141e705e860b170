package anthos

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox/cloud"
	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/google"
	"pooldeck/internal/sandbox/rest"
)

// noOperation answers a request that starts nothing. It has no name, as there is nothing to poll.
const noOperation = `{"done":true}`

func (a *api) createPool(call *rest.Call) (string, error) {
	cluster, err := google.Cluster(call, a.Provider())
	if err != nil {
		return "", err
	}
	body, err := a.shape.Read(call)
	if err != nil {
		return "", err
	}
	name := call.Query.Get(a.prefix + "NodePoolId")
	if err := cmp.Or(google.CheckPoolName(name), google.CheckIdle(cluster.Active)); err != nil {
		return "", err
	}
	if call.Pool = cluster.Pool(name); call.Pool != nil {
		return "", google.Exists(poolName(call.Pool))
	}
	settings := gjson.Parse(a.withDefaults(cluster, body))
	if err := a.check(cluster, gjson.Result{}, settings); err != nil {
		return "", err
	}
	if call.ValidateOnly() {
		return noOperation, nil
	}
	return a.operationJSON(call.Create(cluster, name, settings.Raw, a.size(settings, 0))), nil
}

func (a *api) patchPool(call *rest.Call) (string, error) {
	pool, err := a.findPool(call)
	if err != nil {
		return "", err
	}
	body, err := a.shape.Read(call)
	if err != nil {
		return "", err
	}
	paths, err := a.maskPaths(call.Query.Get("updateMask"), body)
	if err := cmp.Or(err, google.CheckIdle(pool.Blocker()), google.CheckEtag(pool, body.Get("etag").Str)); err != nil {
		return "", err
	}
	work := a.plan(pool, paths, body)
	after := gjson.Parse(doc.Apply(pool.JSON, work.Edits...))
	if err := a.check(pool.Cluster, gjson.Parse(pool.JSON), after); err != nil {
		return "", err
	}
	if a.Provider() == cloud.VMware && work.Kind == cloud.Upgrade && len(paths) > 1 {
		return "", google.Invalid("on_prem_version cannot be updated together with other fields.")
	}
	if work.Grow = a.size(after, pool.Nodes) - pool.Nodes; work.Grow != 0 {
		work.Kind = max(work.Kind, cloud.Scale)
	}
	return a.begin(call, pool, work), nil
}

func (a *api) maskPaths(mask string, body gjson.Result) ([]string, error) {
	var paths []string
	if mask == "" && a.Provider() == cloud.VMware {
		// Without a mask, whatever the body fills in is written and empty values are ignored.
		for path := range a.mutable {
			if value := body.Get(path); value.Exists() && (!value.IsObject() || path == "annotations" || path == "config.labels") {
				paths = append(paths, path)
			}
		}
		slices.Sort(paths)
		return paths, nil
	}
	for written := range strings.SplitSeq(mask, ",") {
		path := google.CamelCase(written)
		if _, ok := a.mutable[path]; !ok {
			return nil, google.Invalid("Invalid update_mask: %q is not a field that can be updated.", written)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// plan sets each masked path to the body's value, or clears it if the body has none.
func (a *api) plan(pool *cloud.Pool, paths []string, body gjson.Result) cloud.Work {
	work := cloud.Work{Eager: true}
	for _, path := range paths {
		work.Edits = append(work.Edits, doc.Set(path, body.Get(path).Raw))
	}
	after := doc.Apply(pool.JSON, work.Edits...)
	if gjson.Get(after, "nodePoolAutoscaling").Raw == "{}" {
		work.Edits = append(work.Edits, doc.Set("nodePoolAutoscaling", ""))
	}
	// Only a mask of all of config reaches this field.
	if gjson.Get(after, "config.vsphereConfig").Raw != pool.Get("config.vsphereConfig").Raw {
		work.Kind = cloud.Replace
	}
	for path, kind := range a.mutable {
		if gjson.Get(after, path).Raw != pool.Get(path).Raw {
			work.Kind = max(work.Kind, kind)
		}
	}
	return work
}

func (a *api) deletePool(call *rest.Call) (string, error) {
	pool, err := a.findPool(call)
	if err != nil && call.Flag("allowMissing") {
		return noOperation, nil
	}
	if err != nil {
		return "", err
	}
	if err := cmp.Or(google.CheckIdle(pool.Blocker()), google.CheckEtag(pool, call.Query.Get("etag"))); err != nil {
		return "", err
	}
	return a.begin(call, pool, cloud.Work{Kind: cloud.Delete, Grow: -pool.Nodes}), nil
}

func (a *api) begin(call *rest.Call, pool *cloud.Pool, work cloud.Work) string {
	if call.ValidateOnly() {
		return noOperation
	}
	return a.operationJSON(call.Begin(pool, work))
}

// checkVersion judges the pool's version, if it is new or changed.
func (a *api) checkVersion(cluster *cloud.Cluster, before, after gjson.Result, offered []string) error {
	switch version := after.Get(a.versionPath).Str; {
	case before.Exists() && version == before.Get(a.versionPath).Str:
		return nil
	case !slices.Contains(offered, version):
		return google.Invalid("Version %q is not supported.", version)
	case cloud.CompareVersions(version, cluster.Version) > 0:
		return google.Invalid("Node pool version %q must not be greater than the cluster's version %q.", version, cluster.Version)
	}
	return nil
}

func require(pool gjson.Result, paths ...string) error {
	for _, path := range paths {
		if !pool.Get(path).Exists() {
			return google.Invalid("%s is required.", path)
		}
	}
	return nil
}

// fillIn sets the paths that the pool leaves out.
func fillIn(pool gjson.Result, defaults ...doc.Edit) string {
	return doc.Apply(pool.Raw, slices.DeleteFunc(defaults, func(edit doc.Edit) bool { return pool.Get(edit.Path).Exists() })...)
}
