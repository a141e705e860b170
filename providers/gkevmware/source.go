// Package gkevmware reads and changes the node pools of GKE on VMware.
package gkevmware

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
	"pooldeck/providers"
	"pooldeck/providers/google"
	"pooldeck/providers/google/anthos"
	"pooldeck/providers/internal/wire"
)

var api = &anthos.API{Service: google.OnPrem, Schema: schema, Clusters: "vmwareClusters", Pools: "vmwareNodePools",
	ClusterVersion: "onPremVersion", Complete: complete}

// Provider is GKE on VMware.
type Provider struct{ *google.Login }

// Cloud describes GKE on VMware.
var Cloud = google.Cloud(schema, func(login *google.Login) providers.Provider { return &Provider{login} })

// Schema is the settings table.
func (*Provider) Schema() *model.Schema { return schema }

// Source opens a project.
func (p *Provider) Source(_ context.Context, project string) (providers.Source, error) {
	return source{anthos.NewSource(api, p.Login, project)}, nil
}

// Open reads a saved pool or list of pools.
func (*Provider) Open(saved gjson.Result) ([]*model.Pool, error) {
	return api.OpenSaved(saved, func(item gjson.Result) bool {
		return item.Get("config.replicas").Exists() || item.Get("config.memoryMb").Exists() || item.Get("nodePoolAutoscaling").Exists()
	})
}

func complete(pool *model.Pool, fields wire.Fields) {
	readStatus(pool, fields["status"])
	pool.Settings = pool.Settings.Merge(sizingOf(fields))
	pool.Machine = describeMachine(pool.Settings)
}

func readStatus(pool *model.Pool, status gjson.Result) {
	pool.AddMessage(status.Get("errorMessage").Str)
	for _, condition := range status.Get("conditions").Array() {
		text := cmp.Or(condition.Get("message").Str, condition.Get("reason").Str)
		// A condition's type does not say which of its states is the good one, so a healthy pool shows none.
		mayBeCause := pool.State != model.Running && condition.Get("state").Str != "STATE_TRUE"
		if text != "" && mayBeCause {
			pool.AddMessage(condition.Get("type").Str + ": " + text)
		}
	}
	for _, version := range status.Get("versions.versions").Array() {
		count := settings.ParseCount(version.Get("count").String())
		if count.Known {
			pool.Nodes = settings.Counted(pool.Nodes.N + count.N)
		}
	}
}

func sizingOf(fields wire.Fields) settings.Values {
	limits := fields["nodePoolAutoscaling"]
	low, high := limits.Get("minReplicas").Int(), limits.Get("maxReplicas").Int()
	entries := settings.Values{{Key: settings.KeyAutoscaling, Text: strconv.FormatBool(high > 0)}}
	switch {
	case high > 0:
		entries = append(entries,
			&settings.Entry{Key: settings.KeyMin, Text: strconv.FormatInt(low, 10)},
			&settings.Entry{Key: settings.KeyMax, Text: strconv.FormatInt(high, 10)})
	case fields["config"].IsObject():
		entries = append(entries, &settings.Entry{Key: settings.KeySize, Text: "0"}) // replies leave zero out
	}
	return entries
}

func showConditions(list string) string {
	var shown []string
	for _, condition := range gjson.Parse(list).Array() {
		shown = append(shown, condition.Get("type").Str+"="+google.Words(strings.TrimPrefix(condition.Get("state").Str, "STATE_")))
	}
	return strings.Join(shown, ", ")
}

func describeMachine(values settings.Values) kubelet.Machine {
	return kubelet.Machine{CPUMillis: int64(values.Count(keyCPUs).N) * 1000, MemoryBytes: int64(values.Count(keyMemory).N) << 20,
		DiskBytes: int64(values.Count(settings.KeyDiskSize).N) << 30}
}

type source struct{ anthos.Source }

func (s source) List(ctx context.Context) (providers.Listing, error) { return s.ListIn(ctx, "-") }

// Versions offers the cluster's own version and any older one that the version query lists.
func (s source) Versions(ctx context.Context, pool *model.Pool) ([]string, error) {
	call := s.Call(pool.Location, api.Clusters)
	cluster := strings.TrimPrefix(call.Path, "/v1/") + "/" + pool.Place.Cluster
	call.Method = http.MethodPost
	call.Path += ":queryVersionConfig"
	call.Query = url.Values{"upgradeConfig.clusterName": {cluster}}
	config, err := s.Login.Read(ctx, call)
	versions := []string{pool.Parent.Version}
	for _, offer := range config.Get("versions").Array() {
		if version := wire.Text(offer.Get("version")); model.CompareVersions(version, pool.Parent.Version) < 0 {
			versions = append(versions, version)
		}
	}
	return versions, err
}
