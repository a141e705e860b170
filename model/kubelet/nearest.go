package kubelet

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// nearest finds the candidate that text most likely misspells, or "".
func nearest(text string, candidates []string) string {
	text = strings.ToLower(text)
	best, bestDistance := "", len(text)/3+1
	for _, candidate := range candidates {
		// The difference in length bounds the distance, and spares the work on huge input.
		if gap := len(candidate) - len(text); max(gap, -gap) >= bestDistance {
			continue
		}
		if distance := levenshtein.ComputeDistance(text, strings.ToLower(candidate)); distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	return best
}
