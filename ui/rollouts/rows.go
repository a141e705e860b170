package rollouts

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/activity"
	"pooldeck/model/describe"
	"pooldeck/model/journal"
	"pooldeck/model/words"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

const rowHeight = 2

const cursorWidth, standingWidth, widestTarget, widestBar, indent = 2, 12, 36, 22, 4

// standing is how an operation is doing. The screen lists them in this order.
type standing int

const (
	stalled standing = iota
	failed
	paused
	running
	cancelled
	succeeded
)

func (s standing) String() string {
	return [...]string{"stalled", "failed", "paused", "running", "cancelled", "succeeded"}[s]
}

func standingOf(operation model.Operation, now time.Time) standing {
	switch {
	case operation.Stalled(now):
		return stalled
	case operation.Status == model.Failed:
		return failed
	case operation.Status == model.Paused:
		return paused
	case operation.Status == model.Cancelled:
		return cancelled
	case operation.Status == model.Succeeded:
		return succeeded
	}
	return running
}

// row is a batch or, if that is nil, an operation.
type row struct {
	batch *journal.Status
	activity.Activity
}

// rows describes batches and operations to the list.
type rows struct{ shared screen.Shared }

func poolOf(operation model.Operation, fleet *model.Fleet) *model.Pool {
	i := slices.IndexFunc(fleet.Pools, operation.Concerns)
	if i < 0 {
		return nil
	}
	return fleet.Pools[i]
}

func (rows) Same(a, b row) bool {
	if a.batch != nil && b.batch != nil {
		return a.batch.ID == b.batch.ID
	}
	return a.ID == b.ID
}

func (r rows) Searchable(item row) (string, *model.Pool) {
	now := r.shared.Now()
	if item.batch != nil {
		return item.batch.Line(now) + " " + item.batch.User, nil
	}
	address := item.Source.String() + "/" + item.Place.Location + "/" + describe.Target(item.Operation)
	parts := []string{
		address, item.What(), item.Kind, item.Outcome(), standingOf(item.Operation, now).String(),
		item.Stage, item.ID, item.Message, describe.Stall(item.Operation, now), item.Entry.User,
	}
	return strings.Join(parts, " "), poolOf(item.Operation, r.shared.Fleet())
}

func (r rows) Row(item row, area layout.Area) []text.Line {
	if item.batch != nil {
		return batchRow(*item.batch, r.shared.Now(), area)
	}
	return r.operationRow(item.Activity, area)
}

// operationRow has the pool, the change and the standing on one line, and the progress and its reason on the next.
func (r rows) operationRow(item activity.Activity, area layout.Area) []text.Line {
	now := r.shared.Now()
	glyph, role := widget.OperationLook(item.Operation, now)
	standing := standingOf(item.Operation, now)
	word := standing.String()
	if standing <= failed {
		word = strings.ToUpper(word)
	}
	target := text.Of(text.Strong, describe.Target(item.Operation))
	if pool := poolOf(item.Operation, r.shared.Fleet()); pool != nil && r.shared.IsMarked(pool) {
		target = text.Of(text.Marked, "◆ "+describe.Target(item.Operation))
	}
	targetWidth := min(area.Width/3, widestTarget)
	title := text.Of(role, glyph+" "+word).Fit(standingWidth).Join(target.Fit(targetWidth), text.Space(1))
	age := text.Of(text.Dim, ageOf(item.Operation, now)+" ")
	room := area.Width - cursorWidth - title.Width() - age.Width()
	title = title.Join(text.Of(text.Accent, item.What()).Clip(room-1).Fit(room), age)

	progress := text.Space(indent)
	reason := reasonOf(item, role, now)
	if item.Total > 0 || reason == nil {
		progress = progress.Join(progressOf(item.Operation, area)).Fit(cursorWidth + standingWidth + targetWidth + 1)
	}
	return []text.Line{title, progress.Join(reason)}
}

// ageOf is how long the operation has run or, once it has ended, how long ago that was.
func ageOf(operation model.Operation, now time.Time) string {
	if !operation.InFlight() && !operation.Ended.IsZero() {
		return words.Age(now.Sub(operation.Ended)) + " ago"
	}
	elapsed, known := operation.Elapsed(now)
	if !known {
		return "?"
	}
	return words.Age(elapsed)
}

func progressOf(operation model.Operation, area layout.Area) text.Line {
	if operation.Total == 0 {
		return text.Of(text.Dim, "no node counts")
	}
	counts := text.Of(text.Plain, fmt.Sprintf(" %d/%d nodes", operation.Done, operation.Total))
	if operation.FailedNodes > 0 {
		counts = counts.Add(text.Bad, fmt.Sprintf(", %d failed", operation.FailedNodes))
	}
	return widget.Progress(area.Theme, operation, min(area.Width/7, widestBar)).Join(counts)
}

// reasonOf says why an operation is stuck or has stopped, or else when it should end.
func reasonOf(item activity.Activity, role text.Role, now time.Time) text.Line {
	left, hasEstimate := item.Remaining(now)
	switch {
	case item.Stalled(now):
		return text.Of(role, describe.Stall(item.Operation, now))
	case item.Status == model.Failed:
		return text.Of(role, item.Message)
	case item.Status == model.Cancelled:
		return text.Of(text.Dim, item.Outcome())
	case item.IsCancelled && item.InFlight():
		return text.Of(text.Dim, "being cancelled")
	case hasEstimate:
		return text.Of(text.Dim, "~"+words.Age(left)+" left")
	case item.Entry.User != "":
		return text.Of(text.Dim, "by "+item.Entry.User)
	}
	return nil
}
