package audit_test

import (
	"slices"
	"strings"
	"testing"

	"pooldeck/model"
	"pooldeck/model/audit"
	"pooldeck/model/modeltest"
	"pooldeck/model/query"
)

// describe gives "pool severity rule" and the fix of each item.
func describe(report audit.Report) string {
	var lines []string
	for _, item := range report.Items {
		parts := []string{item.Pool.Short(), audit.SeverityWord(item.Severity), item.Rule}
		for _, edit := range item.Edits() {
			parts = append(parts, edit.Args()...)
		}
		lines = append(lines, strings.Join(parts, " "))
	}
	return strings.Join(lines, "; ")
}

func run(pools ...*model.Pool) audit.Report {
	return audit.Run(&model.Fleet{Pools: pools}, query.Query{}, nil)
}

func TestRulesAndTheirFixes(t *testing.T) {
	const scaling = `"scaling":{"on":true,"min":2,"max":5}`
	for raw, want := range map[string]string{
		`{"size":3,` + scaling + `}`: "",
		`{` + scaling + `}`:          "",
		`{"size":5,` + scaling + `}`: "c/web warning at-maximum autoscaling.max=10",
		`{"size":7,` + scaling + `}`: "c/web warning outside-limits autoscaling.max=7",
		`{"size":1,` + scaling + `}`: "c/web warning outside-limits",
		`{"repair":false}`:           "c/web warning auto-repair-off management.autoRepair=true",
		`{"version":"1.33.0"}`:       "",
		`{"version":"1.32.0"}`:       "c/web warning version-skew version=1.34.1",
		`{"version":"1.31.0"}`:       "c/web critical version-skew version=1.34.1",
		`{"version":"1.35.0"}`:       "c/web critical version-skew",
		`{"pids":100}`:               "c/web warning low-pid-limit kubelet.podPidsLimit=1024",
	} {
		if got := describe(run(modeltest.Pool("c/web", raw))); got != want {
			t.Errorf("%s: got %q, want %q", raw, got, want)
		}
	}
}

func TestTheWorstComesFirstAndAReadOnlyPoolGetsNoFix(t *testing.T) {
	locked := modeltest.Pool("c/a", `{"repair":false}`)
	locked.ReadOnly = "it is managed elsewhere"
	broken := modeltest.Pool("c/b", `{}`)
	broken.State = model.Error
	if got := describe(run(locked, broken)); got != "c/b critical pool-error; c/a warning auto-repair-off" {
		t.Errorf("got %q", got)
	}
}

func TestTheOddOneOutNeedsAMajority(t *testing.T) {
	pools := []*model.Pool{
		modeltest.Pool("a/web", `{"logSize":"1Gi"}`),
		modeltest.Pool("b/web", `{"logSize":"50Mi"}`),
		modeltest.Pool("c/web", `{"logSize":"1024Mi"}`),
	}
	if got := describe(run(pools...)); got != "b/web notice odd-one-out kubelet.containerLogMaxSize=1Gi" {
		t.Errorf("of three: %q", got)
	}
	if got := describe(run(pools[:2]...)); got != "" {
		t.Errorf("of two: %q", got)
	}
}

func TestWhatWasNotAuditedIsCounted(t *testing.T) {
	fleet := &model.Fleet{
		Stale:   map[model.Key]model.Staleness{"old/web": {Cause: "timed out"}},
		Sources: []model.SourceStatus{{Problem: "timed out"}},
	}
	for _, name := range []string{"old/web", "prod/web", "staging/web"} {
		fleet.Pools = append(fleet.Pools, modeltest.Pool(name, `{"repair":false}`))
	}
	silence := audit.Silence{Rule: "auto-repair-off", Match: modeltest.Query("cluster=staging")}
	if !slices.Contains(audit.Rules(), silence.Rule) {
		t.Errorf("%s is not among the rules", silence.Rule)
	}
	const want = "1 finding in 2 pools audited, 1 silenced; 1 stale pool not audited; " +
		"1 source could not be read, so its pools are not audited; pods not checked in 2 pools"
	if got := audit.Run(fleet, query.Query{}, []audit.Silence{silence}).Summary(); got != want {
		t.Errorf("got %q", got)
	}
}
