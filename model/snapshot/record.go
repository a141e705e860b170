// Package snapshot is the form in which pooldeck prints pools and reads them back.
// docs/fleet.md describes it; files in it must open in every later release.
package snapshot

import (
	"encoding/json"
	"strings"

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
	all.CPUMillis = figure(allocation.CPU)
	all.MemoryBytes = figure(allocation.Memory)
	all.StorageBytes = figure(allocation.Storage)
	all.Pods = figure(allocation.Pods)
	if all == (Allocatable{}) {
		return nil
	}
	return &all
}

// Of is a pool's record.
func Of(pool *model.Pool) Record {
	record := Record{
		FormatVersion: FormatVersion, ID: pool.String(), Key: pool.Key,
		Provider: pool.Provider, Scope: pool.Scope, Location: pool.Location, Cluster: pool.Cluster, Name: pool.Name,
		State: pool.State, ProviderState: pool.ProviderState, Reconciling: pool.Reconciling,
		Size: pool.Size(), Nodes: pool.Ready(), FailedNodes: pool.Failed.N,
		Version: pool.Settings.Get(settings.KeyVersion), ClusterVersion: pool.Parent.Version,
		Messages: append([]string{}, pool.Messages...), ReadOnly: pool.ReadOnly,
		Settings: Settings(pool.Schema, pool.Settings), Details: map[string]string{},
		Machine: machine(pool.Machine), Allocatable: AllocatableOf(pool.Allocation()),
	}
	delete(record.Settings, settings.KeyName) // the record has a field for it, and a copy of the pool gets its own
	record.Unlisted = json.RawMessage(pool.UnlistedJSON())
	record.Unfinished = unfinishedOf(pool.Unfinished)
	if pool.Place.Pool != pool.Name {
		record.ClusterID = pool.Place.Cluster
		record.PoolID = pool.Place.Pool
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

// kindOf needs the canonical spelling of a key, and so is several times quicker than Schema.Row.
func kindOf(schema *model.Schema, key string) settings.Kind {
	for i := range schema.Settings {
		row := &schema.Settings[i]
		if row.Access != settings.Detail && strings.HasPrefix(key, row.Key) && row.Owns(key) {
			return row.Kind
		}
	}
	return settings.Text
}
