package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pooldeck/internal/app"
	"pooldeck/providers"
)

// addGlobalFlags adds those that every command takes.
func (in *invocation) addGlobalFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	in.globalFlags = flags
	options := &in.globals
	flags.BoolVar(&options.Demo, "demo", false, "use a made-up fleet; touches no credentials, network or journal")
	flags.StringArrayVar(&options.From, "from", nil,
		"open saved JSON or YAML from `FILE`, read-only (repeatable; - is standard input)")
	flags.BoolVar(&options.ReadOnly, "read-only", false, "refuse every write")
	flags.StringVar(&options.ConfigFile, "config", "", "read the configuration from `FILE`")
	flags.StringVar(&options.Kubeconfig, "kubeconfig", "", "look for clusters in `FILE`, not in KUBECONFIG or ~/.kube/config")
	flags.BoolVar(&options.NoKubernetes, "no-kubernetes", false, "connect to no Kubernetes API, and leave pods unchecked")
	flags.StringSliceVar(&options.Regions, "region", nil, "read only region `R` (repeatable)")
	flags.BoolVar(&options.InstanceCredentials, "instance-credentials", false,
		"sign in as this cloud machine's own role or service account")
	flags.BoolVar(&options.Debug, "debug", false,
		"log each request and dashboard message, without secrets, to pooldeck.log in the state folder")

	names := in.clouds.Names()
	flags.StringSliceVar(&options.Providers, "provider", nil,
		"read only this `LIST` of providers: "+strings.Join(names, ", "))
	_ = root.RegisterFlagCompletionFunc("provider", cobra.FixedCompletions(names, noFiles))

	in.scopes = map[*providers.Vendor]*[]string{}
	for _, vendor := range in.clouds.Vendors() {
		in.scopes[vendor] = flags.StringSlice(vendor.ScopeFlag.Name, nil, vendor.ScopeFlag.Usage)
	}
}

// sourceFlags are the flags that choose which sources are read.
func (in *invocation) sourceFlags() []string {
	flags := []string{"--provider"}
	for _, vendor := range in.clouds.Vendors() {
		flags = append(flags, "--"+vendor.ScopeFlag.Name)
	}
	return flags
}

// newApp wires pooldeck as the flags ask.
func (in *invocation) newApp() (*app.App, error) {
	options := in.globals
	options.Stdin = in.streams.In
	options.Args = in.globalArgs()
	options.Notify = func(message string) { in.err.Linef("pooldeck: %s", message) }
	options.Scopes = map[*providers.Vendor][]string{}
	for vendor, scopes := range in.scopes {
		options.Scopes[vendor] = *scopes
	}
	for _, list := range append(slices.Collect(maps.Values(options.Scopes)), options.Providers, options.Regions) {
		err := trimList(list)
		if err != nil {
			return nil, err
		}
	}
	a, err := app.New(in.clouds, options)
	if err != nil {
		return nil, err
	}
	in.cleanups = append(in.cleanups, a.Close)
	return a, nil
}

// globalArgs are the global flags that were given.
func (in *invocation) globalArgs() []string {
	var args []string
	in.globalFlags.VisitAll(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			values = list.GetSlice()
		}
		for _, value := range values {
			if flag.Changed {
				args = append(args, "--"+flag.Name+"="+value)
			}
		}
	})
	return args
}

// trimList lets a list be typed with a space after each comma.
func trimList(list []string) error {
	for i, item := range list {
		list[i] = strings.TrimSpace(item)
		if list[i] == "" || strings.ContainsAny(list[i], "|;，") {
			return fmt.Errorf("%q is not a list of names; write it like a,b", strings.Join(list, ","))
		}
	}
	return nil
}

// open is newApp for a command, which first reports any write that a dead process left unfinished.
func (in *invocation) open(ctx context.Context) (*app.App, error) {
	a, err := in.newApp()
	if err != nil {
		return nil, err
	}
	for _, notice := range a.Recover(ctx) {
		in.err.Lines("pooldeck: " + notice)
	}
	return a, nil
}
