package audit

import (
	"cmp"
	"fmt"
	"strings"

	"pooldeck/model"
	"pooldeck/model/words"
)

// poolRules each look at one pool. A check that finds nothing leaves Reason empty.
var poolRules = []struct {
	name  string
	check func(*model.Pool) Finding
}{
	{"pool-error", inState(model.Error, Critical)},
	{"pool-degraded", inState(model.Degraded, Warning)},
	{"failed-nodes", failedNodes},
	{"rollout-unfinished", rolloutUnfinished},
	{"at-maximum", atMaximum},
	{"outside-limits", outsideLimits},
	{"auto-repair-off", autoRepairOff},
	{"version-skew", versionSkew},
	{"service-ending", serviceEnding},
}

func set(key string, value model.Value) []model.Edit { return []model.Edit{{Key: key, Value: value}} }

func inState(state model.State, severity Severity) func(*model.Pool) Finding {
	return func(pool *model.Pool) Finding {
		if pool.State != state {
			return Finding{}
		}
		return Finding{Severity: severity, Reason: string(state) + ": " + cmp.Or(strings.Join(pool.Messages, "; "), "the provider gives no cause")}
	}
}

func failedNodes(pool *model.Pool) Finding {
	if pool.Failed.N == 0 {
		return Finding{}
	}
	return Finding{Severity: Warning, Reason: words.Plural(pool.Failed.N, "node") + " failed"}
}

func rolloutUnfinished(pool *model.Pool) Finding {
	if pool.Unfinished == nil {
		return Finding{}
	}
	return Finding{Severity: Warning, Reason: pool.Unfinished.DescribeUnfinished(), Resume: pool.ReadOnly == ""}
}

// limits reports false when the pool is not autoscaled or its size is not known.
func limits(pool *model.Pool) (size, low, high int, ok bool) {
	count, most := pool.Size(), pool.Settings.Count(model.KeyMax)
	return count.N, pool.Settings.Count(model.KeyMin).N, most.N, pool.Autoscaled() && count.Known && most.Known
}

func atMaximum(pool *model.Pool) Finding {
	size, low, high, ok := limits(pool)
	if !ok || size != high || low == high {
		return Finding{}
	}
	// Doubling keeps a per-zone limit divisible.
	return Finding{Severity: Warning, Fix: set(model.KeyMax, model.Number(2*high)),
		Reason: fmt.Sprintf("at its autoscaling maximum of %d, so it cannot grow", high)}
}

func outsideLimits(pool *model.Pool) Finding {
	size, low, high, ok := limits(pool)
	if !ok || pool.Changing() || low <= size && size <= high {
		return Finding{}
	}
	finding := Finding{Severity: Warning, Reason: fmt.Sprintf("has %s, outside its limits of %d-%d", words.Plural(size, "node"), low, high)}
	if size > high {
		finding.Fix = set(model.KeyMax, model.Number(size))
	}
	return finding
}

// autoRepairOff is quiet where off is what the provider gives, as on a pool that it does not manage.
func autoRepairOff(pool *model.Pool) Finding {
	if pool.Settings.Get(model.KeyAutoRepair).Text != "false" || pool.Settings.Get(model.KeyManaged).Text == "false" ||
		pool.Schema.Row(model.KeyAutoRepair).Default != "true" {
		return Finding{}
	}
	return Finding{Severity: Warning, Reason: "auto-repair is off, so a broken node stays broken", Fix: set(model.KeyAutoRepair, model.Is("true"))}
}

func versionSkew(pool *model.Pool) Finding {
	supported := pool.Schema.VersionSkew
	behind, known := model.MinorsBehind(pool.Version(), pool.Parent.Version)
	switch {
	case !known || behind >= 0 && behind < supported:
		return Finding{}
	case behind < 0:
		return Finding{Severity: Critical, Reason: fmt.Sprintf("%s is newer than the control plane's %s", pool.Version(), pool.Parent.Version)}
	}
	finding := Finding{Severity: Warning, Fix: set(model.KeyVersion, model.Is(pool.Parent.Version)),
		Reason: fmt.Sprintf("%s is %d minor versions behind the control plane's %s", pool.Version(), behind, pool.Parent.Version)}
	if behind > supported {
		finding.Severity = Critical
	}
	return finding
}

func serviceEnding(pool *model.Pool) Finding {
	if pool.Schema.EndOfService == "" {
		return Finding{}
	}
	return Finding{Severity: Warning, Reason: fmt.Sprintf("service for %s ends on %s; move the workloads elsewhere", pool.Schema.Title, pool.Schema.EndOfService)}
}
