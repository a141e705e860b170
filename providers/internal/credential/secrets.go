package credential

import (
	"net/url"
	"slices"
	"strings"
	"sync"
)

// Anything shorter is a placeholder such as "demo", and removing it would eat
// ordinary words. No cloud issues a secret so short.
const shortestSecret = 8

// Secrets remembers secret strings in order to remove them from text. The zero
// value is ready, and safe for concurrent use.
type Secrets struct {
	mu sync.RWMutex
	// Longest first, so that a secret holding another is removed whole.
	spellings []string
}

// Add remembers values, as they are and as URLs and JSON spell them.
func (s *Secrets) Add(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		value = strings.TrimSpace(value)
		if len(value) < shortestSecret || slices.Contains(s.spellings, value) {
			continue
		}
		inURL := url.QueryEscape(value)
		// Some signature errors quote the query, escaped a second time.
		inSignature := url.QueryEscape(inURL)
		inJSON := strings.ReplaceAll(value, "\n", `\n`)
		s.spellings = append(s.spellings, slices.Compact([]string{value, inJSON, inURL, inSignature})...)
		slices.SortFunc(s.spellings, func(a, b string) int { return len(b) - len(a) })
	}
}

// Scrub returns text with every remembered secret replaced.
func (s *Secrets) Scrub(text string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, secret := range s.spellings {
		text = strings.ReplaceAll(text, secret, "[redacted]")
	}
	return text
}
