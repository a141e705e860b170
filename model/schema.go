package model

import (
	"fmt"
	"slices"
	"strings"

	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// Schema is what is known of a cloud without asking it: its settings table, and facts about its pools.
type Schema struct {
	*settings.Table
	Provider string // as in addresses
	Title    string
	Kubelet  *kubelet.Platform
	// PoolLabel is the node label whose value is the pool's Place.Pool.
	PoolLabel string
	// KubeletNote explains why kubelet settings cannot be edited, where they cannot.
	KubeletNote string
	// Verbs are the ways in which a rollout can be steered.
	Verbs      []Verb
	ListsNodes bool
	// ActsOnMachines is set where the cloud has calls that repair and remove named machines.
	ActsOnMachines bool
	// VersionSkew is how many minor versions nodes may be behind the control plane.
	VersionSkew int
	// Machines is nil where pools have no machine type.
	Machines *MachineRules
	// LazyMinimum is set where a higher autoscaling minimum adds no node until pods need one.
	// There, a size that is given with the minimum is sent too.
	LazyMinimum bool
	// EvenZones counts the zones that a pool's size must divide by, or gives 0 if they are unknown.
	// It is nil where any size will do.
	EvenZones func(pool *Pool) int
	// FewestUntaintedNodes is how many the vendor says that a cluster must keep, if it says.
	FewestUntaintedNodes int
	// Remedy proposes an edit for a pool that is broken, from the provider's messages and the cluster's other pools.
	// It is nil where no message is understood.
	Remedy func(pool *Pool, siblings []*Pool) Remedy
	// ClusterBound are the keys whose values name things of one cluster, such as its subnets.
	// They are copied to another cluster's pool only when the operator names them.
	ClusterBound []string
	// OwnsSetting, if set, reports whether the provider itself gave a pool a key, such as a label.
	OwnsSetting func(pool *Pool, key string) bool
	// VendorCLI names the vendor's command, where plans give its equivalents.
	VendorCLI string
	// Needs says what an account must have to read the pools.
	Needs string
	// EndOfService is the day the provider switches the service off, as YYYY-MM-DD.
	EndOfService string
	// ScopeNumbers is set where a scope has a number besides its name, and replies may give either.
	ScopeNumbers bool
	// EarlyRows are the rows that the table had while snapshots held nothing else. The list never changes.
	EarlyRows []string
	Listing   ListingForm
	// CompleteSaved, if set, adds to a pool from a snapshot the settings that follow from the rest of it,
	// and that an earlier release did not record.
	CompleteSaved func(pool *Pool) settings.Values
}

// Remedy is an edit that may mend a pool. It is empty when none is known.
type Remedy struct {
	// Advice says in a phrase what to do, such as "take us-central1-a out of zones".
	Advice string
	// Fix holds the values to propose. Where the operator has to choose, it holds the present one.
	Fix map[string]string
}

// ListingForm is what a saved listing of a cloud's pools looks like.
type ListingForm struct {
	// Command is the vendor's command that prints one.
	Command string
	// Pools is the field that holds the pools, and Unreached the one that names the places it lacks, if there is one.
	Pools, Unreached string
}

// IsScopeNumber reports whether a scope is given by its number.
func (s *Schema) IsScopeNumber(scope string) bool {
	return s.ScopeNumbers && scope != "" && strings.Trim(scope, "0123456789") == ""
}

// UnknownKey is the error for a key that the table lacks.
func (s *Schema) UnknownKey(key string) error {
	if s.KubeletNote != "" && strings.HasPrefix(strings.ToLower(key), settings.KubeletPrefix) {
		return fmt.Errorf("%s cannot be set: %s", key, s.KubeletNote)
	}
	return fmt.Errorf("%s has no setting %q%s",
		s.Title, key, words.Suggest(key, s.Keys(), "docs/settings.md lists them all"))
}

// CannotSteer says why the provider does not offer a verb, or "" when it does.
func (s *Schema) CannotSteer(verb Verb) string {
	if slices.Contains(s.Verbs, verb) {
		return ""
	}
	return fmt.Sprintf("%s has no %s for a rollout; it offers %s", s.Title, verb, words.Either(s.Verbs))
}
