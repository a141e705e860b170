package menu

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
	"pooldeck/model/words"
	"pooldeck/ui/picker"
	"pooldeck/ui/screen"
)

// MigrateToNewMsg opens the form for the new pool of a migration.
type MigrateToNewMsg struct {
	screen.MigrateMsg
	Name string
}

// Migrate offers a new pool like the one that moves, and the other pools of its cluster.
// If the pool's latest migration stopped halfway, its target comes first.
func Migrate(request screen.MigrateMsg, fleet *model.Fleet, batches []journal.Status) *picker.Picker {
	pool := request.Pool
	unfinishedTarget := ""
	latest := slices.IndexFunc(batches, func(status journal.Status) bool { return status.From == pool.Key })
	if latest >= 0 && batches[latest].IsUnfinished() {
		unfinishedTarget = batches[latest].To
	}
	newPool := func(name string) picker.Item {
		return picker.Item{Name: name, Note: "a new pool like " + pool.Name, Request: MigrateToNewMsg{request, name}}
	}
	var first, siblings []picker.Item
	var taken []string
	for _, other := range fleet.Pools {
		if !other.SameCluster(pool) || other.Key == pool.Key {
			continue
		}
		taken = append(taken, other.Name)
		item := picker.Item{Name: other.Name, Note: describeTarget(other), Request: screen.ConfirmMsg{
			Title:  "Migrate " + pool.Short() + " to " + other.Name,
			Intent: plan.MigrateIntent{Pool: pool, To: other.Name, Delete: request.Delete},
		}}
		if other.Name == unfinishedTarget {
			item.Note = "go on with the migration that stopped"
			first = append(first, item)
		} else {
			siblings = append(siblings, item)
		}
	}
	items := slices.Concat(first, []picker.Item{newPool(nextName(pool.Name, taken))}, siblings)
	return picker.NewOpenEnded("Move the pods of "+pool.Short()+" to", items, newPool)
}

func describeTarget(pool *model.Pool) string {
	parts := pool.MachineTypes()
	if size := pool.Size(); size.Known {
		parts = append(parts, words.Plural(size.N, "node"))
	}
	if pool.Autoscaled() {
		parts = append(parts, "autoscaled")
	}
	if pool.Tainted() {
		parts = append(parts, "tainted")
	}
	return strings.Join(parts, ", ")
}

// nextName counts on from a name: web gives web-2, and web-2 gives web-3.
func nextName(name string, taken []string) string {
	base, number := name, 1
	if dash := strings.LastIndexByte(name, '-'); dash > 0 {
		if suffix, err := strconv.Atoi(name[dash+1:]); err == nil {
			base, number = name[:dash], suffix
		}
	}
	for {
		number++
		if next := fmt.Sprintf("%s-%d", base, number); !slices.Contains(taken, next) {
			return next
		}
	}
}
