package ack

import (
	"cmp"
	"errors"
	"os"
	"regexp"

	"pooldeck/providers"
	"pooldeck/providers/ack/signin"
	"pooldeck/providers/internal/wire"
)

// Cloud describes ACK.
var Cloud = providers.Cloud{
	Schema: schema,
	Vendor: alibaba,
	// ACK is Alibaba's only cloud here, so its provider holds the account.
	Provider: func(account providers.Account) providers.Provider { return account.(*Provider) },
}

// regionName fits cn-hangzhou and us-east-1, and not us-east1.
var regionName = regexp.MustCompile(`^[a-z]+-[a-z]+(-[-a-z0-9]+)?$`)

var alibaba = &providers.Vendor{
	Section: "alibaba",
	Keys: []providers.ConfigKey{
		{Name: "profiles", Kind: providers.ListKey, Example: "[default]"},
		{Name: "regions", Kind: providers.ListKey, Example: "[cn-hangzhou]"},
		{Name: "endpoint", Example: "cs-vpc.{region}.aliyuncs.com"},
		{Name: "ecsEndpoint", Example: "ecs-vpc.{region}.aliyuncs.com"},
	},
	ScopeFlag:       providers.Flag{Name: "profile", Usage: "read Alibaba profile `P` (repeatable)"},
	IsRegion:        regionName.MatchString,
	Environment:     []string{"ALIBABA_CLOUD_", "ALIBABACLOUD_", "ALICLOUD_"},
	SignInCommand:   "aliyun configure",
	SignIn:          signIn,
	SignInToSandbox: signInToSandbox,
}

func signIn(access providers.Access) providers.Account {
	override := os.Getenv("POOLDECK_ACK_ENDPOINT")
	return newProvider(options{
		SignIn: signin.Options{
			Profiles:            access.ScopesOr("profiles"),
			InstanceCredentials: access.InstanceCredentials,
		},
		ConfiguredProfiles: access.Config.Lists["profiles"],
		Regions:            access.RegionsOr("regions"),
		NoRegions:          access.OnlyOthersRegions,
		Endpoint:           cmp.Or(override, access.Config.Texts["endpoint"]),
		ECSEndpoint:        cmp.Or(override, access.Config.Texts["ecsEndpoint"]),
	}, wire.NewClient(access.Log))
}

func signInToSandbox(access providers.Access, sandbox providers.Sandbox) (providers.Account, error) {
	if len(access.Scopes) > 0 {
		return nil, errors.New("--demo has one made-up account; leave out --profile")
	}
	return newProvider(options{
		Account:     signin.Static(sandbox.KeyID, sandbox.KeySecret),
		Regions:     access.Regions,
		NoRegions:   access.OnlyOthersRegions,
		Endpoint:    sandbox.URL,
		ECSEndpoint: sandbox.URL,
	}, wire.NewClient(access.Log)), nil
}
