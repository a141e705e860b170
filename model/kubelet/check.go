package kubelet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pooldeck/model/diagnostic"
)

// Check judges the effective configuration. Findings come worst first, in a
// fixed order. Defaults alone never raise one.
func (n Node) Check() []diagnostic.Finding {
	if len(n.Settings) == 0 {
		return nil
	}
	return n.check().sorted()
}

// CheckEdit is Check plus what only a change from previous raises, on
// platforms that restart the kubelet under running pods.
func (n Node) CheckEdit(previous Settings) []diagnostic.Finding {
	c := n.check()
	if c.platform.RestartsInPlace {
		before := c.config
		before.set = previous
		c.checkStateFiles(&before)
		c.checkLowerAllocatable(&before)
	}
	return c.sorted()
}

// checker collects the findings on one configuration.
type checker struct {
	config
	fields   fieldSet
	keys     []string
	findings []diagnostic.Finding
	// spotUnknown: the configuration comes from a file, which does not say whether its pool is Spot.
	spotUnknown bool
}

func (n Node) checker() *checker {
	c := &checker{config: n.config(), keys: slices.Collect(maps.Keys(n.Settings))}
	c.fields = fieldSetOf(c.platform)
	return c
}

func (n Node) check() *checker {
	c := n.checker()
	c.checkAll()
	return c
}

func (c *checker) checkAll() {
	c.checkFields()
	if c.platform.Limits != nil {
		c.platform.Limits(Limits{Effective{&c.config}, c})
	}
	c.checkRanges()
	c.checkGates()
	c.checkRates()
	c.checkImages()
	c.checkLogSize()
	c.checkPodLimits()
	c.checkShutdown()
	c.checkNetwork()
	c.checkSysctls()
	c.checkEviction()
	c.checkReservations()
	c.checkCPUManager()
	c.checkMemoryManager()
	c.checkTopologyManager()
	c.checkCgroups()
	c.checkSwap()
	c.checkMemoryQoS()
	c.checkLogging()
	c.checkImageVerification()
	c.checkServer()
	c.checkRegistration()
	c.checkPodDefaults()
}

func (c *checker) checkFields() {
	for _, key := range c.keys {
		f, known := c.fields.fieldOf(key)
		if !known {
			c.skip(ruleUnknownField, key, "is outside these rules and was not checked")
			continue
		}
		if !c.platform.offersField(key) && c.set[key] != emptyMap {
			c.skip(ruleUnknownField, key, "cannot be set on %s, so only the kubelet's own rules were applied", c.platform)
		}
		c.checkFieldVersion(key, f.since)
		if value, ok := c.lookup(key); ok && !f.kind.accepts(value) {
			c.refuse(ruleInvalidValue, key, noFix, "is %s, which the kubelet cannot read; use %s", quote(value), f.kind)
		}
	}
}

func (p *Platform) offersField(key string) bool {
	name, _, _ := strings.Cut(key, ".")
	return p.Offers == nil || slices.Contains(p.Offers, key) || slices.Contains(p.Offers, name)
}

// recentRelease divides fields that an unknown version may well lack from
// those that nearly every kubelet has.
const recentRelease Release = 30

func (c *checker) checkFieldVersion(key string, since Release) {
	value := c.set[key]
	if since == 0 || c.platform.MeetsPrerequisites || value == emptyMap || value == "[]" {
		return
	}
	switch {
	case c.release == 0 && since >= recentRelease && value != c.defaultOf(key):
		c.skip(ruleFieldVersion, key, "needs Kubernetes %s or later, and the version is unknown", since)
	case !c.release.Before(since):
	case c.platform.RejectsNewFields:
		c.limitVersion(key, since)
	default:
		c.warn(ruleFieldVersion, key, Unset, "is ignored before Kubernetes %s; upgrade or unset it", since)
	}
}

// Besides a new value, the fix of a finding can be to unset the key, or nothing.
const (
	Unset = ""
	noFix = "\x00"
)

func newFinding(severity diagnostic.Severity, rule, key, fix, format string, args ...any) diagnostic.Finding {
	finding := diagnostic.Finding{
		Severity: severity, Rule: rule, Key: key, Message: plain(key) + " " + fmt.Sprintf(format, args...),
	}
	if fix != noFix {
		finding.Fix = Settings{key: fix}
	}
	return finding
}

// refuse, warn and skip each record a finding whose message goes on from the key.
func (c *checker) refuse(rule, key, fix, format string, args ...any) {
	c.findings = append(c.findings, newFinding(diagnostic.Refused, rule, key, fix, format, args...))
}

func (c *checker) warn(rule, key, fix, format string, args ...any) {
	c.findings = append(c.findings, newFinding(diagnostic.Warning, rule, key, fix, format, args...))
}

func (c *checker) skip(rule, key, format string, args ...any) {
	c.findings = append(c.findings, newFinding(diagnostic.Unchecked, rule, key, noFix, format, args...))
}

// alsoFix adds an edit to the fix of the latest finding.
func (c *checker) alsoFix(key, value string) {
	latest := &c.findings[len(c.findings)-1]
	if latest.Fix == nil {
		latest.Fix = Settings{}
	}
	latest.Fix[key] = value
}

// sorted keeps one finding on a value that is wrong in itself, so that the
// kubelet's range and the provider's narrower one never give rival advice.
func (c *checker) sorted() []diagnostic.Finding {
	precedence := []string{
		ruleProviderLimit, ruleOutOfRange, ruleInvalidValue, ruleUnitSlip,
		ruleEvictionTooEager, ruleLowPIDLimit, ruleProviderAdvice,
	}
	refusedAt := map[string]int{}
	for _, f := range c.findings {
		if rank := slices.Index(precedence, f.Rule); rank >= 0 && f.Severity == diagnostic.Refused {
			if best, ok := refusedAt[f.Key]; !ok || rank < best {
				refusedAt[f.Key] = rank
			}
		}
	}
	return Sort(slices.DeleteFunc(c.findings, func(f diagnostic.Finding) bool {
		best, ok := refusedAt[f.Key]
		return ok && slices.Index(precedence, f.Rule) > best
	}))
}

// Sort orders findings in place as Check does, worst first, and drops repeats.
func Sort(findings []diagnostic.Finding) []diagnostic.Finding {
	severities := []diagnostic.Severity{diagnostic.Refused, diagnostic.Warning, diagnostic.Unchecked}
	compare := func(a, b diagnostic.Finding) int {
		return cmp.Or(
			cmp.Compare(slices.Index(severities, a.Severity), slices.Index(severities, b.Severity)),
			cmp.Compare(a.Key, b.Key), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message),
		)
	}
	slices.SortFunc(findings, compare)
	return slices.CompactFunc(findings, func(a, b diagnostic.Finding) bool { return compare(a, b) == 0 })
}
