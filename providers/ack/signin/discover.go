package signin

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const defaultProfile = "default"

// Options are the operator's choices about signing in.
type Options struct {
	// Profiles names the profiles to use. When it is empty, the first of the
	// places in LookedFor that holds credentials is used.
	Profiles []string
	// InstanceCredentials adds the ECS instance's role as the last place to look.
	InstanceCredentials bool
}

// LookedFor lists the places that Discover tries, in order.
func LookedFor() []string {
	return []string{
		"ALIBABA_CLOUD_ACCESS_KEY_ID",
		"ALIBABA_CLOUD_OIDC_TOKEN_FILE",
		"the aliyun CLI's profiles in ~/.aliyun/config.json",
		"~/.alibabacloud/credentials",
	}
}

// Discover reads the environment and files; it uses no network and runs no
// command. It returns no accounts when nothing is configured. A profile that
// exists but cannot work gives an account whose Keys says why.
func Discover(options Options) ([]*Account, error) {
	if len(options.Profiles) == 0 {
		account, err := options.usualAccount()
		if account == nil {
			return nil, err
		}
		return []*Account{account}, nil
	}

	var accounts []*Account
	for i, name := range options.Profiles {
		if slices.Contains(options.Profiles[:i], name) {
			continue
		}
		account, err := options.requiredAccount(name)
		if err != nil {
			return nil, err
		}
		accounts = append(accounts, account)
	}
	return accounts, nil
}

// usualAccount stands in for the library's default chain, which probes instance
// metadata and passes over a broken profile in silence.
func (o Options) usualAccount() (*Account, error) {
	if found := environmentLogin(); found != nil {
		return fixedAccount(found), nil
	}
	if name := cliVariable("PROFILE"); name != "" {
		return o.requiredAccount(name)
	}
	cli, err := readCLIFile()
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, repairCLIFile)
	}
	// The CLI writes an empty default profile before it has been given any keys.
	if len(cli.Profiles) == 0 || (len(cli.Profiles) == 1 && cli.Profiles[0].blank()) {
		return o.accountOutsideCLI(defaultProfile)
	}
	return o.requiredAccount(cmp.Or(cli.Current, defaultProfile))
}

func (o Options) requiredAccount(name string) (*Account, error) {
	if found := environmentLogin(); found != nil && name == defaultProfile {
		return fixedAccount(found), nil
	}
	cli, err := readCLIFile()
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, repairCLIFile)
	}
	if found := cli.login(name); found != nil {
		return newAccount(found, reloader(readCLIFile, name)), nil
	}
	account, err := o.accountOutsideCLI(name)
	if account == nil && err == nil {
		err = missingProfile(name)
	}
	return account, err
}

func (o Options) accountOutsideCLI(name string) (*Account, error) {
	shared, err := readINIFile()
	if err != nil {
		return nil, fmt.Errorf("%w; repair or remove it", err)
	}
	if found := shared.login(name); found != nil {
		return newAccount(found, reloader(readINIFile, name)), nil
	}
	if name == defaultProfile && o.InstanceCredentials {
		return fixedAccount(instanceLogin()), nil
	}
	return nil, nil
}

func reloader[File interface{ login(string) *login }](read func() (File, error), name string) func() (*login, error) {
	return func() (*login, error) {
		file, err := read()
		if err != nil {
			return nil, err
		}
		if found := file.login(name); found != nil {
			return found, nil
		}
		return nil, errors.New("the profile is no longer there")
	}
}

// Profiles names every profile on this machine. A file that cannot be read holds none that could be used.
func Profiles() []string {
	cli, _ := readCLIFile()
	shared, _ := readINIFile()
	names := append(cli.names(), shared.names()...)
	if environmentLogin() != nil {
		names = append(names, defaultProfile)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func missingProfile(name string) error {
	names := Profiles()
	if len(names) == 0 {
		return fmt.Errorf("no Alibaba Cloud profile %q, nor any other; run `aliyun configure --profile %s`", name, name)
	}
	return fmt.Errorf("no Alibaba Cloud profile %q; choose with --profile from: %s", name, strings.Join(names, ", "))
}
