package kubelet

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Sizes are in bytes, and CPU in thousandths of a core.
const (
	KiB int64 = 1 << 10
	MiB int64 = 1 << 20
	GiB int64 = 1 << 30

	Core int64 = 1000

	// Unbounded exceeds any machine, yet a few of it add up without overflow.
	Unbounded int64 = 1 << 56
)

// parseQuantity is the kubelet's parser behind a guard: that parser expands
// an exponent digit by digit, so 1e999999999 would never return.
func parseQuantity(text string) (resource.Quantity, bool) {
	const longest, largestExponent = 64, 64
	if len(text) > longest {
		return resource.Quantity{}, false
	}
	if at := strings.LastIndexAny(text, "eE"); at >= 0 {
		exponent, err := strconv.ParseInt(text[at+1:], 10, 64)
		if err == nil && (exponent > largestExponent || exponent < -largestExponent) {
			return resource.Quantity{}, false
		}
	}
	quantity, err := resource.ParseQuantity(text)
	return quantity, err == nil
}

// parseScaled reads a quantity in units of 10^scale, rounded away from zero
// and held within unbounded.
func parseScaled(text string, scale resource.Scale) (int64, bool) {
	quantity, ok := parseQuantity(text)
	if !ok {
		return 0, false
	}
	if math.Abs(quantity.AsApproximateFloat64())*math.Pow10(-int(scale)) >= float64(Unbounded) {
		return int64(quantity.Sign()) * Unbounded, true
	}
	return quantity.ScaledValue(scale), true
}

// ParseCount reads a quantity of bytes or things.
func ParseCount(text string) (int64, bool) { return parseScaled(text, 0) }

func parseMillis(text string) (int64, bool) { return parseScaled(text, resource.Milli) }

// threshold is an eviction value: a share of capacity or an absolute count.
// The zero threshold never fires.
type threshold struct {
	relative bool
	percent  float32
	count    int64
}

// switchesOff compares text because the kubelet does: "100.0%" stays on.
func switchesOff(text string) bool { return text == "0%" || text == "100%" }

func parseThreshold(text string) (threshold, bool) {
	if switchesOff(text) {
		return threshold{}, true
	}
	if strings.HasSuffix(text, "%") {
		percent, ok := ParsePercent(text)
		return threshold{relative: true, percent: percent}, ok
	}
	count, ok := ParseCount(text)
	if !ok || count <= 0 {
		return threshold{}, false
	}
	return threshold{count: count}, true
}

// ParsePercent reads 0% to 100%.
func ParsePercent(text string) (float32, bool) {
	percent, err := strconv.ParseFloat(strings.TrimRight(text, "%"), 32)
	if err == nil && strings.HasSuffix(text, "%") && percent >= 0 && percent <= 100 {
		return float32(percent), true
	}
	return 0, false
}

func (t threshold) active() bool { return t.percent > 0 || t.count > 0 }

// of divides in float32 as the kubelet does; real nodes match to the byte only so.
func (t threshold) of(capacity int64) int64 {
	if !t.relative {
		return t.count
	}
	return int64(float64(capacity) * float64(t.percent/100))
}

func parseList(text string) ([]string, bool) {
	var items []string
	err := json.Unmarshal([]byte(text), &items)
	return items, err == nil
}

// formatList gives "", which unsets, for no items.
func formatList(items []string) string {
	if len(items) == 0 {
		return ""
	}
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = jsonString(item)
	}
	return "[" + strings.Join(quoted, ",") + "]"
}

func jsonString(text string) string {
	encoded, _ := json.Marshal(text) // A string always encodes.
	return string(encoded)
}

// formatBytes is exact, so that its result can be used as a setting.
func formatBytes(bytes int64) string {
	switch {
	case bytes == 0 || bytes%KiB != 0:
		return formatInt(bytes)
	case bytes%GiB == 0:
		return formatInt(bytes/GiB) + "Gi"
	case bytes%MiB == 0:
		return formatInt(bytes/MiB) + "Mi"
	}
	return formatInt(bytes/KiB) + "Ki"
}

// RoughBytes drops what is under a MiB, where the bytes would only be noise.
func RoughBytes(bytes int64) string {
	if bytes < MiB {
		return formatBytes(bytes)
	}
	return formatBytes(bytes / MiB * MiB)
}

func formatMillis(millis int64) string {
	if millis%Core == 0 {
		return formatInt(millis / Core)
	}
	return formatInt(millis) + "m"
}

func formatInt(n int64) string { return strconv.FormatInt(n, 10) }

// quote makes untrusted text short and safe to print.
func quote(text string) string {
	const longest = 64
	if len(text) > longest {
		return fmt.Sprintf("%q… (%d characters)", strings.ToValidUTF8(text[:longest], ""), len(text))
	}
	return strconv.Quote(text)
}

// plain quotes untrusted text only if it would not read well bare.
func plain(text string) string {
	if quoted := quote(text); text == "" || strings.Contains(text, " ") || quoted != `"`+text+`"` {
		return quoted
	}
	return text
}
