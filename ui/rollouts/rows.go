package rollouts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

const rowHeight = 3

// rows describes operations to the list.
type rows struct{ shared screen.Shared }

func poolOf(operation model.Operation, fleet *model.Fleet) *model.Pool {
	i := slices.IndexFunc(fleet.Pools, operation.Concerns)
	if i < 0 {
		return nil
	}
	return fleet.Pools[i]
}

func (rows) Same(a, b model.Operation) bool { return a.ID == b.ID }

func (r rows) Searchable(operation model.Operation) (string, *model.Pool) {
	address := operation.Source.String() + "/" + operation.Place.Location + "/" + describe.Target(operation)
	words := []string{address, operation.Kind, string(operation.Status), operation.Stage, operation.ID, operation.Message}
	if stall := describe.Stall(operation, r.shared.Now()); stall != "" {
		words = append(words, "stalled", stall)
	}
	return strings.Join(words, " "), poolOf(operation, r.shared.Fleet())
}

// standing is how an operation is doing, and why.
type standing struct {
	glyph          string
	role           text.Role
	status, reason string
}

func (r rows) standingOf(operation model.Operation) standing {
	status := string(operation.Status)
	stall := describe.Stall(operation, r.shared.Now())
	switch {
	case operation.Status == model.Failed:
		return standing{"✖", text.Bad, "FAILED", operation.ID + ": " + operation.Message}
	case operation.Status == model.Succeeded:
		return standing{"✔", text.Good, status, stall}
	case operation.Status != model.InProgress:
		return standing{"○", text.Warn, status, stall}
	case stall != "":
		return standing{"▲", text.Warn, "STALLED", stall}
	}
	return standing{"◐", text.Busy, cmp.Or(operation.Stage, status), ""}
}

func (r rows) Row(operation model.Operation, area layout.Area) []text.Line {
	const indent, widestBar = 4, 30
	standing := r.standingOf(operation)
	target := text.Of(text.Strong, describe.Target(operation))
	if pool := poolOf(operation, r.shared.Fleet()); pool != nil && r.shared.IsMarked(pool) {
		target = text.Of(text.Marked, "◆ "+describe.Target(operation))
	}
	title := text.Of(standing.role, standing.glyph+" ").
		Join(target).
		Add(text.Dim, "  "+operation.Source.Provider+"  ").
		Add(text.Plain, operation.Kind+"  ").
		Add(standing.role, standing.status)

	progress := text.Space(indent)
	if operation.Total > 0 {
		counts := fmt.Sprintf(" %d/%d nodes", operation.Done, operation.Total)
		if operation.FailedNodes > 0 {
			counts += fmt.Sprintf(", %d failed", operation.FailedNodes)
		}
		bar := widget.Progress(area.Theme, operation, min(area.Width/7, widestBar))
		progress = progress.Join(bar).Add(text.Plain, counts+"  ")
	}
	progress = progress.Add(text.Dim, widget.Timing(operation, r.shared.Now()))
	return []text.Line{title, progress, text.Space(indent).Add(standing.role, standing.reason)}
}
