// Package ack reads and changes the node pools of Alibaba Cloud Container Service for Kubernetes.
package ack

import (
	"context"
	"slices"
	"sync"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/providers"
	"pooldeck/providers/ack/signin"
	"pooldeck/providers/internal/wire"
)

// Name is the provider in addresses.
const Name = "ack"

// options say whose pools to read, and where.
type options struct {
	SignIn signin.Options
	// ConfiguredProfiles are the configuration's. They are in use even while a flag selects others.
	ConfiguredProfiles []string
	Regions            []string
	// NoRegions is set when the operator chose only regions of other vendors.
	NoRegions bool
	// Endpoint and ECSEndpoint replace the public hosts. "{region}" in them is filled in.
	Endpoint, ECSEndpoint string
	// Account, when set, is the only one, and the environment is not read.
	Account *signin.Account
}

// Provider is ACK.
type Provider struct {
	options options
	http    *wire.Client
	limits  *rateLimits

	mu       sync.Mutex
	accounts []*signin.Account

	// reached remembers which profiles see which clusters, so that a batch asks once.
	reaching sync.Mutex
	reached  map[profileCluster]bool
}

func newProvider(chosen options, client *wire.Client) *Provider {
	provider := &Provider{options: chosen, http: client, limits: newRateLimits(), reached: map[profileCluster]bool{}}
	if chosen.Account != nil {
		provider.accounts = []*signin.Account{chosen.Account}
	}
	return provider
}

// Close drops idle connections.
func (p *Provider) Close() { p.http.Close() }

// Schema is ACK's settings table.
func (*Provider) Schema() *model.Schema { return schema }

// LookedFor lists where credentials are looked for.
func (*Provider) LookedFor() []string { return signin.LookedFor() }

func (p *Provider) discover() ([]*signin.Account, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var err error
	if p.accounts == nil {
		p.accounts, err = signin.Discover(p.options.SignIn)
	}
	return p.accounts, err
}

// Scopes names the profiles to read.
func (p *Provider) Scopes(context.Context) ([]string, error) {
	accounts, err := p.discover()
	var profiles []string
	for _, account := range accounts {
		profiles = append(profiles, account.Profile())
	}
	return profiles, err
}

// Source opens a profile, whether or not it is one of those being listed.
func (p *Provider) Source(_ context.Context, profile string) (providers.Source, error) {
	return p.open(profile)
}

func (p *Provider) open(profile string) (*source, error) {
	accounts, err := p.discover()
	named := func(account *signin.Account) bool { return account.Profile() == profile }
	if !slices.ContainsFunc(accounts, named) && p.options.Account == nil {
		only := p.options.SignIn
		only.Profiles = []string{profile}
		accounts, err = signin.Discover(only)
	}
	i := slices.IndexFunc(accounts, named)
	switch {
	case err != nil:
		return nil, providers.Errorf(providers.Invalid, "%v", err)
	case i < 0:
		return nil, providers.Errorf(providers.Invalid, "there is no Alibaba profile %q", profile)
	}
	return &source{
		options:  p.options,
		http:     p.http,
		limits:   p.limits,
		account:  accounts[i],
		clusters: map[string]*model.Cluster{},
		tasks:    map[string]*task{},
	}, nil
}

// noteAccount says who signs a write, where the aliyun CLI would sign as someone else.
func (p *Provider) noteAccount(draft *plan.Draft) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, account := range p.accounts {
		if len(draft.Steps) > 0 && account.Profile() == draft.Pool.Scope && account.OutranksProfile() {
			draft.Add(diagnostic.Note, "", "this is sent as %s, from %s", account.Identity(), account.Origin())
		}
	}
}
