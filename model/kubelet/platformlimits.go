package kubelet

import "time"

// Limits is what a platform checks its documented limits with. A check of a key that is not set passes.
// Each message goes on from the key, and a fix is the key's new value or Unset.
type Limits struct {
	Effective
	checker *checker
}

// Settings holds what the operator set. It must not be changed.
func (l Limits) Settings() Settings { return l.checker.set }

// Defaults is what applies to the keys that are not set.
func (l Limits) Defaults() Settings { return l.checker.defaults() }

// KubeletDefault is a field's default without the platform.
func (l Limits) KubeletDefault(key string) string { return l.checker.kubeletDefault(key) }

// GivenInteger is a number as it was set, with no default behind it.
func (l Limits) GivenInteger(key string) (int64, bool) { return l.checker.setInteger(key) }

// GivenDuration is a duration as it was set, with no default behind it.
func (l Limits) GivenDuration(key string) (time.Duration, bool) { return l.checker.setDuration(key) }

// SpotKnown is false for a configuration from a file, which does not say whether its pool is Spot.
func (l Limits) SpotKnown() bool { return !l.checker.spotUnknown }

// Refuse records a value that the provider rejects.
func (l Limits) Refuse(key, fix, format string, args ...any) {
	l.checker.refuse(ruleProviderLimit, key, fix, format, args...)
}

// Warn records a value that the provider may reject.
func (l Limits) Warn(key, fix, format string, args ...any) {
	l.checker.warn(ruleProviderLimit, key, fix, format, args...)
}

// Advise records a value that the provider recommends against.
func (l Limits) Advise(key, fix, format string, args ...any) {
	l.checker.warn(ruleProviderAdvice, key, fix, format, args...)
}

// Skip records a limit that could not be checked.
func (l Limits) Skip(key, format string, args ...any) {
	l.checker.skip(ruleProviderLimit, key, format, args...)
}

// RefuseOutside refuses a value and says what is allowed.
func (l Limits) RefuseOutside(key, allowed, fix string) {
	l.Refuse(key, fix, "of %s is rejected by %s: it must be %s; use %s",
		plain(l.checker.set[key]), l.checker.platform, allowed, fix)
}

// RequireInteger refuses a number outside an inclusive range.
func (l Limits) RequireInteger(key string, least, most int64) {
	value, ok := l.GivenInteger(key)
	if ok && (value < least || value > most) {
		// Zero is never offered, since it often has a meaning of its own.
		fix := min(max(value, least, 1), most)
		l.RefuseOutside(key, formatInt(least)+" to "+formatInt(most), formatInt(fix))
	}
}

// RequireDuration refuses a duration outside an inclusive range.
func (l Limits) RequireDuration(key string, least, most time.Duration) {
	value, ok := l.GivenDuration(key)
	if ok && (value < least || value > most) {
		fix := min(max(value, least), most)
		l.RefuseOutside(key, formatDuration(least)+" to "+formatDuration(most), formatDuration(fix))
	}
}

// RequireRelease refuses a key that is set on an earlier release.
func (l Limits) RequireRelease(key string, since Release) { l.checker.limitVersion(key, since) }

func (c *checker) limitVersion(key string, since Release) {
	if _, ok := c.set[key]; !ok {
		return
	}
	if c.release == 0 {
		c.skip(ruleFieldVersion, key, "needs Kubernetes %s or later on %s, and the version is unknown", since, c.platform)
	} else if c.release < since {
		c.refuse(ruleFieldVersion, key, Unset,
			"is rejected by %s before Kubernetes %s; upgrade or unset it", c.platform, since)
	}
}

// AdviseInteger warns of a number outside the recommended range.
func (l Limits) AdviseInteger(key string, least, most int64) {
	value, ok := l.GivenInteger(key)
	if ok && (value < least || value > most) {
		l.adviseRange(key, formatInt(least), formatInt(most), formatInt(min(max(value, least), most)))
	}
}

// AdviseDuration warns of a duration outside the recommended range.
func (l Limits) AdviseDuration(key string, least, most time.Duration) {
	value, ok := l.GivenDuration(key)
	if ok && (value < least || value > most) {
		l.adviseRange(key, formatDuration(least), formatDuration(most), formatDuration(min(max(value, least), most)))
	}
}

func (l Limits) adviseRange(key, least, most, fix string) {
	l.Advise(key, fix, "of %s is outside the %s to %s that %s recommends and may be rejected; use %s",
		plain(l.checker.set[key]), least, most, l.checker.platform, fix)
}
