package snapshot

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
)

// Is reports whether saved JSON is a record.
func Is(saved gjson.Result) bool { return saved.Get("formatVersion").Exists() }

// Open reads a record back. Settings that this release does not know are left out.
func Open(saved gjson.Result, schemas []*model.Schema) (*model.Pool, error) {
	if version := saved.Get("formatVersion").Int(); version > FormatVersion {
		return nil, fmt.Errorf("is in snapshot format %d, and this pooldeck reads up to %d; upgrade pooldeck",
			version, FormatVersion)
	}
	var record Record
	if err := json.Unmarshal([]byte(saved.Raw), &record); err != nil {
		return nil, fmt.Errorf("is not a pooldeck snapshot: %w", err)
	}
	i := slices.IndexFunc(schemas, func(s *model.Schema) bool { return s.Provider == record.Provider })
	if i < 0 || record.Name == "" {
		return nil, errors.New(
			"holds a record without a name or a known provider; save it again with `pooldeck list -o json`")
	}
	pool := record.pool(schemas[i])
	record.readSettings(pool)
	return pool, nil
}

// pool has all that the record holds but its settings.
func (r *Record) pool(schema *model.Schema) *model.Pool {
	pool := &model.Pool{
		Address: model.Address{
			Provider: r.Provider,
			Scope:    cmp.Or(r.Scope, model.Unnamed),
			Location: cmp.Or(r.Location, model.Unnamed),
			Cluster:  cmp.Or(r.Cluster, model.Unnamed),
			Name:     r.Name,
		},
		Key: r.Key, Schema: schema,
		State: model.Unknown, ProviderState: r.ProviderState, Reconciling: r.Reconciling,
		Messages: r.Messages, ReadOnly: r.ReadOnly,
		Nodes: r.Nodes, Failed: settings.Counted(r.FailedNodes), Machine: kubelet.Machine(r.Machine),
		Saved: &model.Saved{},
	}
	if slices.Contains(model.States, r.State) {
		pool.State = r.State
	}
	clusterID := cmp.Or(r.ClusterID, pool.Cluster)
	pool.Place = model.Place{Location: pool.Location, Cluster: clusterID, Pool: cmp.Or(r.PoolID, pool.Name)}
	pool.Parent = &model.Cluster{Location: pool.Location, ID: clusterID, Name: pool.Cluster, Version: r.ClusterVersion}
	pool.Unfinished = r.Unfinished.on(pool)
	var details settings.Values
	for key, text := range r.Details {
		details = append(details, &settings.Entry{Key: key, Text: text})
	}
	pool.SavedDetails = settings.NewValues(details)
	return pool
}

func (r *Record) readSettings(pool *model.Pool) {
	var entries settings.Values
	for key, value := range r.Settings {
		if ref, ok := pool.Schema.Lookup(key); ok && !ref.Whole() && string(value) != "null" {
			entries = append(entries, &settings.Entry{Key: ref.Key, Text: gjson.ParseBytes(pretty.Ugly(value)).String()})
		}
	}
	pool.Settings = settings.NewValues(entries)
	if unlisted := gjson.ParseBytes(r.Unlisted); unlisted.IsObject() {
		// A field that had no key when the snapshot was made may have one now.
		pool.Settings = pool.Settings.Merge(pool.Schema.ReadStated(unlisted.Raw))
		pool.Saved.Unlisted = pool.Schema.SavedUnlisted(unlisted.Raw)
	}
	if complete := pool.Schema.CompleteSaved; complete != nil {
		pool.Settings = complete(pool)
	}
	if r.Size.Known {
		pool.Settings = pool.Settings.Merge(settings.Values{{Key: settings.KeySize, Text: r.Size.String()}})
	}
	if strings.TrimSpace(r.Version.Text) != "" {
		pool.Settings = pool.Settings.Merge(settings.Values{{Key: settings.KeyVersion, Text: r.Version.Text}})
	}
}
