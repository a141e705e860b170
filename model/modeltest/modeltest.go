// Package modeltest builds pools of a made-up cloud, for tests of the model.
package modeltest

import (
	"strings"

	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/model/settings"
)

// Schema is that of the cloud "acme".
var Schema = &model.Schema{
	Provider: "acme", Title: "Acme", VersionSkew: 2,
	EarlyRows: []string{settings.KeySize, settings.KeyVersion},
	Table: settings.NewTable(settings.Table{Settings: []settings.Setting{
		{Key: settings.KeySize, Path: "size", Kind: settings.Int},
		{Key: settings.KeyVersion, Path: "version", Kind: settings.Version},
		{Key: settings.KeyAutoscaling, Path: "scaling.on", Kind: settings.Bool},
		{Key: settings.KeyMin, Path: "scaling.min", Kind: settings.Int},
		{Key: settings.KeyMax, Path: "scaling.max", Kind: settings.Int},
		{Key: settings.KeyAutoRepair, Path: "repair", Kind: settings.Bool, Default: "true"},
		{Key: settings.KeyLabels, Path: "labels", Shape: settings.Object},
		{Key: "kubelet.podPidsLimit", Path: "pids", Kind: settings.Int},
		{Key: "kubelet.containerLogMaxSize", Path: "logSize", Kind: settings.Quantity},
	}}),
}

// Catalog knows only Schema.
var Catalog = query.NewCatalog([]*model.Schema{Schema})

// Pool is a running pool named CLUSTER/NAME, read from the API's JSON. Its control plane is on 1.34.1.
func Pool(short, raw string) *model.Pool {
	cluster, name, _ := strings.Cut(short, "/")
	return &model.Pool{
		Address:  model.Address{Provider: "acme", Scope: "shop", Location: "north", Cluster: cluster, Name: name},
		Key:      model.Key(short),
		Place:    model.Place{Location: "north", Cluster: cluster, Pool: name},
		Parent:   &model.Cluster{Location: "north", ID: cluster, Name: cluster, Version: "1.34.1"},
		Schema:   Schema,
		State:    model.Running,
		Settings: Schema.Read(raw),
		Raw:      Schema.Pack(raw),
	}
}

// Query parses text that is known to be a query.
func Query(text string) query.Query {
	parsed, err := Catalog.Parse(text)
	if err != nil {
		panic(err)
	}
	return parsed
}
