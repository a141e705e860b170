package google

import (
	"regexp"

	"pooldeck/model"
	"pooldeck/providers"
	"pooldeck/providers/google/signin"
	"pooldeck/providers/internal/wire"
)

// Cloud describes one of Google's clouds. They all share one Login.
func Cloud(schema *model.Schema, provider func(*Login) providers.Provider) providers.Cloud {
	return providers.Cloud{
		Schema:   schema,
		Vendor:   vendor,
		Provider: func(account providers.Account) providers.Provider { return provider(account.(*Login)) },
	}
}

// locationName fits us-east1 and its zone us-east1-b.
var locationName = regexp.MustCompile(`^[a-z]+-[a-z]+\d+(-[a-z0-9]+)?$`)

var vendor = &providers.Vendor{
	Section: "google",
	Keys: []providers.ConfigKey{
		{Name: "projects", Kind: providers.ListKey, Example: "[acme-platform]"},
		{Name: "allProjects", Kind: providers.SwitchKey, Example: "false"},
		{Name: "regions", Kind: providers.ListKey, Example: "[europe-west4]"},
		{Name: "impersonate", Example: "viewer@acme-platform.iam.gserviceaccount.com"},
	},
	ScopeFlag:       providers.Flag{Name: "project", Usage: "read Google project `P` (repeatable; '*' is all)"},
	IsRegion:        locationName.MatchString,
	Environment:     []string{"CLOUDSDK_", "GOOGLE_", "GCE_METADATA_"},
	SignInCommand:   "gcloud auth login",
	SignIn:          signIn,
	SignInToSandbox: signInToSandbox,
}

func signIn(access providers.Access) providers.Account {
	projects := access.ScopesOr("projects")
	if access.Config.Switches["allProjects"] && len(access.Scopes) == 0 {
		projects = []string{model.EveryScope}
	}
	return newLogin(options{
		SignIn:    signin.Options{InstanceCredentials: access.InstanceCredentials, Impersonate: access.Config.Texts["impersonate"]},
		Projects:  projects,
		Regions:   access.RegionsOr("regions"),
		NoRegions: access.OnlyOthersRegions,
	}, wire.NewClient(access.Log))
}

func signInToSandbox(access providers.Access, sandbox providers.Sandbox) (providers.Account, error) {
	projects := access.Scopes
	if len(projects) == 0 {
		projects = sandbox.Projects
	}
	return newLogin(options{
		Account:   signin.Static(sandbox.Token),
		Endpoint:  sandbox.URL,
		Projects:  projects,
		Regions:   access.Regions,
		NoRegions: access.OnlyOthersRegions,
	}, wire.NewClient(access.Log)), nil
}
