package model

import (
	"slices"
	"strconv"
	"strings"
)

// VersionNumbers lists a version's numbers, the provider's build number included.
// Semantic-version libraries order a vendor's build suffix as a pre-release, which it is not.
func VersionNumbers(version string) []int {
	numbers := make([]int, 0, 4)
	for run := range strings.FieldsFuncSeq(version, func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.Atoi(run) // saturates on overflow, which still orders rightly
		numbers = append(numbers, n)
	}
	return numbers
}

// CompareVersions orders two versions.
func CompareVersions(a, b string) int { return slices.Compare(VersionNumbers(a), VersionNumbers(b)) }

// MinorsBehind is how many minor releases a version lags another, if both can be read.
func MinorsBehind(version, newer string) (int, bool) {
	ours := VersionNumbers(version)
	theirs := VersionNumbers(newer)
	if len(ours) < 2 || len(theirs) < 2 || ours[0] != theirs[0] {
		return 0, false
	}
	return theirs[1] - ours[1], true
}
