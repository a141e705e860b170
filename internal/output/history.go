package output

import (
	"time"

	"pooldeck/model/journal"
)

type entrySequence = func(yield func(journal.Entry, error) bool)

// History prints entries as they are read, so that a long journal is never in memory as a whole.
func (p *Printer) History(format Format, entries entrySequence) error {
	list := p.List(format)
	table := p.NewTable()
	table.Add("ENTRY", "TIME", "USER", "TARGET", "OUTCOME", "CHANGE")
	for entry, err := range entries {
		switch {
		case err != nil:
			return err
		case p.Err != nil:
			return nil // the printer keeps the failure
		case format.Structured():
			list.Add(entry)
		default:
			addEntry(table, &entry)
		}
	}
	if format.Structured() {
		list.End()
	} else {
		table.Print()
	}
	return nil
}

func addEntry(table *Columns, entry *journal.Entry) {
	id := entry.ID
	if entry.Batch != "" {
		id = "  " + id
	}
	table.Add(id, entry.Time.Local().Format(time.DateTime), entry.User, entry.Target, entry.Standing(), entry.Summary())
	for i := range entry.Pools {
		addEntry(table, &entry.Pools[i])
	}
}
