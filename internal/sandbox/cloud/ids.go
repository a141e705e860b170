package cloud

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
)

// Seed derives identifiers, so that the same fleet has the same ones on every run.
type Seed uint64

// NewSeed starts from a name.
func NewSeed(name string) Seed {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name)) // a hash never fails
	return Seed(hash.Sum64())
}

// Child is an unrelated seed for each n (SplitMix64).
func (s Seed) Child(n int) Seed {
	x := s + Seed(n+1)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Below returns a number from 0 up to but excluding limit.
func (s Seed) Below(limit int) int { return int(uint64(s) % uint64(limit)) }

// Hex returns so many hexadecimal digits.
func (s Seed) Hex(digits int) string {
	out := make([]byte, digits)
	var bits Seed
	for i := range out {
		if i%16 == 0 {
			bits = s.Child(-1 - i)
		}
		out[i] = "0123456789abcdef"[bits&15]
		bits >>= 4
	}
	return string(out)
}

// UUID returns an identifier laid out as a version 4 UUID.
func (s Seed) UUID() string {
	h := s.Hex(30)
	return h[:8] + "-" + h[8:12] + "-4" + h[12:15] + "-a" + h[15:18] + "-" + h[18:]
}

// CompareVersions orders versions such as 1.35.6-gke.1310000 by their numbers.
func CompareVersions(a, b string) int { return slices.Compare(versionNumbers(a), versionNumbers(b)) }

func versionNumbers(version string) []int {
	var numbers []int
	for digits := range strings.FieldsFuncSeq(version, func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.Atoi(digits) // too many digits give the largest number
		numbers = append(numbers, n)
	}
	return numbers
}
