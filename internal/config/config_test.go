package config_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pooldeck/internal/config"
	"pooldeck/keymap"
	"pooldeck/model/modeltest"
	"pooldeck/model/policy"
	"pooldeck/providers"
	"pooldeck/providers/poll"
)

var vendors = []*providers.Vendor{{Section: "acme", Keys: []providers.ConfigKey{
	{Name: "teams", Kind: providers.ListKey, Example: "[shop]"},
	{Name: "endpoint", Kind: providers.TextKey, Example: "https://example.test"},
	{Name: "private", Kind: providers.SwitchKey, Example: "false"},
}}}

func parse(t *testing.T, text string) *config.Config {
	t.Helper()
	parsed, err := config.Parse(text, modeltest.Catalog, vendors)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestEachSectionIsRead(t *testing.T) {
	got := parse(t, `
sources: {acme: {teams: "a, b", endpoint: here, private: yes}}
poll: {fleet: 5m}
policies: {match: cluster=prod, deletion: prevent}
audit: {silence: [{rule: at-maximum}]}
views: {big: {sort: -size}}
theme: Dark`)
	section := got.Sources.Sections["acme"]
	if !slices.Equal(section.Lists["teams"], []string{"a", "b"}) ||
		section.Texts["endpoint"] != "here" || !section.Switches["private"] {
		t.Errorf("the vendor's section is %+v", section)
	}
	if got.Poll.Fleet != 5*time.Minute || got.Poll.Changing != poll.DefaultIntervals.Changing {
		t.Errorf("the intervals are %+v", got.Poll)
	}
	if rule := got.Policies[0]; rule.Deletion != policy.Prevent || rule.ReadOnly || rule.Match.Text != "cluster=prod" {
		t.Errorf("the policy is %+v", rule)
	}
	if view := got.Views["big"]; view.Sort.Key != "size" || !view.Descending {
		t.Errorf("the view is %+v", view)
	}
	if got.Theme != "dark" || got.Silences[0].Rule != "at-maximum" {
		t.Errorf("the theme is %s and the silences are %+v", got.Theme, got.Silences)
	}
}

func TestAMistakeIsRefusedWithItsLine(t *testing.T) {
	for _, c := range []struct{ text, says string }{
		{"theme: dark\npolices: []", `line 2: unknown key "polices"; did you mean policies?`},
		{"theme: dark\ntheme: light", "line 2: theme is given twice"},
		{"theme: dark\n---\npolicies: []", "line 3: a second document"},
		{"policies:\n- match: cluster=prod", "line 2: this policy does nothing"},
		{"policies:\n- readOnly: true", "line 2: a policy needs a match"},
		{"policies:\n- match: size>3\n  readOnly: true", "line 2: a policy matches only on"},
		{"policies:\n- match: !staging\n  readOnly: true", "line 2: a value that starts with ! needs quotes"},
		{"poll: {fleet: 60}", `line 1: "60" is not an interval`},
		{"sources: {acme: {team: a}}", "did you mean teams?"},
		{"audit: {silence: {rule: at-maximun}}", "did you mean at-maximum?"},
		{"keys: {scael: [s]}", `there is no action "scael"`},
	} {
		if _, err := config.Parse(c.text, modeltest.Catalog, vendors); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.says)
		}
	}
}

func TestTheExampleDoesNothingUntilItIsUncommented(t *testing.T) {
	example := config.Example([]string{"acme"}, vendors)
	if got := parse(t, example); len(got.Policies) != 0 {
		t.Errorf("as printed, it has the policies %+v", got.Policies)
	}
	got := parse(t, regexp.MustCompile(`(?m)^#`).ReplaceAllString(example, ""))
	if len(got.Policies) != 2 || !slices.Equal(got.Sources.Sections["acme"].Lists["teams"], []string{"shop"}) {
		t.Errorf("uncommented, it is %+v", got)
	}
}

func TestOnlyTheDefaultFileMayBeMissingAndNoneMayBeMisnamed(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "pooldeck")
	t.Setenv("XDG_CONFIG_HOME", filepath.Dir(folder))
	t.Setenv("POOLDECK_CONFIG", "")
	if _, err := config.Load("", modeltest.Catalog, vendors); err != nil {
		t.Errorf("without the default file: %v", err)
	}
	if _, err := config.Load(filepath.Join(folder, "mine.yaml"), modeltest.Catalog, vendors); err == nil {
		t.Error("a file that was named may be missing")
	}
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "config.yml"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := config.Load("", modeltest.Catalog, vendors); err == nil || !strings.Contains(err.Error(), "config.yml") {
		t.Errorf("beside config.yml: %v", err)
	}
}

func TestTheDefaultViewMayComeBeforeItsViewAndMustExist(t *testing.T) {
	got := parse(t, "defaultView: big\nmouse: false\nviews: {big: {sort: -size}}")
	if got.DefaultView != "big" || got.Mouse || !parse(t, "").Mouse {
		t.Errorf("the default view is %q and the mouse %v", got.DefaultView, got.Mouse)
	}
	_, err := config.Parse("views: {memory: {}}\ndefaultView: memroy", modeltest.Catalog, vendors)
	if err == nil || !strings.Contains(err.Error(), "line 2") || !strings.Contains(err.Error(), "did you mean memory") {
		t.Errorf("a misspelt default view gave %v", err)
	}
}

func TestAKeyThatALaterReleaseUsesStaysTheOperators(t *testing.T) {
	keys := parse(t, "keys: {review: [ctrl+s]}").Keys
	if got := keys.Lookup("ctrl+s", keymap.Anywhere, keymap.Form); got != keymap.Review || keys.Key(keymap.Mouse) != ":mouse" {
		t.Errorf("ctrl+s does %s, and the mouse has %s", got, keys.Key(keymap.Mouse))
	}
	for _, clash := range []string{"keys: {mouse: [ctrl+s], review: [ctrl+s]}", "keys: {scale: [e]}"} {
		if _, err := config.Parse(clash, modeltest.Catalog, vendors); err == nil {
			t.Errorf("%s was accepted", clash)
		}
	}
}
