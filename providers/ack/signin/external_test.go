package signin

import (
	"slices"
	"testing"
)

var externalEntry = entry("work", modeExternal, `"process_command": "vault 'two words' --password hunter2"`)

func TestAnExternalCommandGivesKeysAndCanSignForARole(t *testing.T) {
	m := newMachine(t)
	serveSTS(m)
	m.Install("vault", `echo "$1" >>"$HOME/calls"; echo '{"mode": "StsToken", `+fields(temporary("vault"))+`}'`)
	writeProfiles(m, externalEntry, chainEntry("admin", "work"))
	before := m.Read(cliPath)

	account := discover(t, Options{})
	wantKeys(t, account, temporary("vault"))
	wantKeys(t, account, temporary("vault"))
	if calls := m.Read("calls"); calls != "two words\n" {
		t.Errorf("calls = %q", calls)
	}

	chained := discover(t, Options{Profiles: []string{"admin"}})
	wantKeys(t, chained, temporary("admin-by-vault"))
	if secret := temporary("vault").Secret; chained.Scrub(secret) == secret {
		t.Error("the source's secret is not scrubbed")
	}
	if m.Read(cliPath) != before {
		t.Error("the command's keys were written to the CLI's file")
	}
}

func TestAnExternalCommandIsNeverQuoted(t *testing.T) {
	m := newMachine(t)
	writeProfiles(m, externalEntry)
	wantFailure(t, keysError(t, discover(t, Options{})), "`vault` is not on the PATH")
	for script, fault := range map[string]string{
		`echo "Code for hunter2:" >&2; read code`: "`vault` failed",
		`echo hunter2`: "did not print keys as JSON",
		`echo '{"access_key_secret": "hunter2"}'`: "is missing",
	} {
		m.Install("vault", script)
		wantFailure(t, keysError(t, discover(t, Options{})), fault, "in a terminal")
	}
}

func TestSplitCommand(t *testing.T) {
	for command, want := range map[string][]string{
		`  get  a	b `:          {"get", "a", "b"},
		`"/my tools/get" '' x`: {"/my tools/get", "", "x"},
		`get a\ b 'c\d' $HOME`: {"get", "a b", `c\d`, "$HOME"},
		`get "a\"b\c"'"d'`:     {"get", `a"b\c"d`},
		"get \\\n a":           {"get", "a"},
		``:                     nil,
		`get "open`:            nil,
		`get a\`:               nil,
		`KEY=hunter2 get`:      nil,
	} {
		if got, err := splitCommand(command); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("splitCommand(%q) = %q, %v; want %q", command, got, err, want)
		}
	}
}
