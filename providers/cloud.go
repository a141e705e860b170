package providers

import (
	"context"
	"log/slog"

	"pooldeck/model"
)

// Cloud describes one node pool API. It is all that the rest of pooldeck knows of it.
type Cloud struct {
	// Schema has its name, settings table, kubelet platform, version skew and vendor CLI.
	Schema *model.Schema
	Vendor *Vendor
	// Provider makes the provider from an account of that vendor. It does no I/O.
	Provider func(Account) Provider
}

// Vendor describes how accounts are chosen and signed in to. Several clouds may share one.
type Vendor struct {
	// Section is its key under `sources` in the configuration, and Keys are those inside.
	Section string
	Keys    []ConfigKey
	// ScopeFlag is the flag that chooses its accounts or projects.
	ScopeFlag Flag
	// IsRegion tells its regions from other vendors', since one --region flag serves all.
	IsRegion func(name string) bool
	// Environment holds the prefixes of the variables that could lead to a real account.
	Environment []string
	// SignInCommand is what to run when nobody is signed in.
	SignInCommand string

	// SignIn prepares the operator's account. It does no I/O.
	SignIn func(Access) Account
	// SignInToSandbox prepares an account that reaches nothing but a sandbox.
	// A vendor without it takes no part in --demo or `pooldeck sandbox`.
	SignInToSandbox func(Access, Sandbox) (Account, error)
}

// Account is a vendor's credentials and connections.
type Account interface {
	// Scopes names the accounts or projects to read. It is empty when nobody is signed in.
	Scopes(ctx context.Context) ([]string, error)
	// LookedFor lists where Scopes looks for credentials.
	LookedFor() []string
	// Close drops idle connections.
	Close()
}

// Flag is a repeatable command-line flag.
type Flag struct {
	Name, Usage string
}

// KeyKind is the type of a configuration key's value.
type KeyKind int

// The kinds of key.
const (
	TextKey KeyKind = iota
	ListKey
	SwitchKey
)

// ConfigKey is one key of a vendor's section.
type ConfigKey struct {
	Name string
	Kind KeyKind
	// Example is its value in the example configuration.
	Example string
}

// Section holds the values of a vendor's keys.
type Section struct {
	Texts    map[string]string
	Lists    map[string][]string
	Switches map[string]bool
}

// Access is what the operator has chosen for one vendor.
type Access struct {
	Config Section
	// Scopes and Regions come from flags, and replace the configuration's lists.
	Scopes, Regions []string
	// OnlyOthersRegions is set when --region named regions, and none of them is this vendor's.
	OnlyOthersRegions   bool
	InstanceCredentials bool
	Log                 *slog.Logger
}

// ScopesOr is the flag's scopes, or else the list under a key of the configuration.
func (a Access) ScopesOr(key string) []string { return firstList(a.Scopes, a.Config.Lists[key]) }

// RegionsOr is the flag's regions, or else the list under a key of the configuration.
func (a Access) RegionsOr(key string) []string { return firstList(a.Regions, a.Config.Lists[key]) }

func firstList(first, second []string) []string {
	if len(first) > 0 {
		return first
	}
	return second
}

// Sandbox is a stand-in for the vendors' APIs on loopback, with the fake credentials that it takes.
type Sandbox struct {
	URL                     string
	Token, KeyID, KeySecret string
	Projects                []string
}
