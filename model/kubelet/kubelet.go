// Package kubelet judges a kubelet configuration before a node has to: what
// stops the kubelet, what starts but hurts, what a provider rejects, and how
// much of the machine is left for pods. It does no I/O.
package kubelet

import (
	"cmp"
	"slices"

	"pooldeck/model/diagnostic"
)

// Settings is a flat kubelet configuration under upstream names, with values
// as text. Maps are flattened ("evictionHard.memory.available"), lists and
// records are compact JSON, and a map that is present but empty is its bare
// name with "{}".
type Settings map[string]string

// Machine describes the hardware of one node. Zero means unknown throughout.
type Machine struct {
	CPUMillis, MemoryBytes, DiskBytes int64
	// Exact says that the figures are what the OS sees. Otherwise they are
	// nominal, and the platform estimates what the OS sees.
	Exact bool

	SharedCore, Ubuntu, Spot, ImageStreaming, Windows bool

	// LocalSSDs counts only the disks that back ephemeral storage.
	LocalSSDs int
	// MaxPods is the default that the pool's network gives.
	MaxPods        int
	PodCIDRMask    int
	NUMANodes      int
	HugePagesBytes int64

	// ReservedCPUMillis and ReservedMemoryBytes are the effective reservation
	// that the provider reports, which is preferred to its formula.
	ReservedCPUMillis, ReservedMemoryBytes int64
	// CreatedOn is the version that the pool was created with, which decides
	// the formula where an upgrade keeps the old one.
	CreatedOn string
}

// Node is a configuration in its context.
type Node struct {
	// Platform supplies defaults and limits; nil means Upstream.
	Platform *Platform
	// Version is "1.34", "v1.34.3", "1.33.3-vendor.1" or the like, or empty.
	Version string
	Machine Machine
	// Settings holds only what is set.
	Settings Settings
}

// SeverityWord is how `check` names a severity.
func SeverityWord(severity diagnostic.Severity) string {
	if severity == diagnostic.Warning {
		return "risky"
	}
	return severity.String()
}

// Verdict sums findings up as "ok", "risky" or "refused". Unchecked findings never change it.
func Verdict(findings []diagnostic.Finding) string {
	if !HasFault(findings) {
		return "ok"
	}
	worst := slices.MinFunc(findings, func(a, b diagnostic.Finding) int { return cmp.Compare(a.Severity, b.Severity) })
	return SeverityWord(worst.Severity)
}

// HasFault reports whether any finding is a refusal or a warning.
func HasFault(findings []diagnostic.Finding) bool {
	return slices.ContainsFunc(findings, func(f diagnostic.Finding) bool { return f.Severity <= diagnostic.Warning })
}
