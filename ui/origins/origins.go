// Package origins looks operations up in the journal, for the screens that say what each is changing.
package origins

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"pooldeck/model"
	"pooldeck/model/activity"
	"pooldeck/model/journal"
	"pooldeck/ui/screen"
)

// secondLookAfter covers an operation that is listed before the write which started it has journalled its ID.
const secondLookAfter = 3 * time.Second

// Journal is the record of writes.
type Journal interface {
	History() ([]journal.Entry, error)
}

// Finder reads the journal only when an operation appears or changes its status, and not for every snapshot.
type Finder struct {
	journal Journal
	origins activity.Origins
	err     error

	operations []model.Operation
	// asked holds the status that each operation had when it was last looked up.
	asked map[string]model.Status
	// awaited is the read under way, or zero. secondLook is the timer that follows a read.
	awaited, secondLook screen.ID
}

type foundMsg struct {
	id           screen.ID
	origins      activity.Origins
	err          error
	isSecondLook bool
}

type lookAgainMsg struct{ id screen.ID }

// NewFinder knows no origin yet.
func NewFinder(from Journal) *Finder { return &Finder{journal: from} }

// Explain is the operation with what is known of its origin so far.
func (f *Finder) Explain(operation model.Operation) activity.Activity {
	return f.origins.Explain(operation)
}

// Err is why the journal could not be read, or nil.
func (f *Finder) Err() error { return f.err }

// Want names the operations on screen.
func (f *Finder) Want(operations []model.Operation) screen.Reply {
	f.operations = operations
	isNews := func(operation model.Operation) bool { return f.asked[operation.ID] != operation.Status }
	if f.awaited != 0 || !slices.ContainsFunc(operations, isNews) {
		return screen.Reply{}
	}
	return f.read(false)
}

// Update takes the finder's own messages, and reports whether it now knows more.
func (f *Finder) Update(msg tea.Msg) (reply screen.Reply, learned bool) {
	switch msg := msg.(type) {
	case foundMsg:
		if msg.id == f.awaited {
			return f.receive(msg), true
		}
	case lookAgainMsg:
		if msg.id == f.secondLook && f.awaited == 0 {
			return f.read(true), false
		}
	}
	return screen.Reply{}, false
}

func (f *Finder) receive(msg foundMsg) screen.Reply {
	f.awaited = 0
	f.origins = msg.origins
	f.err = msg.err
	reply := f.Want(f.operations)
	if msg.isSecondLook {
		return reply
	}
	f.secondLook = screen.NewID()
	return reply.And(screen.Run(screen.After(secondLookAfter, lookAgainMsg{f.secondLook})))
}

func (f *Finder) read(isSecondLook bool) screen.Reply {
	f.awaited = screen.NewID()
	f.asked = map[string]model.Status{}
	for _, operation := range f.operations {
		f.asked[operation.ID] = operation.Status
	}
	id, from, operations := f.awaited, f.journal, f.operations
	return screen.Run(func() tea.Msg {
		entries, err := from.History()
		return foundMsg{id: id, origins: activity.FindOrigins(entries, operations), err: err, isSecondLook: isSecondLook}
	})
}
