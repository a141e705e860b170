package settings_test

import (
	"strings"
	"testing"

	"pooldeck/model/settings"
)

var sampleTable = settings.NewTable(settings.Table{
	Secrets: []string{"boot.script"},
	Settings: []settings.Setting{
		{Key: "size", Path: "count", Kind: settings.Int, Range: &settings.Range{Min: 0, Max: 100}},
		{Key: "disk.size", Aliases: []settings.Alias{{Key: "diskSizeGb"}}, Path: "disk.size", Kind: settings.Quantity},
		{Key: "spot", Path: "spot", Kind: settings.Bool},
		{Key: "zones", Path: "zones", Kind: settings.List},
		{Key: "labels", Path: "labels", Shape: settings.Object},
		{Key: "taints", Path: "taints", Kind: settings.Taint, Shape: settings.Taints,
			TaintEffects: []string{"NO_SCHEDULE", "PREFER_NO_SCHEDULE", "NO_EXECUTE"}},
	},
})

func TestKeysAreFoundInAnySpelling(t *testing.T) {
	for typed, want := range map[string]string{
		"DISK_SIZE_GB": "disk.size", "Labels.app.io/Name": "labels.app.io/Name", "labels.": "", "sise": "",
	} {
		if ref, _ := sampleTable.Lookup(typed); ref.Key != want {
			t.Errorf("%s: got %q, want %q", typed, ref.Key, want)
		}
	}
}

func TestTypedValuesAreNormalisedOrRefused(t *testing.T) {
	for _, c := range []struct{ key, typed, want, refusal string }{
		{"size", " 007 ", "7", ""},
		{"size", "101", "", "use 0-100"},
		{"size", "", "", "needs a value"},
		{"spot", "Yes", "true", ""},
		{"zones", "a, b", `["a","b"]`, ""},
		{"disk.size", "5GB", "", "not a quantity"},
		{"disk.size", "+5Gi", "", "ambiguous"},
		{"taints.gpu", "yes:no_schedule", "yes:NoSchedule", ""},
		{"labels.a", settings.Redacted, "", "placeholder"},
	} {
		got, err := sampleTable.Row(c.key).Parse(c.key, c.typed)
		if c.refusal == "" && (err != nil || got != c.want) {
			t.Errorf("%s=%s: got %q, %v; want %q", c.key, c.typed, got, err, c.want)
		}
		if c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("%s=%s: got %v, want %q", c.key, c.typed, err, c.refusal)
		}
	}
}

func TestValuesAreComparedByMeaning(t *testing.T) {
	for _, c := range []struct {
		kind settings.Kind
		a, b string
		same bool
	}{
		{settings.Quantity, "1Gi", "1024Mi", true},
		{settings.Quantity, "1G", "1Gi", false},
		{settings.Duration, "90s", "1m30s", true},
		{settings.Threshold, "10%", "10", false},
		{settings.Threshold, "100%", "100.0%", false},
		{settings.JSON, `{"a":1,"b":2}`, `{"b":2,"a":1}`, true},
	} {
		if got := c.kind.Same(c.a, c.b); got != c.same {
			t.Errorf("%s %s and %s: same is %t", c.kind, c.a, c.b, got)
		}
	}
}

func TestAPatchChangesOnlyItsKeysAndReadsBack(t *testing.T) {
	const raw = `{"future":1.50,"count":3,"labels":{"a":"1","b":"2"},"taints":[]}`
	patched := sampleTable.Patch(raw, []settings.Diff{
		{Key: "size", New: settings.Is("4")},
		{Key: "labels.a"},
		{Key: "taints.gpu", New: settings.Is("yes:NoExecute")},
	})
	const want = `{"future":1.50,"count":4,"labels":{"b":"2"},"taints":[{"key":"gpu","value":"yes","effect":"NO_EXECUTE"}]}`
	if patched != want {
		t.Errorf("got %s", patched)
	}
	values := settings.Values{
		{Key: "labels.b", Text: "2"}, {Key: "size", Text: "4"}, {Key: "taints.gpu", Text: "yes:NoExecute"},
	}
	if got := sampleTable.Read(patched); !got.Equal(values) {
		t.Errorf("read back %v", got)
	}
}

func TestSecretsAreRedactedByPathAndByName(t *testing.T) {
	got := sampleTable.Redact(`{"boot":{"script":"echo hunter2"},"newToken":"abcdefgh1234","labels":{"token":"blue"}}`)
	if strings.Count(got, "redacted") != 2 ||
		strings.Contains(got, "hunter2") || !strings.Contains(got, `"token":"blue"`) {
		t.Errorf("got %s", got)
	}
}

func TestARelativeCountNeedsAKnownOneAndStopsAtZero(t *testing.T) {
	if got, err := settings.Absolute(settings.Counted(3), "-3"); got != "0" || err != nil {
		t.Errorf("3-3: %q, %v", got, err)
	}
	if got, err := settings.Absolute(settings.Counted(3), "-4"); err == nil {
		t.Errorf("3-4 gave %q", got)
	}
	if got, err := settings.Absolute(settings.Count{}, "+1"); err == nil {
		t.Errorf("unknown+1 gave %q", got)
	}
}
