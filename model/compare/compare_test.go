package compare_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pooldeck/model"
	"pooldeck/model/compare"
	"pooldeck/model/modeltest"
)

func differences(pools ...*model.Pool) []string {
	var lines []string
	for _, row := range compare.Pools(pools, false) {
		lines = append(lines, fmt.Sprint(row.Key, " ", row.Cells))
	}
	return lines
}

func changes(before []*model.Pool, now *model.Fleet) []string {
	var lines []string
	for _, change := range compare.Since(before, now) {
		line := string(change.What) + " " + change.Pool.Short()
		for _, diff := range change.Diff {
			line += ", " + change.Pool.Schema.ShowDiff(diff)
		}
		lines = append(lines, line)
	}
	return lines
}

func equal(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPoolsDifferByMeaningInTheTablesOrder(t *testing.T) {
	a := modeltest.Pool("a/web", `{"size":3,"logSize":"1Gi","repair":false,"future":"x"}`)
	b := modeltest.Pool("b/web", `{"size":4,"logSize":"1024Mi","future":"y"}`)
	equal(t, differences(a, b), "size [3 4]", "management.autoRepair [false true (default)]", "raw:future [x y]")
}

func TestWhatAnOldSnapshotLacksIsNoDifference(t *testing.T) {
	old := modeltest.Pool("a/web", `{"size":3}`)
	old.Saved = &model.Saved{}
	live := modeltest.Pool("b/web", `{"size":3,"pids":4096}`)
	equal(t, differences(old, live))
	if caveat := compare.Caveat([]*model.Pool{old, live}); !strings.HasSuffix(caveat, "lacks those of a/web") {
		t.Errorf("the caveat is %q", caveat)
	}
}

func TestSinceTellsARecreatedPoolFromAChangedOne(t *testing.T) {
	before := []*model.Pool{modeltest.Pool("c/db", `{}`), modeltest.Pool("c/web", `{"size":3}`)}
	recreated := modeltest.Pool("c/db", `{}`)
	recreated.Key = "another"
	now := &model.Fleet{Pools: []*model.Pool{recreated, modeltest.Pool("c/web", `{"size":5}`)}}
	equal(t, changes(before, now), "removed c/db", "added c/db", "changed c/web, size 3 → 5")
}

func TestSinceClaimsNothingOfWhatItCannotSee(t *testing.T) {
	web := modeltest.Pool("c/web", `{"size":3}`)
	before := []*model.Pool{web}
	equal(t, changes(before, &model.Fleet{}), "removed c/web")
	equal(t, changes(before, &model.Fleet{Hidden: before}))
	equal(t, changes(before, &model.Fleet{Sources: []model.SourceStatus{{ID: web.Source(), Problem: "timed out"}}}))
	equal(t, changes(before, &model.Fleet{Pools: []*model.Pool{modeltest.Pool("c/web", `{}`)}}))
}

func TestIdentifyNeedsExactlyOneCandidate(t *testing.T) {
	saved := []*model.Pool{modeltest.Pool(model.Unnamed+"/web", `{"size":3}`)}
	now := &model.Fleet{Pools: []*model.Pool{modeltest.Pool("a/web", `{}`)}}
	identified, err := compare.Identify(saved, now)
	if err != nil || identified[0].Key != "a/web" || identified[0].Size().N != 3 {
		t.Errorf("got %v, %v", identified, err)
	}
	now.Pools = append(now.Pools, modeltest.Pool("b/web", `{}`))
	if _, err := compare.Identify(saved, now); err == nil || !strings.Contains(err.Error(), "acme/shop/north/b/web") {
		t.Errorf("with two candidates: %v", err)
	}
}
