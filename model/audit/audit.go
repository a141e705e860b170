// Package audit finds what is unsafe or unusual in a fleet as it runs now.
package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/query"
	"pooldeck/model/words"
)

// Severity is how soon a finding needs attention.
type Severity int

// The severities, worst first.
const (
	Critical Severity = iota
	Warning
	Notice
)

func (s Severity) String() string { return [...]string{"critical", "warning", "notice"}[s] }

// Finding is one fault of one pool.
type Finding struct {
	Rule     string
	Severity Severity
	Pool     *model.Pool
	Reason   string
	// Fix is an edit that would mend it, where there is one.
	Fix []model.Edit
	// Resume is set when resuming the pool's rollout would.
	Resume bool
}

// Silence turns a rule off for the pools that a query matches.
type Silence struct {
	Rule  string
	Match query.Query
}

// Report is the result of an audit.
type Report struct {
	Findings          []Finding
	Audited, Silenced int
	// NotAudited counts pools whose rows are stale; Unread counts sources that may hold more.
	NotAudited, Unread int
	// Undecided counts the pools that the query can neither take nor leave.
	Undecided int
	// RolloutsUnread counts the sources whose operations could not be read.
	RolloutsUnread int
}

// Summary says in a line what was looked at and what was not.
func (r Report) Summary() string {
	text := fmt.Sprintf("%s in %s audited", words.Plural(len(r.Findings), "finding"), words.Plural(r.Audited, "pool"))
	if r.Silenced > 0 {
		text += fmt.Sprintf(", %d silenced", r.Silenced)
	}
	if r.NotAudited > 0 {
		text += fmt.Sprintf("; %s not audited", words.Plural(r.NotAudited, "stale pool"))
	}
	if r.Unread > 0 {
		text += fmt.Sprintf("; %s could not be read, so its pools are not audited", words.Plural(r.Unread, "source"))
	}
	if r.Undecided > 0 {
		text += fmt.Sprintf("; %s skipped, as the query rests on an unknown value", words.Plural(r.Undecided, "pool"))
	}
	if r.RolloutsUnread > 0 {
		text += fmt.Sprintf("; the rollouts of %s could not be read, so are not audited", words.Plural(r.RolloutsUnread, "source"))
	}
	return text
}

// Rules lists every rule's name.
func Rules() []string {
	names := append(kubelet.Rules(), oddOneOut)
	for _, rule := range poolRules {
		names = append(names, rule.name)
	}
	return names
}

// Run audits the pools that match. Siblings are sought in the whole fleet.
func Run(fleet *model.Fleet, match query.Query, silences []Silence) Report {
	report := Report{Unread: len(fleet.Unread()), Undecided: len(match.Undecided(fleet.Pools))}
	for _, source := range fleet.Sources {
		if source.OperationsUnread {
			report.RolloutsUnread++
		}
	}
	fresh := slices.DeleteFunc(slices.Clone(fleet.Pools), func(pool *model.Pool) bool {
		_, stale := fleet.Stale[pool.Key]
		if stale && match.Matches(pool) {
			report.NotAudited++
		}
		return stale
	})
	majorities := findMajorities(fresh)
	for _, pool := range match.Filter(fresh) {
		report.Audited++
		findings := kubeletFindings(pool)
		for _, rule := range poolRules {
			if finding := rule.check(pool); finding.Reason != "" {
				finding.Rule = rule.name
				findings = append(findings, finding)
			}
		}
		if finding := majorities.check(pool); finding.Reason != "" {
			findings = append(findings, finding)
		}
		for _, finding := range findings {
			if slices.ContainsFunc(silences, func(s Silence) bool { return s.Rule == finding.Rule && s.Match.Matches(pool) }) {
				report.Silenced++
				continue
			}
			if finding.Pool = pool; !editable(pool, finding.Fix) {
				finding.Fix = nil
			}
			report.Findings = append(report.Findings, finding)
		}
	}
	slices.SortStableFunc(report.Findings, func(a, b Finding) int { return cmp.Compare(a.Severity, b.Severity) })
	return report
}

func editable(pool *model.Pool, edits []model.Edit) bool {
	return pool.ReadOnly == "" && !slices.ContainsFunc(edits, func(edit model.Edit) bool {
		ref, ok := pool.Schema.Lookup(edit.Key)
		return !ok || ref.Row != nil && ref.Row.Access != model.Editable
	})
}

func kubeletFindings(pool *model.Pool) []Finding {
	var findings []Finding
	for _, found := range pool.Node().Check() {
		finding := Finding{Rule: found.Rule, Severity: Warning, Reason: found.Message}
		switch found.Severity {
		case kubelet.Unchecked:
			continue
		case kubelet.Refused:
			finding.Severity = Critical
		}
		for _, name := range slices.Sorted(maps.Keys(found.Fix)) {
			finding.Fix = append(finding.Fix, model.Edit{Key: model.KubeletPrefix + name, Value: model.Value{Text: found.Fix[name], Set: found.Fix[name] != ""}})
		}
		findings = append(findings, finding)
	}
	return findings
}
