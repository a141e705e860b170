// Package audit finds what is unsafe or unusual in a fleet as it runs now.
package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/kubelet"
	"pooldeck/model/query"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// SeverityWord is how the audit names a severity. What a write would be refused for is critical in a pool that runs.
func SeverityWord(severity diagnostic.Severity) string {
	switch severity {
	case diagnostic.Refused:
		return "critical"
	case diagnostic.Warning:
		return "warning"
	}
	return "notice"
}

// SeverityWords lists them, worst first.
var SeverityWords = []string{"critical", "warning", "notice"}

// ParseSeverity returns the mildest severity that a word stands for.
func ParseSeverity(word string) (diagnostic.Severity, error) {
	for _, severity := range []diagnostic.Severity{diagnostic.Refused, diagnostic.Warning, diagnostic.Note} {
		if strings.EqualFold(word, SeverityWord(severity)) {
			return severity, nil
		}
	}
	return 0, fmt.Errorf("%q is not a severity; use %s", word, words.Either(SeverityWords))
}

// Item is one finding on one pool. The keys of its fix are the pool's settings.
type Item struct {
	diagnostic.Finding
	Pool *model.Pool
}

// Edits are those that would mend the fault, if the pool can take them.
func (item Item) Edits() []settings.Edit {
	var edits []settings.Edit
	for _, key := range slices.Sorted(maps.Keys(item.Fix)) {
		ref, known := item.Pool.Schema.Lookup(key)
		if !known || ref.Row != nil && ref.Row.Access != settings.Editable || item.Pool.ReadOnly != "" {
			return nil
		}
		text := item.Fix[key]
		edits = append(edits, settings.Edit{Key: key, Value: settings.Value{Text: text, Set: text != ""}})
	}
	return edits
}

// Resumable reports whether resuming the pool's rollout would mend the fault.
func (item Item) Resumable() bool { return item.Rule == ruleUnfinished && item.Pool.ReadOnly == "" }

// Silence turns a rule off for the pools that a query matches.
type Silence struct {
	Rule  string
	Match query.Query
}

// Report is the result of an audit.
type Report struct {
	Items             []Item
	Audited, Silenced int
	// NotAudited counts pools whose rows are stale; Unread counts sources that may hold more.
	NotAudited, Unread int
	// Undecided counts the pools that the query can neither take nor leave.
	Undecided int
	// RolloutsUnread counts the sources whose operations could not be read.
	RolloutsUnread int
	// PodsUnread counts the audited pools whose pods or budgets are unknown.
	PodsUnread int
}

// Reaches reports whether any finding has a severity or a worse one.
func (r Report) Reaches(severity diagnostic.Severity) bool {
	return slices.ContainsFunc(r.Items, func(item Item) bool { return item.Severity <= severity })
}

// Summary says in a line what was looked at and what was not.
func (r Report) Summary() string {
	text := fmt.Sprintf("%s in %s audited", words.Plural(len(r.Items), "finding"), words.Plural(r.Audited, "pool"))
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
		text += fmt.Sprintf("; the rollouts of %s could not be read, so are not audited",
			words.Plural(r.RolloutsUnread, "source"))
	}
	if r.PodsUnread > 0 {
		text += "; pods not checked in " + words.Plural(r.PodsUnread, "pool")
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
		if podsUnread(pool) {
			report.PodsUnread++
		}
		for _, finding := range findingsOf(pool, majorities) {
			finding = withRemedy(finding, pool, fresh)
			if isSilenced(silences, finding.Rule, pool) {
				report.Silenced++
				continue
			}
			report.Items = append(report.Items, Item{finding, pool})
		}
	}
	slices.SortStableFunc(report.Items, func(a, b Item) int { return cmp.Compare(a.Severity, b.Severity) })
	return report
}

func isSilenced(silences []Silence, rule string, pool *model.Pool) bool {
	return slices.ContainsFunc(silences, func(s Silence) bool { return s.Rule == rule && s.Match.Matches(pool) })
}

func findingsOf(pool *model.Pool, siblings majorities) []diagnostic.Finding {
	findings := kubeletFindings(pool)
	for _, rule := range poolRules {
		finding, found := rule.check(pool)
		if found {
			finding.Rule = rule.name
			findings = append(findings, finding)
		}
	}
	finding, found := siblings.check(pool)
	if found {
		findings = append(findings, finding)
	}
	return findings
}

func kubeletFindings(pool *model.Pool) []diagnostic.Finding {
	var findings []diagnostic.Finding
	for _, finding := range pool.Node().Check() {
		if finding.Severity == diagnostic.Unchecked {
			continue
		}
		fix := map[string]string{}
		for name, text := range finding.Fix {
			fix[settings.KubeletPrefix+name] = text
		}
		finding.Fix = fix
		findings = append(findings, finding)
	}
	return findings
}
