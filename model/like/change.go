package like

import (
	"fmt"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

// Previewer drafts an edit without I/O.
type Previewer interface {
	Preview(pool *model.Pool, change plan.Change) *plan.Plan
}

// Request asks for the target to be made like the source.
type Request struct {
	Source, Target *model.Pool
	// Only, unless it is empty, keeps the settings whose keys start with one of its prefixes.
	Only []string
	// Edits are the operator's own, and win over what would be copied.
	Edits []settings.Edit
}

// Change is the edit that copies all that can be copied. Its remarks name the rest.
func (r Request) Change(previewer Previewer) (plan.Change, error) {
	for _, prefix := range r.Only {
		err := r.checkPrefix(prefix)
		if err != nil {
			return plan.Change{}, err
		}
	}
	var wanted []Difference
	for _, difference := range Differences(r.Source, r.Target) {
		isNamed := slices.ContainsFunc(r.Only, func(prefix string) bool { return hasPrefix(difference.Key, prefix) })
		if len(r.Only) > 0 && !isNamed || r.overrides(difference.Key) {
			continue
		}
		if difference.Reach == WhenNamed && r.namesOnPurpose(difference.Key) {
			difference.Reach = Always
		}
		wanted = append(wanted, difference)
	}
	return r.copying(wanted, previewer), nil
}

// Picked is the edit that copies differences which the operator picked one by one.
func (r Request) Picked(picked []Difference, previewer Previewer) plan.Change {
	picked = slices.Clone(picked)
	for i := range picked {
		if picked[i].Reach == WhenNamed {
			picked[i].Reach = Always
		}
	}
	return r.copying(picked, previewer)
}

func hasPrefix(key, prefix string) bool {
	return strings.HasPrefix(strings.ToLower(key), strings.ToLower(strings.TrimSpace(prefix)))
}

// namesOnPurpose is false for a prefix such as "kubelet", which only happens to cover a key of the cluster's.
func (r Request) namesOnPurpose(key string) bool {
	return slices.ContainsFunc(r.Only, func(prefix string) bool {
		isWholeKey := strings.EqualFold(strings.TrimSpace(prefix), key)
		return isWholeKey || hasPrefix(key, prefix) && hasPrefix(prefix, "autoscaling")
	})
}

// checkPrefix refuses a misspelt prefix, which would pass for "no change".
func (r Request) checkPrefix(prefix string) error {
	keys := slices.Concat(r.Source.Schema.Keys(), r.Target.Schema.Keys(), settings.Keys(r.Source.Settings, r.Target.Settings))
	matching := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !hasPrefix(key, prefix) })
	isCopied := func(key string) bool { return key != settings.KeyVersion && !strings.HasPrefix(key, settings.KeySize) }
	switch {
	case strings.TrimSpace(prefix) == "":
		return fmt.Errorf("--only needs the start of a key, such as %s", settings.KubeletPrefix)
	case len(matching) == 0:
		var sections []string
		for _, key := range keys {
			section, _, _ := strings.Cut(key, ".")
			sections = append(sections, section, key)
		}
		return fmt.Errorf("no setting of either pool starts with %q%s",
			prefix, words.Suggest(prefix, sections, "docs/settings.md lists the keys"))
	case !slices.ContainsFunc(matching, isCopied):
		return fmt.Errorf("--like never copies %s; give it as %s=VALUE", matching[0], matching[0])
	}
	return nil
}

// overrides reports whether one of the operator's own edits decides a key.
func (r Request) overrides(key string) bool {
	return slices.ContainsFunc(r.Edits, func(edit settings.Edit) bool {
		ref, known := r.Target.Schema.Lookup(settings.SettingKey(strings.TrimSpace(edit.Key)))
		return known && (ref.Key == key || ref.Whole() && strings.HasPrefix(key, ref.Key+"."))
	})
}

// copying leaves out what only the provider's own rules show cannot be copied, and says why.
func (r Request) copying(differences []Difference, previewer Previewer) plan.Change {
	for {
		var change plan.Change
		for _, difference := range differences {
			if difference.Reach == Always {
				change.Edits = append(change.Edits, difference.Edits()...)
			}
		}
		change.Edits = append(change.Edits, r.Edits...)
		droppedAny := r.dropRefused(differences, previewer.Preview(r.Target, change))
		if !droppedAny {
			change.Remarks = r.remarks(differences)
			return change
		}
	}
}

// dropRefused gives up what cannot be unset, and another cloud's values that this one does not take.
// Any other refusal is left to stop the whole edit.
func (r Request) dropRefused(differences []Difference, planned *plan.Plan) (droppedAny bool) {
	for i, difference := range differences {
		mayDrop := difference.Reach == Always && (!difference.Value.Set || r.Source.Schema != r.Target.Schema)
		if !mayDrop {
			continue
		}
		ref, _ := r.Target.Schema.Lookup(difference.Key)
		for _, finding := range planned.Findings {
			if finding.Severity == diagnostic.Refused && finding.Key == ref.Key {
				differences[i].Reach = Never
				differences[i].Reason = strings.TrimLeft(strings.TrimPrefix(finding.Message, ref.Key), ": ")
				droppedAny = true
			}
		}
	}
	return droppedAny
}

// remarks has one finding for each reason why something was not copied.
func (r Request) remarks(differences []Difference) []diagnostic.Finding {
	var firsts []Difference
	keys := map[string][]string{}
	for _, difference := range differences {
		if difference.Reach == Always || difference.Reach == Aside {
			continue
		}
		if keys[difference.Reason] == nil {
			firsts = append(firsts, difference)
		}
		keys[difference.Reason] = append(keys[difference.Reason], difference.Key)
	}
	var findings []diagnostic.Finding
	for _, first := range firsts {
		finding := diagnostic.Finding{Severity: diagnostic.Warning, Covers: keys[first.Reason]}
		finding.Message = fmt.Sprintf("not copied from %s: %s (%s)",
			r.Source.Short(), strings.Join(finding.Covers, ", "), first.Reason)
		if first.Reach == WhenNamed {
			finding.Severity = diagnostic.Note
			finding.Message += "; name a key with --only to copy it"
		}
		findings = append(findings, finding)
	}
	return findings
}
