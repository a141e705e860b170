// Package snapshot is the form in which pooldeck prints pools and reads them back.
// docs/fleet.md describes it; files in it must open in every later release.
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

// FormatVersion changes only when a field changes its meaning or goes.
const FormatVersion = 1

// Record is one pool.
type Record struct {
	FormatVersion int            `json:"formatVersion"`
	ID            string         `json:"id"`
	Provider      string         `json:"provider"`
	Scope         string         `json:"scope"`
	Location      string         `json:"location"`
	Cluster       string         `json:"cluster"`
	Name          string         `json:"name"`
	State         model.State    `json:"state"`
	ProviderState string         `json:"providerState"`
	Reconciling   bool           `json:"reconciling"`
	Size          settings.Count `json:"size"`
	Nodes         settings.Count `json:"nodes"`
	Version       settings.Value `json:"version"`
	Messages      []string       `json:"messages"`
	Unfinished    *unfinished    `json:"unfinished,omitempty"`

	Settings map[string]json.RawMessage `json:"settings"`
	// Unlisted holds the settings that have no key, as the API nests them. It is absent when they are unknown.
	Unlisted json.RawMessage `json:"unlisted,omitempty"`

	Key            model.Key         `json:"key,omitempty"`
	ClusterID      string            `json:"clusterId,omitempty"`
	PoolID         string            `json:"poolId,omitempty"`
	ClusterVersion string            `json:"clusterVersion,omitempty"`
	FailedNodes    int               `json:"failedNodes,omitempty"`
	ReadOnly       string            `json:"readOnly,omitempty"`
	Machine        machine           `json:"machine,omitzero"`
	Allocatable    *Allocatable      `json:"allocatable,omitempty"`
	Details        map[string]string `json:"details,omitempty"`
}

// machine is kubelet.Machine under names that stay put.
type machine struct {
	CPUMillis           int64  `json:"cpuMillis,omitempty"`
	MemoryBytes         int64  `json:"memoryBytes,omitempty"`
	DiskBytes           int64  `json:"diskBytes,omitempty"`
	Exact               bool   `json:"exact,omitempty"`
	SharedCore          bool   `json:"sharedCore,omitempty"`
	Ubuntu              bool   `json:"ubuntu,omitempty"`
	Spot                bool   `json:"spot,omitempty"`
	ImageStreaming      bool   `json:"imageStreaming,omitempty"`
	Windows             bool   `json:"windows,omitempty"`
	LocalSSDs           int    `json:"localSsds,omitempty"`
	MaxPods             int    `json:"maxPods,omitempty"`
	PodCIDRMask         int    `json:"podCidrMask,omitempty"`
	NUMANodes           int    `json:"numaNodes,omitempty"`
	HugePagesBytes      int64  `json:"hugePagesBytes,omitempty"`
	ReservedCPUMillis   int64  `json:"reservedCpuMillis,omitempty"`
	ReservedMemoryBytes int64  `json:"reservedMemoryBytes,omitempty"`
	CreatedOn           string `json:"createdOn,omitempty"`
}

// Allocatable is what one node leaves for pods. A figure that is unknown is left out.
type Allocatable struct {
	CPUMillis    *int64 `json:"cpuMillis,omitempty"`
	MemoryBytes  *int64 `json:"memoryBytes,omitempty"`
	StorageBytes *int64 `json:"storageBytes,omitempty"`
	Pods         *int64 `json:"pods,omitempty"`
	Estimated    bool   `json:"estimated"`
}

// AllocatableOf is nil when nothing is known.
func AllocatableOf(allocation kubelet.Allocation) *Allocatable {
	var all Allocatable
	figure := func(share kubelet.Share) *int64 {
		if !share.Known {
			return nil
		}
		all.Estimated = all.Estimated || share.Estimated
		return &share.Allocatable
	}
	all.CPUMillis, all.MemoryBytes = figure(allocation.CPU), figure(allocation.Memory)
	all.StorageBytes, all.Pods = figure(allocation.Storage), figure(allocation.Pods)
	if all == (Allocatable{}) {
		return nil
	}
	return &all
}

// Of is a pool's record.
func Of(pool *model.Pool) Record {
	record := Record{
		FormatVersion: FormatVersion, ID: pool.String(), Provider: pool.Provider, Scope: pool.Scope, Location: pool.Location,
		Cluster: pool.Cluster, Name: pool.Name, State: pool.State, ProviderState: pool.ProviderState, Reconciling: pool.Reconciling,
		Size: pool.Size(), Nodes: pool.Nodes, Version: pool.Settings.Get(settings.KeyVersion), Messages: append([]string{}, pool.Messages...),
		Settings: Settings(pool.Schema, pool.Settings), Key: pool.Key, ClusterVersion: pool.Parent.Version, FailedNodes: pool.Failed.N,
		ReadOnly: pool.ReadOnly, Machine: machine(pool.Machine), Allocatable: AllocatableOf(pool.Allocation()), Details: map[string]string{},
	}
	delete(record.Settings, settings.KeyName) // the record has a field for it, and a copy of the pool gets its own
	record.Unlisted = json.RawMessage(pool.UnlistedJSON())
	record.Unfinished = unfinishedOf(pool.Unfinished)
	if pool.Place.Pool != pool.Name {
		record.ClusterID, record.PoolID = pool.Place.Cluster, pool.Place.Pool
	}
	for _, detail := range pool.Details() {
		record.Details[detail.Key] = detail.Text
	}
	return record
}

// Settings gives each value its natural JSON type.
func Settings(schema *model.Schema, values settings.Values) map[string]json.RawMessage {
	typed := make(map[string]json.RawMessage, len(values))
	for _, entry := range values {
		kind := kindOf(schema, entry.Key)
		if kind == settings.JSON {
			kind = settings.Text // which keeps the object flat
		}
		typed[entry.Key] = json.RawMessage(kind.JSON(entry.Text))
	}
	return typed
}

// kindOf takes a key in its own spelling, which is several times quicker to find than with Schema.Row.
func kindOf(schema *model.Schema, key string) settings.Kind {
	for i := range schema.Settings {
		row := &schema.Settings[i]
		if row.Access != settings.Detail && strings.HasPrefix(key, row.Key) && row.Owns(key) {
			return row.Kind
		}
	}
	return settings.Text
}

// Is reports whether saved JSON is a record.
func Is(saved gjson.Result) bool { return saved.Get("formatVersion").Exists() }

// Open reads a record back. Settings that this release does not know are left out.
func Open(saved gjson.Result, schemas []*model.Schema) (*model.Pool, error) {
	if version := saved.Get("formatVersion").Int(); version > FormatVersion {
		return nil, fmt.Errorf("is in snapshot format %d, and this pooldeck reads up to %d; upgrade pooldeck", version, FormatVersion)
	}
	var record Record
	if err := json.Unmarshal([]byte(saved.Raw), &record); err != nil {
		return nil, fmt.Errorf("is not a pooldeck snapshot: %w", err)
	}
	i := slices.IndexFunc(schemas, func(s *model.Schema) bool { return s.Provider == record.Provider })
	if i < 0 || record.Name == "" {
		return nil, errors.New("holds a record without a name or a known provider; save it again with `pooldeck list -o json`")
	}
	part := func(text string) string { return cmp.Or(text, model.Unnamed) }
	pool := &model.Pool{
		Address: model.Address{Provider: record.Provider, Scope: part(record.Scope), Location: part(record.Location), Cluster: part(record.Cluster), Name: record.Name},
		Key:     record.Key, Schema: schemas[i], State: model.Unknown, ProviderState: record.ProviderState, Reconciling: record.Reconciling,
		Messages: record.Messages, ReadOnly: record.ReadOnly, Nodes: record.Nodes, Failed: settings.Counted(record.FailedNodes), Machine: kubelet.Machine(record.Machine),
	}
	if slices.Contains(model.States, record.State) {
		pool.State = record.State
	}
	pool.Place = model.Place{Location: pool.Location, Cluster: cmp.Or(record.ClusterID, pool.Cluster), Pool: cmp.Or(record.PoolID, pool.Name)}
	pool.Parent = &model.Cluster{Location: pool.Location, ID: pool.Place.Cluster, Name: pool.Cluster, Version: record.ClusterVersion}
	pool.Unfinished = record.Unfinished.on(pool)
	var entries, details []settings.Entry
	for key, value := range record.Settings {
		if ref, ok := pool.Schema.Lookup(key); ok && !ref.Whole() && string(value) != "null" {
			entries = append(entries, settings.Entry{Key: ref.Key, Text: gjson.ParseBytes(pretty.Ugly(value)).String()})
		}
	}
	for key, text := range record.Details {
		details = append(details, settings.Entry{Key: key, Text: text})
	}
	pool.Settings, pool.SavedDetails = settings.NewValues(entries), settings.NewValues(details)
	pool.Saved = &model.Saved{}
	if unlisted := gjson.ParseBytes(record.Unlisted); unlisted.IsObject() {
		// A field that had no key when the snapshot was made may have one now.
		pool.Settings = pool.Settings.Merge(pool.Schema.ReadStated(unlisted.Raw))
		pool.Saved.Unlisted = pool.Schema.SavedUnlisted(unlisted.Raw)
	}
	if complete := pool.Schema.CompleteSaved; complete != nil {
		pool.Settings = complete(pool)
	}
	if record.Size.Known {
		pool.Settings = pool.Settings.Merge([]settings.Entry{{Key: settings.KeySize, Text: record.Size.String()}})
	}
	if strings.TrimSpace(record.Version.Text) != "" {
		pool.Settings = pool.Settings.Merge([]settings.Entry{{Key: settings.KeyVersion, Text: record.Version.Text}})
	}
	return pool, nil
}
