package apply

import (
	"context"
	"errors"
	"slices"

	"pooldeck/model"
	"pooldeck/model/journal"
	"pooldeck/model/words"
)

// conclude gives the migration's entry its result and message.
func (r *migrationRun) conclude(ctx context.Context, err error) {
	entry, m := &r.entry, r.planned.Migration
	if err == nil {
		entry.Result = journal.Done
		entry.Message = r.describeEnd()
		return
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		entry.Timeout = "" // a rerun would otherwise stop at the same place
	}
	entry.Result = journal.Partial
	if !entry.Changed() {
		entry.Result = journal.NotSent
		entry.Message = err.Error()
		return
	}
	kept := "No node was removed"
	if slices.ContainsFunc(entry.Pools, removesNodes) || m.Empty == nil && !m.MovesPods() {
		kept = ""
	}
	entry.Message = sentences("stopped: "+err.Error(), kept, unfinishedMigrationNotice(*entry))
}

func removesNodes(member journal.Entry) bool {
	return member.Changed() && (member.Kind == model.DeleteKind || shrinks(member))
}

func (r *migrationRun) describeEnd() string {
	m := r.planned.Migration
	moved := "its pods have moved, and " + m.To.Name + " is in service"
	left := "`pooldeck undo " + r.entry.ID + "` makes " + r.pool.Name + " usable again"
	switch {
	case m.Delete != nil && m.Delete.Kind == model.DeleteKind:
		return sentences(moved, r.pool.Name+" is deleted")
	case m.Empty != nil && m.Empty.SizeAfter.N == 0, r.pool.Size().Known && r.pool.Size().N == 0:
		return sentences(moved, r.pool.Name+" has no nodes; "+left)
	}
	return sentences(moved, "What is left of "+r.pool.Name+" stays cordoned; "+left)
}

// unfinishedMigrationNotice names the nodes that are left cordoned, and the two ways on.
func unfinishedMigrationNotice(entry journal.Entry) string {
	const mostNamed = 10
	cordoned := ""
	if nodes := entry.Cordoned(); len(nodes) > 0 {
		cordoned = "Left cordoned: " + words.FirstFew(nodes, mostNamed)
	}
	return sentences(cordoned,
		"Running the same command again resumes it, and `pooldeck undo "+entry.ID+"` makes the old pool usable again")
}
