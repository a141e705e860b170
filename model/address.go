// Package model holds pooldeck's plain values: pools, clusters, fleets and operations.
// It does no I/O.
package model

import (
	"slices"
	"strings"
)

// Unnamed stands for a part of an address that a saved file does not give.
const Unnamed = "-"

const addressParts = 5

// Address is how people name a pool. It is not the pool's identity: see Key.
type Address struct {
	Provider, Scope, Location, Cluster, Name string
}

// Key identifies one pool for its whole life. It is built from the provider's IDs and is opaque.
type Key string

// EveryScope is the scope of a provider whose accounts or projects could not even be named.
const EveryScope = "*"

// SourceID names one account or project on one provider.
type SourceID struct {
	Provider, Scope string
}

// Place locates a pool, or a cluster when Pool is empty, by the IDs that the API uses in paths.
type Place struct {
	Location, Cluster, Pool string
}

func (id SourceID) String() string { return id.Provider + "/" + id.Scope }

// Source is the account or project that the address lies in.
func (a Address) Source() SourceID { return SourceID{a.Provider, a.Scope} }

func (a Address) String() string {
	return a.Provider + "/" + a.Scope + "/" + a.Location + "/" + a.Cluster + "/" + a.Name
}

// Short is the suffix that people use in speech.
func (a Address) Short() string { return a.Cluster + "/" + a.Name }

// ParseAddress reads a full address. It reports false for a suffix.
func ParseAddress(text string) (Address, bool) {
	parts := strings.SplitN(text, "/", addressParts)
	if len(parts) < addressParts || slices.Contains(parts, "") {
		return Address{}, false
	}
	return Address{parts[0], parts[1], parts[2], parts[3], parts[4]}, true
}

// MatchesAddress reports whether text is the pool's address or a suffix of it. IDs may stand for names.
func (p *Pool) MatchesAddress(text string) bool {
	prefix := "/" + p.Provider + "/" + p.Scope + "/" + p.Location + "/"
	for _, cluster := range []string{p.Cluster, p.Place.Cluster} {
		for _, name := range []string{p.Name, p.Place.Pool} {
			if name != "" && strings.HasSuffix(prefix+cluster+"/"+name, "/"+text) {
				return true
			}
		}
	}
	return false
}

// ByID is the address with IDs in place of names, which tells same-named pools apart.
func (p *Pool) ByID() string { return p.AddressByID().String() }

// AddressByID is ByID in its parts.
func (p *Pool) AddressByID() Address {
	return Address{p.Provider, p.Scope, p.Location, p.Place.Cluster, p.Place.Pool}
}

// InRegion reports whether a location is a region or one of its zones.
func InRegion(location, region string) bool {
	zone, ok := strings.CutPrefix(location, region+"-")
	return location == region || ok && len(zone) == 1 && zone[0] >= 'a'
}

// SameCluster reports whether two pools are in one cluster.
func (p *Pool) SameCluster(other *Pool) bool {
	return p.Source() == other.Source() && p.Location == other.Location && p.Place.Cluster == other.Place.Cluster
}
