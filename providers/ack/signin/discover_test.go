package signin

import (
	"path/filepath"
	"testing"
)

const defaultINI = "\ufeff[default]\r\ntype = access_key # a comment\r\n" +
	"access_key_id = LTAI-hunter2-ini\r\naccess_key_secret = secret-hunter2-ini\r\n"

func TestNothingConfigured(t *testing.T) {
	m := newMachine(t)
	for _, content := range []string{"", `{}`, `{"current": "default", "profiles": [{"name": "default", "mode": ""}]}`} {
		if content != "" {
			m.Write(cliPath, content)
		}
		if accounts, err := Discover(Options{}); len(accounts) != 0 || err != nil {
			t.Errorf("with %q, Discover = %v, %v", content, accounts, err)
		}
	}
}

func TestEachSourceOutranksThoseAfterIt(t *testing.T) {
	m := newMachine(t)
	serveInstance(m)
	serveSTS(m)
	for _, step := range []struct {
		add     func()
		profile string
		keys    Keys
	}{
		{func() {}, "default", temporary("bastion")},
		{func() { m.Write(iniPath, defaultINI) }, "default", permanent("ini")},
		{func() { writeProfiles(m, keysEntry("lab"), keysEntry("work")) }, "work", permanent("work")},
		{func() { t.Setenv("ALIBABA_CLOUD_PROFILE", "lab") }, "lab", permanent("lab")},
		{func() {
			t.Setenv("ALIBABA_CLOUD_ROLE_ARN", "ci")
			t.Setenv("ALIBABA_CLOUD_OIDC_PROVIDER_ARN", "provider")
			t.Setenv("ALIBABA_CLOUD_OIDC_TOKEN_FILE", m.Write("oidc", "hunter2-pod"))
		}, "default", temporary("ci-by-pod")},
		{func() { setKeys(t, permanent("env")) }, "default", permanent("env")},
		{func() { setKeys(t, temporary("env")) }, "default", temporary("env")},
	} {
		step.add()
		requests := m.Requests()
		account := discover(t, Options{InstanceCredentials: true})
		if m.Requests() != requests {
			t.Errorf("discovering %s made a request", account.Origin())
		}
		if account.Profile() != step.profile {
			t.Errorf("%s is profile %q, want %q", account.Origin(), account.Profile(), step.profile)
		}
		wantKeys(t, account, step.keys)
	}
}

func TestSeveralProfilesStandAlone(t *testing.T) {
	m := newMachine(t)
	setKeys(t, permanent("env"))
	writeProfiles(m, keysEntry("default"), keysEntry("work"),
		entry("old", "RsaKeyPair", `"private_key": "hunter2"`),
		entry("half", modeKeys, `"access_key_id": "LTAI-hunter2-half"`))
	accounts, err := Discover(Options{Profiles: []string{"old", "work", "default", "work", "half"}})
	if len(accounts) != 4 || err != nil {
		t.Fatalf("Discover = %v, %v", accounts, err)
	}
	wantFailure(t, keysError(t, accounts[0]), "RsaKeyPair", "aliyun configure --profile old")
	wantKeys(t, accounts[1], permanent("work"))
	wantKeys(t, accounts[2], permanent("env"))
	wantFailure(t, keysError(t, accounts[3]), "secret is missing")
}

func TestAMissingProfileListsTheOthers(t *testing.T) {
	m := newMachine(t)
	_, err := Discover(Options{Profiles: []string{"prod"}, InstanceCredentials: true})
	wantFailure(t, err, "aliyun configure --profile prod")

	writeProfiles(m, keysEntry("test"), keysEntry("lab"))
	m.Write(iniPath, defaultINI)
	_, err = Discover(Options{Profiles: []string{"lab", "prod"}})
	wantFailure(t, err, `"prod"`, "default, lab, test")
	_, err = Discover(Options{})
	wantFailure(t, err, `"work"`, "default, lab, test")
}

func TestHalfAKeyInTheEnvironmentDoesNotFallThrough(t *testing.T) {
	writeProfiles(newMachine(t), keysEntry("work"))
	setKeys(t, Keys{ID: "LTAI-hunter2"})
	wantFailure(t, keysError(t, discover(t, Options{})), "ALIBABA_CLOUD_ACCESS_KEY_SECRET")
}

func TestVariablesMoveAndDisableTheFiles(t *testing.T) {
	m := newMachine(t)
	t.Setenv("ALIBABA_CLOUD_CONFIG_FILE", m.Write("cli.json", "\ufeff{\"profiles\": [\r\n"+keysEntry("default")+"]}\r\n"))
	t.Setenv("ALIBABA_CLOUD_CREDENTIALS_FILE", m.Write("shared.ini", defaultINI))
	wantKeys(t, discover(t, Options{}), permanent("default"))
	t.Setenv("ALIBABA_CLOUD_CLI_PROFILE_DISABLED", "true")
	wantKeys(t, discover(t, Options{}), permanent("ini"))
}

func TestBrokenFilesAreNamedAndNeverQuoted(t *testing.T) {
	for name, c := range map[string]struct{ file, content, fault string }{
		"cut short":  {cliPath, "{\"profiles\": [\n{\"access_key_secret\": \"hunter2", "line 2"},
		"wrong kind": {cliPath, `{"profiles": [{"expired_seconds": "hunter2"}]}`, "expired_seconds"},
		"stray line": {iniPath, "[default]\nhunter2\n", "INI"},
	} {
		t.Run(name, func(t *testing.T) {
			path := newMachine(t).Write(c.file, c.content)
			_, err := Discover(Options{})
			wantFailure(t, err, path, c.fault, "repair")
		})
	}
}

func TestINITypes(t *testing.T) {
	m := newMachine(t)
	serveSTS(m)
	serveInstance(m)
	m.Write("oidc", "hunter2-pod")
	m.Write(iniPath, `
[role]
type = ram_role_arn
access_key_id = LTAI-hunter2-ini
access_key_secret = secret-hunter2-ini
role_arn = admin
[token]
type = sts
access_key_id = STS.hunter2-ini
access_key_secret = secret-hunter2-ini
security_token = token-hunter2-ini
[instance]
type = ecs_ram_role
role_name = bastion
[odd]
type = hunter2
[oidc]
type = oidc_role_arn
role_arn = ci
oidc_provider_arn = provider
oidc_token_file_path = `+filepath.Join(m.Home, "oidc"))
	for name, keys := range map[string]string{"role": "admin-by-ini", "token": "ini", "instance": "bastion", "oidc": "ci-by-pod"} {
		wantKeys(t, discover(t, Options{Profiles: []string{name}}), temporary(keys))
	}
	wantFailure(t, keysError(t, discover(t, Options{Profiles: []string{"odd"}})), "type must be", "update [odd]")
}

func TestSwitchingTheCurrentProfileDoesNotSwitchTheAccount(t *testing.T) {
	m := newMachine(t)
	writeProfiles(m, keysEntry("work"), keysEntry("lab"))
	account := discover(t, Options{})
	m.Write(cliPath, `{"current": "lab", "profiles": [`+keysEntry("lab")+`,`+keysEntry("work")+`]}`)
	wantKeys(t, account, permanent("work"))

	writeProfiles(m, keysEntry("lab"))
	account.Invalidate()
	wantFailure(t, keysError(t, account), "no longer there")
}

func TestStaticIgnoresTheMachine(t *testing.T) {
	newMachine(t).Write(cliPath, "broken")
	setKeys(t, temporary("env"))
	keys := permanent("demo")
	wantKeys(t, Static(keys.ID, keys.Secret), keys)
}
