package anthos

import (
	"slices"
	"strings"

	"pooldeck/model/plan"
	"pooldeck/model/settings"
	"pooldeck/providers/google"
)

// Flags maps the key of a row to the gcloud flags that carry its new value. A row that gcloud cannot change has no entry.
type Flags map[string][]string

// PlainFlags writes --FLAG=VALUE for each key of a map from keys to flags.
func PlainFlags(names map[string]string, values settings.Values) Flags {
	flags := Flags{}
	for key, name := range names {
		flags[key] = []string{"--" + name + "=" + values.Get(key).Text}
	}
	return flags
}

// Command is the gcloud command for a step, or "" when a setting has no flag or would need an empty one.
func Command(draft *plan.Draft, step plan.Step, flags Flags, command ...string) string {
	var chosen []string
	for _, diff := range step.Diff {
		ofRow, hasFlags := flags[draft.Pool.Schema.Row(diff.Key).Key]
		if !hasFlags || slices.ContainsFunc(ofRow, hasEmptyValue) {
			return ""
		}
		for _, flag := range ofRow {
			if !slices.Contains(chosen, flag) {
				chosen = append(chosen, flag)
			}
		}
	}
	return google.Gcloud(draft.Pool, slices.Concat(command, []string{"--cluster=" + draft.Pool.Cluster}, chosen)...)
}

func hasEmptyValue(flag string) bool {
	_, value, takesValue := strings.Cut(flag, "=")
	return takesValue && value == ""
}
