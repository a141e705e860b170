package words

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Bytes writes a size as Kubernetes does, to about three figures.
func Bytes(n int64) string {
	value := float64(n)
	unit := ""
	for _, larger := range []string{"Ki", "Mi", "Gi", "Ti", "Pi"} {
		if math.Abs(value) < 1024 {
			break
		}
		value /= 1024
		unit = larger
	}
	// Whole numbers are formatted many times faster, and a sort asks for this of every pool.
	tenths := int64(math.RoundToEven(value * 10))
	if math.Abs(value) >= 100 {
		tenths = 10 * int64(math.RoundToEven(value))
	}
	text := strconv.AppendInt(make([]byte, 0, 16), tenths/10, 10)
	if fraction := max(tenths%10, -tenths%10); fraction != 0 {
		text = append(text, '.', byte('0'+fraction))
	}
	return string(append(text, unit...))
}

// Millis writes an amount of CPU as Kubernetes does.
func Millis(n int64) string {
	if n > -1000 && n < 1000 && n != 0 {
		return strconv.FormatInt(n, 10) + "m"
	}
	return strconv.FormatFloat(float64(n)/1000, 'f', -1, 64)
}

// Age writes a duration in its largest units.
func Age(d time.Duration) string {
	seconds := int(max(d, 0).Seconds())
	switch {
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%dm", seconds/60)
	case seconds < 48*3600:
		return fmt.Sprintf("%dh%02dm", seconds/3600, seconds%3600/60)
	}
	return fmt.Sprintf("%dd", seconds/86400)
}

// Span writes a duration exactly, without the zeros that end whole minutes and hours.
func Span(length time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(length.String())
}

// Countdown writes the time left as a clock does, such as 1:05.
func Countdown(left time.Duration) string {
	seconds := int(math.Ceil(max(left, 0).Seconds()))
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}
