// Package google holds what the three Google providers share: sign-in, REST calls and their errors.
package google

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/providers"
	"pooldeck/providers/google/signin"
	"pooldeck/providers/internal/wire"
)

// API is a Google service, named as gcloud's endpoint overrides name it.
type API string

// The APIs.
const (
	Container       API = "container"
	Compute         API = "compute"
	MultiCloud      API = "gkemulticloud"
	OnPrem          API = "gkeonprem"
	resourceManager API = "cloudresourcemanager"
)

// options say whose pools to read.
type options struct {
	SignIn signin.Options
	// Projects may hold model.EveryScope, for all that the account can see.
	Projects []string
	// Regions narrows the fleet; a zone counts as its region.
	Regions []string
	// NoRegions is set when the operator chose only regions of other vendors.
	NoRegions bool
	// Account and Endpoint, when set, replace all that the environment says.
	Account  *signin.Account
	Endpoint string
}

// Login is the Google account that the providers share. It looks for credentials on first use.
type Login struct {
	options options
	http    *wire.Client

	mu        sync.Mutex
	account   *signin.Account
	overrides map[API]string
	// quotaRefused holds the services that turned down the account's quota project.
	quotaRefused map[API]bool

	searching sync.Mutex
	found     []string
	// projectNames holds the ID and the number of each project that has been looked up.
	projectNames map[string][]string
}

func newLogin(chosen options, client *wire.Client) *Login {
	return &Login{options: chosen, http: client, account: chosen.Account, overrides: map[API]string{}, quotaRefused: map[API]bool{},
		projectNames: map[string][]string{}}
}

// Close drops idle connections.
func (l *Login) Close() { l.http.Close() }

// LookedFor lists where credentials are looked for.
func (*Login) LookedFor() []string { return signin.LookedFor() }

func (l *Login) discover() (*signin.Account, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.account == nil {
		account, err := signin.Discover(l.options.SignIn)
		if err != nil {
			return nil, providers.Errorf(providers.SignedOut, "%v", err)
		}
		l.account = account
	}
	return l.account, nil
}

func (l *Login) signedIn() (*signin.Account, error) {
	account, err := l.discover()
	if err == nil && account == nil {
		err = providers.Errorf(providers.SignedOut, "no Google credentials were found; run `gcloud auth login`")
	}
	return account, err
}

// SignIn says who the account is.
func (l *Login) SignIn() model.SignIn {
	account, err := l.signedIn()
	if err != nil {
		return model.SignIn{}
	}
	return model.SignIn{Identity: account.Identity(), Origin: account.Origin()}
}

// Scopes names the projects to read.
func (l *Login) Scopes(ctx context.Context) ([]string, error) {
	if slices.Contains(l.options.Projects, model.EveryScope) {
		return l.search(ctx)
	}
	if len(l.options.Projects) > 0 {
		return l.options.Projects, nil
	}
	account, err := l.discover()
	if err != nil || account == nil {
		return nil, err
	}
	project, err := account.Project(ctx)
	if err == nil && project == "" {
		err = providers.Errorf(providers.Invalid, "signed in to Google through %s, but no project is chosen; "+
			"pass --project, or --project '*' for all, or run `gcloud config set project PROJECT`", account.Origin())
	}
	if err != nil {
		return nil, err
	}
	return []string{project}, nil
}

func (l *Login) search(ctx context.Context) ([]string, error) {
	l.searching.Lock()
	defer l.searching.Unlock()
	if l.found != nil {
		return l.found, nil
	}
	var projects []string
	err := l.Pages(ctx, Call{API: resourceManager, Path: "/v3/projects:search", Query: url.Values{"pageSize": {"500"}}},
		func(page gjson.Result) error {
			items, err := wire.Items(page.Get("projects"), "projects")
			for _, project := range items {
				if id := wire.Text(project.Get("projectId")); id != "" && cmp.Or(project.Get("state").Str, "ACTIVE") == "ACTIVE" {
					projects = append(projects, id)
				}
			}
			return err
		})
	if err != nil {
		return nil, err
	}
	l.found = projects
	return projects, nil
}

// Wanted reports whether a region or zone is among those to read.
func (l *Login) Wanted(location string) bool {
	if l.options.NoRegions {
		return false
	}
	return len(l.options.Regions) == 0 || slices.ContainsFunc(l.options.Regions, func(region string) bool {
		return model.InRegion(location, region)
	})
}

// base is the URL that an API's paths follow. Compute's holds its version, as in gcloud.
func (l *Login) base(api API, location string) (string, error) {
	l.mu.Lock()
	override, known := l.overrides[api]
	if !known {
		if override = l.options.Endpoint; override == "" {
			override = signin.Property("api_endpoint_overrides", string(api))
		} else if api == Compute {
			override += "/compute/v1"
		}
		l.overrides[api] = override
	}
	l.mu.Unlock()
	switch {
	case override != "":
		endpoint, err := wire.Endpoint(override)
		if err != nil {
			return "", err
		}
		return strings.TrimSuffix(endpoint.String(), "/"), nil
	case api == Compute:
		return "https://compute.googleapis.com/compute/v1", nil
	case api == MultiCloud:
		return "https://" + location + "-gkemulticloud.googleapis.com", wire.Region(location)
	}
	return "https://" + string(api) + ".googleapis.com", nil
}
