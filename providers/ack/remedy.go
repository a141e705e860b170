package ack

import (
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/settings"
)

// noAddressCode is ECS's error code for a vSwitch that has no free address. ACK passes it on inside a message.
const noAddressCode = "IpNotEnough"

func lacksAddresses(pool *model.Pool) bool {
	return slices.ContainsFunc(pool.Messages, func(message string) bool { return strings.Contains(message, noAddressCode) })
}

func vswitchesOf(pool *model.Pool) []string {
	return settings.SplitList(pool.Settings.Get(keyVSwitches).Text)
}

// remedy proposes one more vSwitch for a pool that has run out of addresses.
func remedy(pool *model.Pool, siblings []*model.Pool) model.Remedy {
	present := vswitchesOf(pool)
	if !lacksAddresses(pool) || len(present) == 0 {
		return model.Remedy{}
	}
	var candidates []string
	for _, sibling := range siblings {
		if !lacksAddresses(sibling) {
			candidates = append(candidates, vswitchesOf(sibling)...)
		}
	}
	candidates = append(candidates, strings.Fields(pool.Parent.Subnets)...)
	spare := slices.IndexFunc(candidates, func(id string) bool { return !slices.Contains(present, id) })
	if spare < 0 || len(present) >= mostVSwitches {
		return model.Remedy{
			Advice: "put a vSwitch that has free addresses in " + keyVSwitches,
			Fix:    map[string]string{keyVSwitches: strings.Join(present, ",")},
		}
	}
	return model.Remedy{
		Advice: "add " + candidates[spare] + ", which the cluster already uses, to " + keyVSwitches,
		Fix:    map[string]string{keyVSwitches: strings.Join(append(present, candidates[spare]), ",")},
	}
}
