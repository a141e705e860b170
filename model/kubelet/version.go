package kubelet

import (
	"strconv"
	"strings"
)

// ReferenceVersion is the kubelet whose defaults stand in for an unknown version.
const ReferenceVersion = "1.34"

// release is the minor number of a Kubernetes 1.x version; zero is unknown.
type release int

const referenceRelease release = 34

// ValidVersion reports whether the rules can read a version. They treat any
// other text as an unknown version.
func ValidVersion(version string) bool { return parseRelease(version) != 0 }

func parseRelease(version string) release {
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
	return release(minor)
}

func (r release) String() string { return "1." + strconv.Itoa(int(r)) }

// before is false for an unknown release.
func (r release) before(other release) bool { return r != 0 && r < other }
