package kubelet

import (
	"cmp"
	"slices"
	"strings"
)

// Spelling says how a provider's API writes the kubelet's fields. The members of a group follow a dot.
type Spelling struct {
	// Renamed gives the kubelet's name for each field that is spelt or nested otherwise.
	Renamed map[string]string
	// Counts are whole numbers, which the API may quote and writes without their unit.
	Counts map[string]Count
	// Signals gives the kubelet's name for each eviction signal.
	Signals map[string]string
	// Groups hold fields that the kubelet keeps elsewhere.
	Groups []string
	// ReportedPrefix starts the members of groups that the provider reports and nobody sets.
	ReportedPrefix string
}

// Count is the kubelet's key for a whole number, and the unit that it needs there.
type Count struct{ Key, Unit string }

// respell gives the members under the kubelet's names. It records the counts itself, since they gain a unit.
func (f *flattener) respell(platform *Platform, members []value) ([]value, error) {
	spelling := platform.Spelling
	var renamed, all []value
	for _, member := range f.ungroup(platform, members) {
		count, isCount := spelling.Counts[member.key]
		if isCount {
			f.count(count, member)
			all = append(all, value{key: count.Key, line: member.line})
			continue
		}
		member.key = cmp.Or(spelling.Renamed[member.key], member.key)
		if slices.Contains(signalMaps, member.key) && member.shape == mapShape {
			member.children = spelling.renameSignals(member.children)
			err := findRepeat(member.children)
			if err != nil {
				return nil, err
			}
		}
		renamed = append(renamed, member)
		all = append(all, member)
	}
	return renamed, findRepeat(all)
}

func (f *flattener) ungroup(platform *Platform, members []value) []value {
	spelling := platform.Spelling
	var flat []value
	for _, member := range members {
		if !slices.Contains(spelling.Groups, member.key) {
			flat = append(flat, member)
			continue
		}
		if member.shape == nullShape || !f.hasType(member.key, member, recordKind) {
			continue
		}
		for _, child := range member.children {
			child.key = member.key + "." + child.key
			_, isCount := spelling.Counts[child.key]
			isReported := spelling.ReportedPrefix != "" && strings.HasPrefix(child.key, spelling.ReportedPrefix)
			if isCount || spelling.Renamed[child.key] != "" {
				flat = append(flat, child)
			} else if !isReported {
				note := "is no field of " + platform.Name + "'s that these rules know"
				f.strangers = append(f.strangers, unknownField(child.key, child, note))
			}
		}
	}
	return flat
}

func (f *flattener) count(count Count, v value) {
	f.recognised++
	switch {
	case v.shape == nullShape:
	case int64Kind.accepts(v.text):
		f.settings[count.Key] = v.text + count.Unit
	default:
		f.wrongType(v.key, v, int64Kind)
	}
}

func (s *Spelling) renameSignals(entries []value) []value {
	renamed := slices.Clone(entries)
	for i, entry := range renamed {
		renamed[i].key = cmp.Or(s.Signals[entry.key], entry.key)
	}
	return renamed
}

// findRepeat catches one field under two spellings.
func findRepeat(members []value) error {
	lines := map[string]int{}
	for _, member := range members {
		first, repeated := lines[member.key]
		if repeated {
			return duplicateKey(member, first)
		}
		lines[member.key] = member.line
	}
	return nil
}
