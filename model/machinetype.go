package model

import (
	"strings"

	"pooldeck/model/settings"
)

// Architecture is a kind of CPU, as Kubernetes spells it. It is empty when unknown.
type Architecture string

// The architectures that nodes come in.
const (
	AMD64 Architecture = "amd64"
	ARM64 Architecture = "arm64"
)

// MachineType is a size of machine, as it is offered to one pool.
type MachineType struct {
	Name            string
	CPUs, MemoryMiB int64
	Architecture    Architecture
	// MissingIn lists those of the pool's zones that do not offer it.
	MissingIn []string
	// DiskTypes are the boot disks that it can use. It is nil when they are not known.
	DiskTypes []string
}

// MachineTypes names the types that the pool's nodes are made with. Some clouds take several.
func (p *Pool) MachineTypes() []string {
	return strings.FieldsFunc(p.Settings.Get(settings.KeyMachineType).Text, func(r rune) bool { return r == ',' })
}

// Architecture is that of the nodes which the pool would make now. It is unknown if its types differ in that.
func (p *Pool) Architecture() Architecture {
	if p.Schema.Machines == nil {
		return ""
	}
	var common Architecture
	for i, name := range p.MachineTypes() {
		architecture := p.Schema.Machines.Architecture(name)
		if i > 0 && architecture != common {
			return ""
		}
		common = architecture
	}
	return common
}

// MachineRules says how a cloud's pools relate to machine types.
type MachineRules struct {
	// Architecture does no I/O: it goes by what has been looked up, or else by the name.
	Architecture func(machineType string) Architecture
	// ZonesKey is the setting that decides which zones a pool's nodes are in.
	ZonesKey string
	// NeedEveryZone is set where a pool has nodes in each of its zones, so each must offer its type.
	NeedEveryZone bool
}
