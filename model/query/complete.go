package query

import (
	"iter"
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
	const mostOffers = 50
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
		candidates = field.valueCandidates(pools)
	} else if text[start:] != "" {
		candidates = c.keyCandidates(text[start:], pools)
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

// sample thins a large fleet out, so that a keystroke stays within a frame.
func sample(pools []*model.Pool) iter.Seq[*model.Pool] {
	const mostPools = 2000
	step := len(pools)/mostPools + 1
	return func(yield func(*model.Pool) bool) {
		for i := 0; i < len(pools); i += step {
			if !yield(pools[i]) {
				return
			}
		}
	}
}

func (f Field) valueCandidates(pools []*model.Pool) []string {
	if f.Kind == settings.Bool {
		return []string{"false", "true"}
	}
	if len(f.Choices) > 0 {
		return slices.Clone(f.Choices)
	}
	var values []string
	for pool := range sample(pools) {
		switch cell := f.Of(pool); {
		case !cell.Set || strings.ContainsAny(cell.Text, " ~"):
		case f.isList():
			values = append(values, strings.Split(cell.Text, ",")...)
		default:
			values = append(values, cell.Text)
		}
	}
	return values
}

// keyCandidates lists every key, and once a map's name has been typed, the entries that the pools have in it.
func (c *Catalog) keyCandidates(typed string, pools []*model.Pool) []string {
	var keys []string
	for _, key := range c.Keys() {
		isMap := strings.HasSuffix(key, ".")
		if !isMap {
			keys = append(keys, key+"=")
			continue
		}
		keys = append(keys, key)
		if !strings.HasPrefix(typed, key) {
			continue
		}
		for pool := range sample(pools) {
			for _, entry := range pool.Settings.Under(key) {
				keys = append(keys, entry.Key+"=")
			}
		}
	}
	return keys
}
