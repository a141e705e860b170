package describe

import (
	"fmt"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/settings"
)

// Purpose says what an operation does, as far as the provider tells. The words are the same on every cloud.
func Purpose(o model.Operation) string {
	switch {
	case o.Type == model.PoolCreation:
		return "create"
	case o.Type == model.NodeRepair:
		return "repair nodes"
	case o.Setting == settings.KeySize:
		return "resize"
	case o.Setting == settings.KeyVersion:
		return "upgrade nodes"
	case strings.HasSuffix(o.Setting, "."):
		return "change " + strings.TrimSuffix(o.Setting, ".") + " settings"
	}
	return o.Kind
}

// Changes says in a few words what a write asks for, as in "podPidsLimit → 4096".
// What pooldeck added by itself is left out, unless there is nothing else.
func Changes(changes []settings.Diff) string {
	const mostNamed = 2
	asked := slices.DeleteFunc(slices.Clone(changes), func(diff settings.Diff) bool { return diff.Note != "" })
	if len(asked) == 0 {
		asked = changes
	}
	var parts []string
	for _, diff := range asked[:min(len(asked), mostNamed)] {
		parts = append(parts, strings.TrimPrefix(diff.Key, settings.KubeletPrefix)+" → "+diff.New.String())
	}
	if others := len(asked) - len(parts); others > 0 {
		parts = append(parts, fmt.Sprintf("+%d more", others))
	}
	return strings.Join(parts, ", ")
}

// NodeShortfall says what is amiss with the nodes of a pool, or "".
func NodeShortfall(pool *model.Pool) string {
	if pool.Failed.N > 0 {
		return fmt.Sprintf("%d failed", pool.Failed.N)
	}
	if missing := pool.MissingNodes(); missing > 0 {
		return fmt.Sprintf("%d not ready", missing)
	}
	return ""
}
