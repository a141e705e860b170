package audit

import (
	"fmt"
	"strings"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/settings"
)

const oddOneOut = "odd-one-out"

// family is the pools of one name on one provider; across providers the defaults differ anyway.
type family struct {
	provider, name string
}

type census struct {
	total    int
	agreeing map[string][]*model.Pool // by fingerprint
	largest  string
}

type majorities map[family]*census

// chosen returns the kubelet settings that somebody decided on.
func chosen(pool *model.Pool) (values settings.Values, fingerprint string) {
	var text strings.Builder
	for _, entry := range pool.Settings.Under(settings.KubeletPrefix) {
		row := pool.Schema.Row(entry.Key)
		isDefault := row.Default != "" && row.Kind.Same(row.Default, entry.Text)
		if row.ServerFills || row.Group == settings.GroupNetwork || isDefault {
			continue
		}
		values = append(values, entry)
		if n, ok := row.Kind.Number(entry.Text); ok {
			fmt.Fprintf(&text, "%s=%.12g %t\n", entry.Key, n, strings.HasSuffix(entry.Text, "%"))
		} else {
			fmt.Fprintf(&text, "%s=%s\n", entry.Key, row.Kind.Show(entry.Text))
		}
	}
	return values, text.String()
}

func findMajorities(pools []*model.Pool) majorities {
	all := majorities{}
	for _, pool := range pools {
		name := family{pool.Provider, pool.Name}
		if all[name] == nil {
			all[name] = &census{agreeing: map[string][]*model.Pool{}}
		}
		count := all[name]
		_, fingerprint := chosen(pool)
		count.total++
		count.agreeing[fingerprint] = append(count.agreeing[fingerprint], pool)
		if len(count.agreeing[fingerprint]) > len(count.agreeing[count.largest]) {
			count.largest = fingerprint
		}
	}
	return all
}

func (m majorities) check(pool *model.Pool) (diagnostic.Finding, bool) {
	count := m[family{pool.Provider, pool.Name}]
	majority := count.agreeing[count.largest]
	if len(majority) == count.total || len(majority)*2 <= count.total {
		return diagnostic.Finding{}, false
	}
	ours, fingerprint := chosen(pool)
	if fingerprint == count.largest {
		return diagnostic.Finding{}, false
	}
	theirs, _ := chosen(majority[0])
	finding := diagnostic.Finding{Rule: oddOneOut, Severity: diagnostic.Note, Fix: map[string]string{}}
	var differences []string
	for _, diff := range pool.Schema.Diff(ours, theirs) {
		own := pool.Schema.Show(diff.Key, diff.Old)
		usual := pool.Schema.Show(diff.Key, diff.New)
		differences = append(differences, fmt.Sprintf("%s is %s, not %s", diff.Key, own, usual))
		finding.Fix[diff.Key] = diff.New.Text
	}
	finding.Message = fmt.Sprintf("differs from %d of the %d pools named %s, such as %s: %s",
		len(majority), count.total, pool.Name, majority[0].Short(), strings.Join(differences, "; "))
	return finding, true
}
