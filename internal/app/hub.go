package app

import (
	"fmt"
	"os"
	"slices"

	"pooldeck/internal/config"
	"pooldeck/internal/sandbox"
	"pooldeck/model"
	"pooldeck/providers"
)

// signIn prepares one vendor's account.
type signIn func(*providers.Vendor, providers.Access) (providers.Account, error)

func signInForReal(vendor *providers.Vendor, access providers.Access) (providers.Account, error) {
	return vendor.SignIn(access), nil
}

// openHub connects the clouds to the operator's accounts, to a sandbox, or to saved files.
func (a *App) openHub() (*providers.Hub, error) {
	clouds, how := a.Clouds, signInForReal
	if a.options.Demo || os.Getenv(sandbox.Marker) != "" {
		clouds = clouds.withSandbox()
	}
	names, err := a.chosenProviders(clouds)
	if err != nil {
		return nil, err
	}
	if a.options.Demo {
		how, err = a.startSandbox()
		if err != nil {
			return nil, err
		}
	}
	err = a.connect(clouds, how)
	if err != nil {
		return nil, err
	}
	if len(a.options.From) > 0 {
		return a.openSaved(names)
	}
	hub := providers.NewHub(a.providers, names)
	hub.WasCancelled = func(operation model.Operation) bool { return a.Journal.CancelOf(operation) != nil }
	for _, vendor := range clouds.Vendors() {
		hub.SignInCommands = append(hub.SignInCommands, vendor.SignInCommand)
	}
	return hub, a.checkRegions()
}

// sources are the configuration's, which do not apply to a made-up or saved fleet.
func (a *App) sources() config.Sources {
	if a.options.Demo || len(a.options.From) > 0 {
		return config.Sources{}
	}
	return a.Config.Sources
}

// chosenProviders is empty when the operator chose none, and so all.
func (a *App) chosenProviders(available Clouds) ([]string, error) {
	names := a.options.Providers
	if len(names) == 0 {
		names = a.sources().Providers
	}
	for _, name := range names {
		_, err := a.Clouds.Find(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(available.Names(), name) {
			return nil, fmt.Errorf("%s has no sandbox, so it cannot be read here; leave it out", name)
		}
	}
	return names, nil
}

func (a *App) checkRegions() error {
	for _, region := range a.options.Regions {
		hasRegion := func(vendor *providers.Vendor) bool { return vendor.IsRegion(region) }
		if !slices.ContainsFunc(a.Clouds.Vendors(), hasRegion) {
			return fmt.Errorf("%q is not a region of any cloud; `pooldeck list -o wide` shows how they are written", region)
		}
	}
	return nil
}

// connect makes each cloud's provider, with one account for each vendor.
func (a *App) connect(clouds Clouds, how signIn) error {
	accounts := map[*providers.Vendor]providers.Account{}
	for _, vendor := range clouds.Vendors() {
		account, err := how(vendor, a.accessTo(vendor))
		if err != nil {
			return err
		}
		accounts[vendor] = account
		a.cleanups = append(a.cleanups, account.Close)
	}
	for _, cloud := range clouds {
		a.providers = append(a.providers, cloud.Provider(accounts[cloud.Vendor]))
	}
	return nil
}

func (a *App) accessTo(vendor *providers.Vendor) providers.Access {
	sources := a.sources()
	access := providers.Access{
		Config:              sources.Sections[vendor.Section],
		Scopes:              a.options.Scopes[vendor],
		InstanceCredentials: a.options.InstanceCredentials || sources.InstanceCredentials,
		Log:                 a.Log,
	}
	for _, region := range a.options.Regions {
		if vendor.IsRegion(region) {
			access.Regions = append(access.Regions, region)
		}
	}
	access.OnlyOthersRegions = len(a.options.Regions) > 0 && len(access.Regions) == 0
	return access
}

// startSandbox serves the demo's fleet in this process. The real providers are then pointed at it.
func (a *App) startSandbox() (signIn, error) {
	server, err := sandbox.Start(sandbox.Options{})
	if err != nil {
		return nil, err
	}
	a.cleanups = append(a.cleanups, server.Close)
	return func(vendor *providers.Vendor, access providers.Access) (providers.Account, error) {
		return vendor.SignInToSandbox(access, SandboxAccess(server))
	}, nil
}

// SandboxAccess is what a vendor needs to reach a running sandbox.
func SandboxAccess(server *sandbox.Server) providers.Sandbox {
	return providers.Sandbox{
		URL:       server.URL(),
		Token:     sandbox.AccessToken,
		KeyID:     sandbox.AccessKeyID,
		KeySecret: sandbox.AccessKeySecret,
		Projects:  server.Projects(),
	}
}
