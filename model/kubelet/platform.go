package kubelet

// Platform describes whoever configures the kubelet beneath the operator's settings.
// Each cloud declares its own, and no rule asks which one it is. Only Name is required.
type Platform struct {
	// Name is used in messages.
	Name string

	// Defaults replace the kubelet's own; "" hides one that is not known to hold.
	Defaults Settings
	// OldDefaults replace those in turn, in releases before OldDefaultsUntil.
	OldDefaults      Settings
	OldDefaultsUntil Release
	// EvictionHard is keyed by signal; nil means unknown.
	EvictionHard map[string]string

	// VisibleMemory and VisibleDisk estimate what the OS sees of a nominal machine; nil assumes a typical loss.
	VisibleMemory, VisibleDisk func(Machine) Amount
	// Reserve gives the default kubeReserved and systemReserved of a resource; nil means that both are unknown.
	Reserve func(Effective, *Resource) (kube, system Amount)

	// Offers lists the fields that an operator can set; nil means all.
	Offers []string
	// ReadOnlyPortSwitch names the boolean that the provider has in place of readOnlyPort, if it has one.
	ReadOnlyPortSwitch string
	// Limits checks what the provider documents beyond the kubelet's rules.
	Limits func(Limits)

	// Wrappers are the places where the provider's files hold a kubelet configuration. Each is the
	// end of a path of keys, such as ".config.kubelet"; "$" stands for the top of the object.
	Wrappers []string
	// Spelling is set where the provider has a schema of its own inside those wrappers.
	// A kubelet field that it does not offer is then refused there.
	Spelling *Spelling

	// NetworkSetsMaxPods: the default of maxPods comes from the pool's network.
	NetworkSetsMaxPods bool
	// RestartsInPlace: an edit restarts the kubelet instead of replacing the node.
	RestartsInPlace bool
	// MeetsPrerequisites: the provider sets the gates, reservations and
	// reservedMemory that its own fields need, and offers them only where they work.
	MeetsPrerequisites bool
	// MayMergeMaps: whether a partial map keeps the other defaults is
	// undocumented, and an empty one is how the API unsets it.
	MayMergeMaps bool
	// RejectsNewFields: a field newer than the version is an error, not ignored.
	RejectsNewFields bool
	// FoldsMemoryPolicy: the API takes the memory policy in either letter case.
	FoldsMemoryPolicy bool
}

// String is the name used in messages.
func (p *Platform) String() string { return p.Name }

// Effective is a node's configuration with the defaults filled in, as a platform's formulas and limits see it.
type Effective struct{ config *config }

// Machine is the node's hardware.
func (e Effective) Machine() Machine { return e.config.machine }

// Release is the kubelet's version; zero is unknown.
func (e Effective) Release() Release { return e.config.release }

// Capacity is what the OS sees of a resource.
func (e Effective) Capacity(r *Resource) Amount { return e.config.capacity(r) }

// MaxPods is the most pods that the node may run.
func (e Effective) MaxPods() Amount { return e.config.maxPods() }

// IsSet reports whether the operator set a key that this kubelet reads.
func (e Effective) IsSet(key string) bool { return e.config.has(key) }

// Text is the value that applies to a field, set or default.
func (e Effective) Text(key string) string { return e.config.text(key) }

// reservations are the platform's default kubeReserved and systemReserved.
func (c *config) reservations(r *Resource) (kube, system Amount) {
	if c.platform.Reserve == nil {
		return UnknownAmount(), UnknownAmount()
	}
	return c.platform.Reserve(Effective{c}, r)
}
