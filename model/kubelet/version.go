package kubelet

import (
	"strconv"
	"strings"
)

// ReferenceVersion is the kubelet whose defaults stand in for an unknown version.
const ReferenceVersion = "1.34"

// Release is the minor number of a Kubernetes 1.x version; zero is unknown.
type Release int

const referenceRelease Release = 34

// ValidVersion reports whether the rules can read a version. They treat any
// other text as an unknown version.
func ValidVersion(version string) bool { return ParseRelease(version) != 0 }

// ParseRelease reads a version with any patch and suffix. It is zero for other text.
func ParseRelease(version string) Release {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(version, "v"), "1.")
	if !ok {
		return 0
	}
	if end := strings.IndexAny(rest, ".-+"); end >= 0 {
		rest = rest[:end]
	}
	minor, err := strconv.ParseUint(rest, 10, 8)
	if err != nil {
		return 0
	}
	return Release(minor)
}

func (r Release) String() string { return "1." + strconv.Itoa(int(r)) }

// Before is false for an unknown release.
func (r Release) Before(other Release) bool { return r != 0 && r < other }
