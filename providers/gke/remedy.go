package gke

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model"
	"pooldeck/model/words"
)

// stockOutCodes are GKE's and Compute's codes for a zone that has run out of a machine.
var stockOutCodes = []string{"GCE_STOCKOUT", "ZONE_RESOURCE_POOL_EXHAUSTED"}

// zoneInMessage also finds the zone in a resource's link.
var zoneInMessage = regexp.MustCompile(`[a-z]+-[a-z]+\d+-[a-z0-9]+`)

// remedy proposes other zones for a pool whose machines have run out in one.
func remedy(pool *model.Pool, siblings []*model.Pool) model.Remedy {
	messages := strings.Join(pool.Messages, " ")
	evidence := messages + gjson.Get(pool.Raw.JSON(), "conditions.#.code").Raw
	zones := zonesOf(pool, pool.Settings)
	isStockOut := slices.ContainsFunc(stockOutCodes, func(code string) bool { return strings.Contains(evidence, code) })
	if !isStockOut || len(zones) == 0 {
		return model.Remedy{}
	}
	var kept []string
	if len(zones) > 1 {
		kept = without(zones, zoneInMessage.FindAllString(messages, -1))
	}
	failing := without(zones, kept)
	if len(failing) == 0 {
		return proposeZones("take the zone that has run out of machines out of zones", zones)
	}
	var used []string
	for _, sibling := range siblings {
		used = append(used, zonesOf(sibling, sibling.Settings)...)
	}
	spare := without(used, zones)
	if len(spare) == 0 && len(kept) > 0 {
		return proposeZones("take "+words.All(failing)+" out of zones", kept)
	}
	// Not every region has a zone a. The plan checks that the chosen zone offers the machine type.
	region := regionOf(zones[0])
	spare = append(spare, without([]string{region + "-b", region + "-c"}, zones)...)
	if len(spare) == 0 {
		return proposeZones("move the pool to another zone of "+region, zones)
	}
	return proposeZones("try "+spare[0]+" in place of "+words.All(failing), append(kept, spare[0]))
}

func proposeZones(advice string, zones []string) model.Remedy {
	return model.Remedy{Advice: advice, Fix: map[string]string{keyZones: strings.Join(zones, ",")}}
}
