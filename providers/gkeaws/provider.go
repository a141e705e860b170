package gkeaws

import (
	"context"
	"strconv"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/providers"
	"pooldeck/providers/google"
	"pooldeck/providers/google/anthos"
	"pooldeck/providers/internal/wire"
)

var api = &anthos.API{Service: google.MultiCloud, Schema: schema, Clusters: "awsClusters", Pools: "awsNodePools",
	ClusterVersion: "controlPlane.version", Complete: complete}

// Provider is GKE on AWS.
type Provider struct{ *google.Login }

// Cloud describes GKE on AWS.
var Cloud = google.Cloud(schema, func(login *google.Login) providers.Provider { return &Provider{login} })

// Schema is the settings table.
func (*Provider) Schema() *model.Schema { return schema }

// Source opens a project.
func (p *Provider) Source(_ context.Context, project string) (providers.Source, error) {
	return &source{Source: anthos.NewSource(api, p.Login, project)}, nil
}

// Open reads a saved pool or list of pools.
func (*Provider) Open(saved gjson.Result) ([]*model.Pool, error) {
	return api.OpenSaved(saved, func(item gjson.Result) bool { return item.Get("config.iamInstanceProfile").Exists() })
}

// complete derives the size. The API has no node count: a pool has a size only while its limits are equal.
func complete(pool *model.Pool, fields wire.Fields) {
	for _, failure := range fields["errors"].Array() {
		pool.AddMessage(failure.Get("message").Str)
	}
	pool.Machine = describeMachine(pool.Settings)
	limits := fields["autoscaling"]
	if !limits.IsObject() {
		return
	}
	low := strconv.FormatInt(limits.Get("minNodeCount").Int(), 10)
	high := strconv.FormatInt(limits.Get("maxNodeCount").Int(), 10)
	entries := settings.Values{
		{Key: settings.KeyAutoscaling, Text: strconv.FormatBool(low != high)},
		{Key: settings.KeyMin, Text: low},
		{Key: settings.KeyMax, Text: high},
	}
	if low == high {
		entries = append(entries, &settings.Entry{Key: settings.KeySize, Text: low})
	}
	pool.Settings = pool.Settings.Merge(entries)
}
