package output

import (
	"time"

	"pooldeck/model/journal"
	"pooldeck/model/words"
)

// Batches prints how far each batch has come.
func (p *Printer) Batches(format Format, statuses []journal.Status, now time.Time) {
	if format.Structured() {
		p.Value(format, append([]journal.Status{}, statuses...))
		return
	}
	rows := [][]string{{"ID", "STATE", "DONE", "AGE", "WHAT", "NOW"}}
	for _, status := range statuses {
		doing := ""
		if status.State != journal.Ended {
			doing = status.Doing(now)
		}
		age := words.Age(now.Sub(status.Started))
		rows = append(rows, []string{status.ID, status.Standing(), status.Count(), age, status.Title, doing})
	}
	p.Table(rows)
}
