package settings

// Effect is what a change does to a pool's nodes.
type Effect int

// The effects, mildest first.
const (
	Unstated Effect = iota
	NoEffect
	NewNodesOnly
	InPlace
	Resized // added or removed
	KubeletRestart
	Replaced
)

func (e Effect) String() string {
	return [...]string{"", "none", "new nodes only", "in place", "added or removed", "kubelet restart", "replaced"}[e]
}
