package kubelet

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// shortestFragment is long enough to be part of a name by intent, not by chance.
const shortestFragment = 6

// nearest finds the candidate that text most likely misspells or shortens, or "".
func nearest(text string, candidates []string) string {
	text = strings.ToLower(text)
	best := ""
	bestDistance := len(text)/5 + 1
	for _, candidate := range candidates {
		// The difference in length bounds the distance, and spares the work on huge input.
		if gap := len(candidate) - len(text); max(gap, -gap) >= bestDistance {
			continue
		}
		if distance := levenshtein.ComputeDistance(text, strings.ToLower(candidate)); distance < bestDistance {
			best = candidate
			bestDistance = distance
		}
	}
	if best == "" && len(text) >= shortestFragment {
		holdsText := func(name string) bool { return strings.Contains(strings.ToLower(name), text) }
		if at := slices.IndexFunc(candidates, holdsText); at >= 0 {
			return candidates[at]
		}
	}
	return best
}
