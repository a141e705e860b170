package model_test

import (
	"testing"
	"time"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/settings"
)

func FuzzAddress(f *testing.F) {
	for _, seed := range []string{"gke/p/l/c/n", "ack/default/cn-hangzhou/集群/a/b", "a//b/c/d", "web"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		address, full := model.ParseAddress(text)
		pool := &model.Pool{Address: address}
		if full && (address.String() != text || !pool.MatchesAddress(text) || !pool.MatchesAddress(address.Short())) {
			t.Fatalf("%q does not survive being read as %+v", text, address)
		}
	})
}

func TestValuesThatMeanTheSame(t *testing.T) {
	for _, test := range []struct {
		kind settings.Kind
		a, b string
		same bool
	}{
		{settings.Quantity, "1Gi", "1024Mi", true}, {settings.Quantity, "1G", "1Gi", false}, {settings.Quantity, "0.1", "100m", true},
		{settings.Threshold, "10%", "10.0%", true}, {settings.Threshold, "10%", "10", false}, {settings.Threshold, "100%", "100.0%", false},
		{settings.Duration, "1m", "60s", true}, {settings.Text, "1", "01", false}, {settings.List, `["a","b"]`, `["b","a"]`, false},
		{settings.ReservedMemory, `[{"numaNode":0,"limits":{"memory":"1Gi"}}]`, `[{"limits":{"memory":"1024Mi"},"numaNode":0}]`, true},
	} {
		if got := test.kind.Same(test.a, test.b); got != test.same {
			t.Errorf("%s: %s and %s are the same: %t, want %t", test.kind, test.a, test.b, got, test.same)
		}
	}
}

func TestAnEstimateNeedsARateAndAStallNeedsAReason(t *testing.T) {
	start := time.Unix(0, 0)
	var seen model.Operation
	observe := func(minute, done int, delay time.Duration) (now time.Time) {
		now = start.Add(time.Duration(minute) * time.Minute)
		reading := model.Operation{Status: model.InProgress, Total: 10, Done: done, Delay: delay}
		if delay > 0 {
			reading.WaitReason = "a budget"
		}
		seen = reading.After(seen, now)
		return now
	}
	for _, step := range []struct {
		minute, done int
		delay, left  time.Duration
		stall        string
	}{
		{0, 2, 0, 0, ""},
		{1, 3, 0, 0, ""}, // that node may have been nearly done when we first looked
		{3, 4, 0, 12 * time.Minute, ""},
		{4, 4, time.Minute, 0, "a budget"},
		{5, 5, time.Minute, 10 * time.Minute, ""}, // the delay is a total, and has stopped growing
		{21, 5, time.Minute, 0, "no progress for 16m"},
	} {
		now := observe(step.minute, step.done, step.delay)
		if left, _ := seen.Remaining(now); left != step.left || describe.Stall(seen, now) != step.stall {
			t.Errorf("minute %d: %v left, stall %q; want %v, %q", step.minute, left, describe.Stall(seen, now), step.left, step.stall)
		}
	}
}
