package audit

import (
	"strings"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
)

// withRemedy adds to a broken pool's finding the edit that its cloud proposes, if there is one.
func withRemedy(finding diagnostic.Finding, pool *model.Pool, fleet []*model.Pool) diagnostic.Finding {
	isBroken := finding.Rule == ruleError || finding.Rule == ruleDegraded
	if !isBroken || pool.Schema.Remedy == nil {
		return finding
	}
	var siblings []*model.Pool
	for _, other := range fleet {
		if other != pool && other.Place.Cluster == pool.Place.Cluster && other.Location == pool.Location && other.Source() == pool.Source() {
			siblings = append(siblings, other)
		}
	}
	remedy := pool.Schema.Remedy(pool, siblings)
	if remedy.Advice != "" {
		finding.Message = strings.TrimSuffix(finding.Message, ".") + "; " + remedy.Advice
		finding.Fix = remedy.Fix
	}
	return finding
}
