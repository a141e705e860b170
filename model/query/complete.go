package query

import (
	"regexp"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/settings"
)

var comparison = regexp.MustCompile(`(?s)^([^!=<>]*)(!=|==|<=|>=|=|<|>)(.*)$`)

// Complete offers endings for the last term of a query: keys, or values that the pools have.
// Each offer is the whole text.
func (c *Catalog) Complete(text string, pools []*model.Pool) []string {
	const mostOffers, mostPools = 50, 2000
	start := strings.LastIndexAny(text, " \t") + 1
	if strings.HasPrefix(text[start:], "!") {
		start++
	}
	var candidates []string
	if match := comparison.FindStringSubmatch(text[start:]); match != nil {
		field, err := c.Field(match[1])
		if err != nil {
			return nil
		}
		start += len(match[1]) + len(match[2]) + strings.LastIndexAny(match[3], ",|") + 1
		if candidates = slices.Clone(field.Choices); field.Kind == settings.Bool {
			candidates = []string{"false", "true"}
		} else if len(candidates) == 0 {
			// A large fleet is sampled, so that a keystroke stays within a frame.
			for i := 0; i < len(pools); i += len(pools)/mostPools + 1 {
				if cell := field.Of(pools[i]); cell.Set && !strings.ContainsAny(cell.Text, " ~") {
					candidates = append(candidates, cell.Text)
				}
			}
		}
	} else if text[start:] != "" {
		for _, key := range c.Keys() {
			if !strings.HasSuffix(key, ".") {
				candidates = append(candidates, key+"=")
			} else if candidates = append(candidates, key); strings.HasPrefix(text[start:], key) {
				for i := 0; i < len(pools); i += len(pools)/mostPools + 1 {
					for _, entry := range pools[i].Settings.Under(key) {
						candidates = append(candidates, entry.Key+"=")
					}
				}
			}
		}
	}
	typed := strings.ToLower(text[start:])
	candidates = slices.DeleteFunc(candidates, func(candidate string) bool {
		return len(candidate) <= len(typed) || !strings.EqualFold(candidate[:len(typed)], typed)
	})
	slices.Sort(candidates)
	candidates = slices.Compact(candidates)
	offers := candidates[:min(len(candidates), mostOffers)]
	for i := range offers {
		offers[i] = text[:start] + offers[i]
	}
	return offers
}
