package audit

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/diagnostic"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

const (
	ruleError      = "pool-error"
	ruleDegraded   = "pool-degraded"
	ruleUnfinished = "rollout-unfinished"
)

// check looks at one pool. Its finding counts only if found is true.
type check func(*model.Pool) (finding diagnostic.Finding, found bool)

var poolRules = []struct {
	name  string
	check check
}{
	{ruleError, inState(model.Error, diagnostic.Refused)},
	{ruleDegraded, inState(model.Degraded, diagnostic.Warning)},
	{"failed-nodes", failedNodes},
	{ruleUnfinished, rolloutUnfinished},
	{"stranded-pods", onUsage(diagnostic.Refused, strandedPods)},
	{"budget-blocks-drain", onUsage(diagnostic.Warning, budgetBlocksDrain)},
	{"no-spare-node", onUsage(diagnostic.Warning, noSpareNode)},
	{"at-maximum", atMaximum},
	{"outside-limits", outsideLimits},
	{"auto-repair-off", autoRepairOff},
	{"version-skew", versionSkew},
	{"service-ending", serviceEnding},
}

func warning(format string, args ...any) diagnostic.Finding {
	return diagnostic.Finding{Severity: diagnostic.Warning, Message: fmt.Sprintf(format, args...)}
}

func inState(state model.State, severity diagnostic.Severity) check {
	return func(pool *model.Pool) (diagnostic.Finding, bool) {
		if pool.State != state {
			return diagnostic.Finding{}, false
		}
		cause := cmp.Or(strings.Join(pool.Messages, "; "), "the provider gives no cause")
		return diagnostic.Finding{Severity: severity, Message: string(state) + ": " + cause}, true
	}
}

func failedNodes(pool *model.Pool) (diagnostic.Finding, bool) {
	if pool.Failed.N == 0 {
		return diagnostic.Finding{}, false
	}
	return warning("%s failed", words.Plural(pool.Failed.N, "node")), true
}

func rolloutUnfinished(pool *model.Pool) (diagnostic.Finding, bool) {
	if pool.Unfinished == nil {
		return diagnostic.Finding{}, false
	}
	return warning("%s", describe.Unfinished(*pool.Unfinished)), true
}

// limits reports false when the pool is not autoscaled or its size is not known.
func limits(pool *model.Pool) (size, low, high int, known bool) {
	count := pool.Size()
	most := pool.Settings.Count(settings.KeyMax)
	known = pool.Autoscaled() && count.Known && most.Known
	return count.N, pool.Settings.Count(settings.KeyMin).N, most.N, known
}

func atMaximum(pool *model.Pool) (diagnostic.Finding, bool) {
	size, low, high, known := limits(pool)
	if !known || size != high || low == high {
		return diagnostic.Finding{}, false
	}
	finding := warning("at its autoscaling maximum of %d, so it cannot grow", high)
	// Doubling keeps a per-zone limit divisible.
	finding.Fix = map[string]string{settings.KeyMax: strconv.Itoa(2 * high)}
	return finding, true
}

func outsideLimits(pool *model.Pool) (diagnostic.Finding, bool) {
	size, low, high, known := limits(pool)
	if !known || pool.Changing() || low <= size && size <= high {
		return diagnostic.Finding{}, false
	}
	finding := warning("has %s, outside its limits of %d-%d", words.Plural(size, "node"), low, high)
	if size > high {
		finding.Fix = map[string]string{settings.KeyMax: strconv.Itoa(size)}
	}
	return finding, true
}

// autoRepairOff ignores pools on which off is the default, such as those that the provider does not manage.
func autoRepairOff(pool *model.Pool) (diagnostic.Finding, bool) {
	isOff := pool.Settings.Get(settings.KeyAutoRepair).Text == "false"
	isUnmanaged := pool.Settings.Get(settings.KeyManaged).Text == "false"
	if !isOff || isUnmanaged || pool.Schema.Row(settings.KeyAutoRepair).Default != "true" {
		return diagnostic.Finding{}, false
	}
	finding := warning("auto-repair is off, so a broken node stays broken")
	finding.Fix = map[string]string{settings.KeyAutoRepair: "true"}
	return finding, true
}

// versionSkew warns once a pool is as far behind as its provider allows,
// since the next cluster upgrade would exceed that.
func versionSkew(pool *model.Pool) (diagnostic.Finding, bool) {
	ours := pool.Version()
	controlPlane := pool.Parent.Version
	behind, known := model.MinorsBehind(ours, controlPlane)
	allowed := pool.Schema.VersionSkew
	if !known || behind == 0 || behind > 0 && behind < allowed {
		return diagnostic.Finding{}, false
	}
	finding := warning("%s is newer than the control plane's %s", ours, controlPlane)
	if behind > 0 {
		finding = warning("%s is %d minor versions behind the control plane's %s", ours, behind, controlPlane)
		finding.Fix = map[string]string{settings.KeyVersion: controlPlane}
	}
	if behind < 0 || behind > allowed {
		finding.Severity = diagnostic.Refused
	}
	return finding, true
}

func serviceEnding(pool *model.Pool) (diagnostic.Finding, bool) {
	schema := pool.Schema
	if schema.EndOfService == "" {
		return diagnostic.Finding{}, false
	}
	return warning("service for %s ends on %s; move the workloads elsewhere", schema.Title, schema.EndOfService), true
}
