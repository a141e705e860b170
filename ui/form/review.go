package form

import (
	"fmt"
	"slices"
	"strings"

	"pooldeck/model/plan"
	"pooldeck/model/words"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

func (f *Form) change() plan.Change {
	return plan.Change{Edits: f.withLimitsForSize(edits(f.fields)), KeepLimitKind: true}
}

// preview plans the change as it stands.
func (f *Form) preview() {
	const mostPreviewed = 50 // the confirmation plans them all
	change := f.change()
	if f.template != nil {
		f.plan = f.previewer.PreviewCreate(strings.TrimSpace(f.fields[0].text), f.template, change)
		return
	}
	f.plan = nil
	previewed := f.pools[:min(len(f.pools), mostPreviewed)]
	refused := 0
	for _, pool := range previewed {
		planned := f.previewer.Preview(pool, change)
		if planned.Refused() {
			refused++
		}
		if f.plan == nil || len(f.plan.Steps) == 0 && len(planned.Steps) > 0 {
			f.plan = planned
		}
	}
	f.tally = ""
	if len(f.pools) > 1 && len(change.Edits) > 0 {
		f.tally = fmt.Sprintf("Shown for %s; %d of %s would be skipped.",
			f.plan.Pool.Short(), refused, words.Plural(len(previewed), "pool"))
	}
}

// review asks for the confirmation, or goes to what stands in its way.
func (f *Form) review() screen.Reply {
	change := f.change()
	if len(change.Edits) == 0 && f.template == nil {
		change.Edits = retyped(f.fields)
	}
	switch {
	case slices.ContainsFunc(f.fields, (*field).hasHalfAnEntry):
		f.focusFirst((*field).hasHalfAnEntry)
		return screen.Say(text.Warn, "Write the new entry as KEY=VALUE, or clear it.")
	case f.plan.Refused():
		keyAtFault := f.plan.Findings[0].Key
		f.focusFirst(func(line *field) bool { return line.key == keyAtFault })
		return screen.Say(text.Warn, "This cannot be sent as it is.")
	case f.template == nil && len(change.Edits) == 0:
		return screen.Say(text.Dim, "No change: nothing to send.")
	}
	return screen.Ask(screen.ConfirmMsg{Title: f.title, Intent: f.intent(change), From: f.id})
}

func (f *Form) intent(change plan.Change) plan.Intent {
	switch {
	case f.migration != nil:
		return plan.MigrateIntent{Pool: f.template, To: f.plan.Pool.Name, Change: change, Delete: f.migration.Delete}
	case f.template != nil:
		address := f.plan.Pool.Address
		address.Cluster = f.template.Place.Cluster
		return plan.CreateIntent{Address: address, Template: f.template, Change: change}
	case len(f.pools) == 1:
		return plan.EditIntent{Pool: f.pools[0], Change: change}
	}
	return plan.BatchIntent{Pools: f.pools, Change: change}
}
