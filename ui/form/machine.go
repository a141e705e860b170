package form

import (
	"slices"
	"strings"

	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
	"pooldeck/ui/machines"
	"pooldeck/ui/screen"
)

// PickMachineMsg asks for the picker of machine types.
type PickMachineMsg struct{ Question machines.Question }

// hasMachinePicker is false for several pools, which may each have other zones.
func (f *Form) hasMachinePicker() bool {
	line := f.focused()
	isMachineType := line.kind == valueField && line.key == settings.KeyMachineType && line.locked == ""
	return isMachineType && len(f.pools) == 1 && f.pools[0].Schema.Machines != nil
}

// pickMachine offers the types in the zones that the form now gives, each with the form's other edits applied.
func (f *Form) pickMachine() screen.Reply {
	previewer, pool, template := f.previewer, f.pools[0], f.template
	change := f.change()
	others := slices.DeleteFunc(change.Edits, func(edit settings.Edit) bool { return edit.Key == settings.KeyMachineType })
	allocationWith := func(name string) kubelet.Allocation {
		change.Edits = append(slices.Clone(others), settings.Edit{Key: settings.KeyMachineType, Value: settings.Is(name)})
		if template != nil {
			return previewer.PreviewCreate("new", template, change).PoolAfter.Node().Allocation()
		}
		return previewer.Preview(pool, change).PoolAfter.Node().Allocation()
	}
	return screen.Ask(PickMachineMsg{machines.Question{Pool: f.plan.PoolAfter, AllocationWith: allocationWith, From: f.id}})
}

// takeMachine replaces the type. After a comma it adds one, for a cloud that takes several.
func (f *Form) takeMachine(name string) {
	line := f.focused()
	if strings.HasSuffix(line.text, ",") {
		name = line.text + name
	}
	line.set(name)
	f.focus(f.current)
}
