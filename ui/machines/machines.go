// Package machines is the picker of the machine types that a pool's zones offer.
package machines

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/kubelet"
	"pooldeck/model/words"
	"pooldeck/ui/picker"
	"pooldeck/ui/screen"
)

// Lister asks a provider what it offers.
type Lister interface {
	MachineTypes(ctx context.Context, pool *model.Pool) ([]model.MachineType, error)
}

// Question is what the picker is asked.
type Question struct {
	// Pool has the zones to look in.
	Pool *model.Pool
	// AllocationWith is what a node of a type would leave for pods. It is called off the event loop.
	AllocationWith func(machineType string) kubelet.Allocation
	// From comes back in the ChosenMsg.
	From screen.ID
}

// ChosenMsg is the answer.
type ChosenMsg struct {
	From screen.ID
	Name string
}

// Dialog is a picker that fills itself.
type Dialog struct {
	*picker.Picker
	ctx      context.Context
	id       screen.ID
	lister   Lister
	question Question
	listed   []picker.Item
}

type listedMsg struct {
	id    screen.ID
	items []picker.Item
	err   error
}

// New asks for the types once it is open. One that is not listed, such as a custom type, can be typed.
func New(ctx context.Context, lister Lister, question Question) *Dialog {
	d := &Dialog{ctx: ctx, id: screen.NewID(), lister: lister, question: question}
	d.Picker = picker.NewOpenEnded("Machine type → allocatable", nil, d.typedItem)
	return d
}

// typedItem stays out of the way while the text is part of a listed type's name.
func (d *Dialog) typedItem(typed string) picker.Item {
	item := picker.Item{Name: typed, Note: "as typed", Request: ChosenMsg{From: d.question.From, Name: typed}}
	if slices.ContainsFunc(d.listed, func(listed picker.Item) bool { return strings.Contains(listed.Name, typed) }) {
		item.Unavailable = "It is part of a listed name."
	}
	return item
}

// DialogWidth leaves room for the figures.
func (*Dialog) DialogWidth(available int) int { return min(available, 96) }

// Update fills the picker, and leaves the rest to it.
func (d *Dialog) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.OpenedMsg:
		d.Set(nil, "Asking which types the pool's zones offer…")
		return screen.Run(list(d.ctx, d.id, d.lister, d.question))
	case listedMsg:
		if msg.id == d.id {
			d.receive(msg)
		}
	}
	return d.Picker.Update(msg)
}

func (d *Dialog) receive(msg listedMsg) {
	status := ""
	if msg.err != nil {
		status = "The types cannot be listed: " + msg.err.Error() + ". You can still type one."
	}
	d.listed = msg.items
	d.Set(msg.items, status)
	d.GoToTicked()
}

func list(ctx context.Context, id screen.ID, lister Lister, question Question) tea.Cmd {
	return func() tea.Msg {
		offered, err := lister.MachineTypes(ctx, question.Pool)
		slices.SortStableFunc(offered, byFamilyAndSize)
		var items []picker.Item
		for _, machine := range offered {
			items = append(items, question.item(machine))
		}
		return listedMsg{id: id, items: items, err: err}
	}
}

// byFamilyAndSize puts n2-standard-8 before n2-standard-16.
func byFamilyAndSize(a, b model.MachineType) int {
	return cmp.Or(cmp.Compare(family(a.Name), family(b.Name)), cmp.Compare(a.CPUs, b.CPUs), cmp.Compare(a.MemoryMiB, b.MemoryMiB))
}

// family is a name without its last part, which is the size on every cloud.
func family(name string) string { return name[:max(strings.LastIndexAny(name, ".-"), 0)] }

func (q Question) item(machine model.MachineType) picker.Item {
	allocation := q.AllocationWith(machine.Name)
	show := func(resource describe.Resource) string {
		share := resource.Of(allocation)
		return resource.Show(share, share.Allocatable)
	}
	item := picker.Item{
		Name: machine.Name,
		IsOn: slices.Contains(q.Pool.MachineTypes(), machine.Name),
		Note: fmt.Sprintf("%3d CPU %6s  %-5s → %6s CPU %8s", machine.CPUs, words.Bytes(machine.MemoryMiB<<20),
			cmp.Or(machine.Architecture, "?"), show(describe.CPU), show(describe.Memory)),
		Request: ChosenMsg{From: q.From, Name: machine.Name},
	}
	switch {
	case len(machine.MissingIn) == 0:
	case q.Pool.Schema.Machines.NeedEveryZone:
		item.Unavailable = "It is not offered in " + words.All(machine.MissingIn) + "."
	default:
		item.Note += "  not in " + words.All(machine.MissingIn)
	}
	return item
}
