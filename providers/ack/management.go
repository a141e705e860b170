package ack

import (
	"slices"

	"pooldeck/model"
)

func settleManagement(draft *model.Draft) {
	features := []string{model.KeyAutoRepair, keyAutoUpgrade, keyAutoFix}
	turnsOn := slices.ContainsFunc(features, func(key string) bool { return draft.Changed(key) && draft.Values.Is(key) })
	if !turnsOn || draft.Values.Is(keyManaged) || draft.Change.Exact {
		return
	}
	if draft.Asked(keyManaged) {
		draft.Refuse(keyManaged, "ACK repairs and upgrades only pools that it manages; set %s=true", keyManaged)
	}
	draft.Derive(keyManaged, model.Is("true"), "ACK repairs and upgrades only pools that it manages")
	for _, key := range features {
		if draft.Values.Is(key) && !draft.Changed(key) {
			draft.Add(model.Warning, key, "%s is already true, and takes effect once the pool is managed", key)
		}
	}
}
