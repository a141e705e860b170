package rollouts

import (
	"cmp"
	"slices"
	"time"

	"pooldeck/model/journal"
	"pooldeck/model/words"
	"pooldeck/ui/layout"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// recentBatches leaves out those that ended more than an hour ago. An interrupted one has not ended.
func recentBatches(batches []journal.Status, now time.Time) []journal.Status {
	return slices.DeleteFunc(slices.Clone(batches), func(status journal.Status) bool {
		return status.State == journal.Ended && now.Sub(status.Ended) > time.Hour
	})
}

// batchRow has the columns of an operation's row.
func batchRow(status journal.Status, now time.Time, area layout.Area) []text.Line {
	glyph, role := widget.BatchLook(status)
	standing := text.Of(role, glyph+" "+status.Standing()+" ")
	standing = standing.Fit(max(standing.Width(), standingWidth))
	age := text.Of(text.Dim, batchAge(status, now)+" ")
	room := area.Width - cursorWidth - standing.Width() - age.Width()
	title := standing.Join(text.Of(text.Strong, status.Title).Clip(room-1).Fit(room), age)

	bar := widget.BatchProgress(area.Theme, status, min(area.Width/7, widestBar))
	progress := text.Space(indent).Join(bar).Add(text.Plain, " "+status.Count()+" done")
	progress = progress.Fit(cursorWidth + standingWidth + min(area.Width/3, widestTarget) + 1)
	return []text.Line{title, progress.Add(role, status.Doing(now))}
}

func batchAge(status journal.Status, now time.Time) string {
	if status.State.IsLive() {
		return words.Age(now.Sub(status.Started))
	}
	return words.Age(now.Sub(cmp.Or(status.Ended, status.Started))) + " ago"
}

func batchFacts(status journal.Status, now time.Time) []fact {
	_, role := widget.BatchLook(status)
	started := "by " + status.User + ", journal entry " + status.ID
	if status.Detached {
		started += ", in the background"
	}
	return []fact{
		{"batch", text.Plain, status.Title},
		{"now", role, status.Doing(now)},
		{"started", text.Plain, started},
	}
}
